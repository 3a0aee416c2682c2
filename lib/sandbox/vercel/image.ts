/** What the machines' image holds, and so where their installs go. */
import type { NetworkPolicy } from "@vercel/sandbox";
import semver from "semver";
import { pipDefaults } from "../registries.ts";
import type { Network, Sandbox } from "../sandbox.ts";
import type { ImageRecord } from "./records.ts";

const questions = {
  node: "node --version",
  python: "python3 --version",
  go: "go version",
  machine: "uname -m",
  npm: "npm config get registry",
  pip: "printenv PIP_INDEX_URL || pip3 config get global.index-url",
  goProxy: "go env GOPROXY",
};

/** `sandbox` has a network, since only then do commands see the machine's registry settings. */
export async function inspectImage(sandbox: Sandbox): Promise<ImageRecord> {
  const script = Object.entries(questions).map(([name, ask]) => `echo "${name} $(${ask})" &`);
  await sandbox.start("inspect", { script: `${script.join("\n")} wait`, timeoutMs: 60_000 });
  const finished = await sandbox.wait("inspect", 70_000);
  if (typeof finished === "string" || finished.code !== 0) {
    const reason = typeof finished === "string" ? `it is ${finished}` : finished.stderr;
    throw new Error(`A command cannot run on this sandbox image: ${reason}`);
  }
  const answer = (name: keyof typeof questions) =>
    new RegExp(`^${name} (.*)$`, "m").exec(`${finished.stdout}`)?.[1] ?? "";
  const addresses = (name: keyof typeof questions) => answer(name).match(/https?:\/\/[^\s,|]+/g) ?? undefined;
  const versions = (["node", "python", "go"] as const).flatMap((tool) => {
    const version = semver.coerce(answer(tool))?.version;
    return version ? [[tool, version]] : [];
  });
  return {
    versions: { ...Object.fromEntries(versions), platform: `linux-${answer("machine")}` },
    registries: {
      npm: addresses("npm") ?? [],
      pip: addresses("pip") ?? pipDefaults,
      go: addresses("goProxy") ?? [],
    },
    since: Date.now(),
  };
}

/** The firewall goes by name alone, so a port is dropped. */
export function installPolicy({ registries, hosts }: Network, image: ImageRecord | undefined): NetworkPolicy {
  const addresses = [...registries.flatMap((kind) => image?.registries[kind] ?? []), ...hosts];
  const names = addresses.flatMap(
    (address) => URL.parse(address.includes("://") ? address : `https://${address}`)?.hostname ?? [],
  );
  // To Vercel a star is a wildcard, and one alone opens the whole internet.
  const allow = [...new Set(names)].filter((name) => !name.includes("*"));
  return allow.length > 0 ? { allow } : "deny-all";
}
