/** A plugin whose patterns match nothing passes every file, so this shows that it still refuses. */
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";

const refused = {
  "app/stand-in.ts": 'export { a } from "#demo/a.ts";',
  "db/upward.ts": 'import "#lib/config/a.ts";',
  "lib/cases/upward.ts": 'export const a = import("#lib/engine/a.ts");',
  "lib/costs/relative.ts": 'export { a } from "../engine/a.ts";',
  "lib/costs/sideways.ts": 'import "#lib/proof/a.ts";',
  "lib/engine/upward.ts": 'import "#lib/jobs/a.ts";',
  "lib/jobs/upward.ts": 'import "#app/a.ts";',
  "lib/proof/database.ts": 'import "#db/a.ts";',
};
const allowed = {
  "lib/cases/type.ts": 'import type { A } from "#lib/engine/a.ts";\nexport type B = A[];',
  "lib/engine/downward.ts": 'import "#lib/proof/a.ts";',
  "lib/proof/listed.ts": 'import "#lib/workspace/a.ts";',
};

test("the linter refuses imports that break the layers, and no others", async () => {
  const cwd = await mkdtemp(join(tmpdir(), "docket-layers-"));
  onTestFinished(() => rm(cwd, { recursive: true }));
  for (const path of ["biome.json", ".gitignore", "scripts/layers.grit"]) await cp(path, join(cwd, path));
  for (const [path, text] of Object.entries({ ...refused, ...allowed })) {
    await mkdir(dirname(join(cwd, path)), { recursive: true });
    await writeFile(join(cwd, path), text);
  }

  const options = { cwd, reject: false, preferLocal: true, localDir: import.meta.dirname };
  const { stdout } = await execa(options)`biome lint --reporter=github`;
  const named = [...stdout.matchAll(/^::error .*?file=.*?((?:app|db|lib\/\w+)\/[\w-]+\.ts),/gm)];
  expect(named.map(([, path]) => path).sort()).toEqual(Object.keys(refused));
});
