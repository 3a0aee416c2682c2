/** A stand-in for Vercel Sandbox's API, for the real SDK to talk to. Its commands are real. */
import { mkdir } from "node:fs/promises";
import { Hono } from "hono";
import { z } from "zod";
import { listen } from "#demo/listen.ts";
import { inspectMachine } from "#lib/sandbox/machine.ts";
import { configuredRegistries } from "#lib/sandbox/registries.ts";
import { policySchema } from "./firewall.ts";
import { sessionRoutes } from "./sessions.ts";
import { sandboxShape, snapshotShape } from "./shapes.ts";
import { limits, newProject, Refusal, type Sandbox } from "./state.ts";

const account = { VERCEL_TOKEN: "stand-in-token", VERCEL_TEAM_ID: "team_1", VERCEL_PROJECT_ID: "prj_1" };

/** The defaults are Vercel's. */
const creation = z.object({
  name: z.string().regex(/^[\w-]+$/),
  projectId: z.literal(account.VERCEL_PROJECT_ID),
  persistent: z.boolean().default(true),
  timeout: z.number().max(limits.sessionMs).default(300_000),
  resources: z.object({ vcpus: z.number().max(4) }).default({ vcpus: 2 }),
  networkPolicy: policySchema.default({ mode: "allow-all" }),
  source: z.object({ type: z.literal("snapshot"), snapshotId: z.string() }).optional(),
});

/** Its image is this machine's programs, pointed at this machine's npm registry. */
export async function startVercel(directory: string) {
  await mkdir(directory, { recursive: true });
  const [host, { env, certificates }] = await Promise.all([
    inspectMachine(directory),
    configuredRegistries(["npm"]),
  ]);
  const image = { host, env, certificates };
  const project = newProject(directory, image);
  const requests: string[] = [];

  function find<Found>(all: Map<string, Found>, key: string): Found {
    const found = all.get(key);
    if (found) return found;
    throw new Refusal(404, "not_found", "Not found.");
  }

  const api = new Hono()
    .onError((error) => {
      const fallback =
        error instanceof z.ZodError ? { status: 400, code: "bad_request" } : { status: 500, code: "error" };
      const { status, code } = error instanceof Refusal ? error : fallback;
      return Response.json({ error: { code, message: error.message } }, { status });
    })
    .use(async (c, next) => {
      requests.push(`${c.req.method} ${c.req.path}`);
      if (c.req.header("authorization") !== `Bearer ${account.VERCEL_TOKEN}`)
        throw new Refusal(403, "forbidden", "Not authorized.");
      await project.expire();
      await next();
    })
    .post("/v3/sandboxes", async (c) => {
      const { name, persistent, timeout, resources, networkPolicy, source } = creation.parse(
        await c.req.json(),
      );
      if (project.sandboxes.has(name))
        throw new Refusal(
          400,
          "bad_request",
          `A sandbox with the name '${name}' already exists for this project.`,
        );
      const sandbox: Sandbox = {
        name,
        persistent,
        timeout,
        ...resources,
        policy: networkPolicy,
        snapshotId: source?.snapshotId,
      };
      const session = await project.boot(sandbox);
      project.sandboxes.set(name, sandbox);
      return c.json(sandboxShape(sandbox, session));
    })
    .route("/v2/sandboxes/sessions", sessionRoutes(project))
    .on(["GET", "DELETE"], "/v2/sandboxes/snapshots/:id", (c) => {
      const snapshot = find(project.snapshots, c.req.param("id"));
      if (c.req.method === "DELETE") snapshot.status = "deleted";
      return c.json({ snapshot: snapshotShape(snapshot) });
    })
    .on(["GET", "DELETE"], "/v2/sandboxes/:name", async (c) => {
      const sandbox = find(project.sandboxes, c.req.param("name"));
      const last = sandbox.session;
      const resumed = !last || (last.status === "stopped" && c.req.query("resume") === "true");
      const session = resumed ? await project.boot(sandbox) : last;
      if (c.req.method === "DELETE") {
        project.sandboxes.delete(sandbox.name);
        await project.halt(session);
      }
      return c.json({ ...sandboxShape(sandbox, session), resumed });
    });
  const server = await listen(api.fetch);

  return {
    ...project,
    image,
    requests,
    env: { ...account, DOCKET_SANDBOX: "vercel", DOCKET_VERCEL_API_URL: server.url },
    /** Makes every machine and snapshot this much older. */
    async pass(ms: number) {
      for (const session of project.sessions.values()) session.startedAt -= ms;
      for (const snapshot of project.snapshots.values()) snapshot.lastUsedAt -= ms;
      await project.expire();
    },
    async close() {
      await server.close();
      await Promise.all(project.running().map(project.halt));
    },
  };
}
