/** Worker processes. They are bundled first, which makes them start several times sooner. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..");

/** What a worker can be built without, to show that a check notices: a file, and a piece of it to replace. */
const safeguards = {
  fence: ["lib/cases/lease.ts", ", eq(cases.fence, fence), eq(cases.leaseHolder, fence))", ")"],
  look: ["lib/engine/steps/send.ts", "intent.firstClaimedAt && (await", "false && (await"],
};

export async function buildWorker(directory, without) {
  const remove = (bundler) => {
    const [file, piece, replacement] = safeguards[without];
    bundler.onLoad({ filter: new RegExp(`${file}$`) }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!source.includes(piece)) throw new Error(`${file} no longer holds ${piece}`);
      return { contents: source.replace(piece, replacement), loader: "ts" };
    });
  };
  const outfile = join(directory, "worker.mjs");
  await symlink(join(root, "node_modules"), join(directory, "node_modules"));
  await build({
    entryPoints: [join(root, "testing/worker.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["@electric-sql/pglite", "pino"],
    banner: {
      js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
    },
    plugins: without ? [{ name: "without", setup: remove }] : [],
    logLevel: "error",
  });

  /** `url` is set once it is ready. */
  return function startWorker(variables) {
    const env = {
      ...process.env,
      NODE_COMPILE_CACHE: join(directory, "compiled"),
      DOCKET_ROOT: root,
      ...variables,
    };
    const child = fork(outfile, {
      env,
      execArgv: ["--expose-gc"],
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    const exited = once(child, "exit");
    const worker = {
      url: undefined,
      log: "",
      isDead: false,
      ready: Promise.race([once(child, "message").then(([url]) => (worker.url = url)), exited]),
      async kill() {
        child.kill("SIGKILL");
        await exited;
      },
      async memory() {
        child.send("memory");
        return (await once(child, "message"))[0];
      },
    };
    child.stderr.on("data", (chunk) => (worker.log += chunk));
    exited.then(() => Object.assign(worker, { url: undefined, isDead: true }));
    return worker;
  };
}
