/**
 * The project's own install hooks. They may write what they make of its source into `node_modules`,
 * which other trees share, so they are kept out of the install and run on each tree, offline.
 */
import { posix } from "node:path";
import { type Files, inNode } from "./lockfiles.ts";
import type { Manager } from "./managers.ts";
import { dependenciesOf, packagesOf } from "./packages.ts";
import { doesWork, inFolder } from "./scripts.ts";
import type { Manifest, Survey } from "./survey.ts";

const lifecycle = ["preinstall", "install", "postinstall", "prepare"];
const generators = /patch-package|ts-patch|svelte-kit sync|nuxi? prepare|--stub|generate|node_modules/;

const usesPrisma = (manifest: Manifest) => "prisma" in dependenciesOf(manifest);

function hooksOf(manifest: Manifest, manager: Manager): string[] {
  const { scripts } = manifest;
  const names = ["install", "postinstall", ...(generators.test(scripts.prepare ?? "") ? ["prepare"] : [])];
  return [
    ...(usesPrisma(manifest) ? ["PATH=$PWD/node_modules/.bin:$PATH prisma generate"] : []),
    ...names.filter((name) => doesWork(scripts[name])).map((name) => `${manager.name} run ${name}`),
  ];
}

/** The root's come first, since they patch the dependencies that the workspaces' hooks use. */
export function findHooks(survey: Survey, manager: Manager): string[] {
  return [...packagesOf(survey)]
    .sort(([one], [other]) => Number(other === ".") - Number(one === "."))
    .flatMap(([folder, manifest]) => hooksOf(manifest, manager).map((hook) => inFolder(folder, hook)));
}

/** Runs in the sandbox, so it can use nothing else of this module. */
function deleteScripts(fs: Files, files: string[], names: string[]) {
  for (const file of files) {
    const manifest = JSON.parse(fs.readFileSync(file, "utf8").trim());
    for (const name of names) delete manifest.scripts[name];
    fs.writeFileSync(file, JSON.stringify(manifest));
  }
}

/** Lines after which a package manager runs only the dependencies' scripts. A checkout undoes them. */
export function disarmHooks(survey: Survey): string {
  const packages = [...packagesOf(survey)];
  const files = packages
    .filter(([, { scripts }]) => lifecycle.some((name) => doesWork(scripts[name])))
    .map(([folder]) => posix.join(folder, "package.json"));
  return [
    packages.some(([, manifest]) => usesPrisma(manifest))
      ? "export PRISMA_SKIP_POSTINSTALL_GENERATE=1\n"
      : "",
    files.length > 0 ? `${inNode(deleteScripts, files, lifecycle)}\n` : "",
  ].join("");
}
