import { expect, test } from "vitest";
import { repository } from "#testing/workspaces.ts";

const monorepo = (root: object) => ({
  "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"], ...root }),
  "packages/core/package.json": JSON.stringify({
    name: "core",
    version: "1.0.0",
    dependencies: { "is-number": "7.0.0" },
  }),
  "packages/core/index.js": 'module.exports = require("is-number")(1);',
  "packages/app/package.json": JSON.stringify({
    name: "app",
    version: "1.0.0",
    dependencies: { core: "1.0.0" },
    scripts: { show: `node -p "'core says ' + require('core')"` },
  }),
});

// The managers themselves come from the machine's own npm registry.
test.concurrent.for([
  { manager: "npm", version: /^\d+\./, files: monorepo({}) },
  { manager: "yarn", version: /^1\./, files: { ...monorepo({}), "yarn.lock": "# yarn lockfile v1\n" } },
  { manager: "yarn", version: /^4\.4\.1/, files: monorepo({ packageManager: "yarn@4.4.1" }) },
  { manager: "bun", version: /^1\./, files: monorepo({ packageManager: "bun@1" }) },
  {
    manager: "pnpm",
    version: /^10\./,
    files: {
      ...monorepo({}),
      "pnpm-workspace.yaml": "packages: [packages/*]\nlinkWorkspacePackages: true\n",
    },
  },
])(
  "$manager $version installs a monorepo, and then runs its scripts offline",
  async ({ manager, version, files }) => {
    const { result, run } = await repository(files).open();
    const printed = await run(
      `${manager} --version; git status --short; cd packages/app; ${manager} run show`,
    );

    expect(printed).toMatch(version);
    expect(printed).toContain("core says true");
    expect(printed).not.toMatch(/^(\?\?| M) /m);
    expect(result).toMatchObject({ notes: [] });
  },
);
