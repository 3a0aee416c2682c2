/** The routes of one running machine. */
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Hono } from "hono";
import { z } from "zod";
import { policySchema } from "./firewall.ts";
import { sessionShape, snapshotShape } from "./shapes.ts";
import { limits, type Project, Refusal, type Session } from "./state.ts";

const commandSchema = z.strictObject({
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  sudo: z.boolean(),
  wait: z.boolean().optional(),
  logs: z.boolean().optional(),
});

async function startCommand(session: Session, asked: z.output<typeof commandSchema>) {
  const child = await session.machine.start(asked);
  const { command: name, args } = asked;
  const shape = {
    id: `cmd_${randomUUID()}`,
    name,
    args,
    cwd: "/vercel",
    sessionId: session.id,
    startedAt: Date.now(),
  };
  const lines: object[] = [];
  const news = new EventEmitter();
  let exitCode: number | null = null;
  for (const stream of ["stdout", "stderr"] as const) {
    // Logs are text: bytes that are not UTF-8 do not survive.
    child[stream].setEncoding("utf8").on("data", (data) => news.emit("news", lines.push({ stream, data })));
  }
  child.on("close", (code) => {
    if (session.status === "stopped")
      lines.push({
        stream: "error",
        data: { code: "sandbox_stream_closed", message: "The sandbox has stopped." },
      });
    exitCode = code ?? 137;
    news.emit("news");
  });

  async function* logs() {
    for (let sent = 0; sent < lines.length || exitCode === null; ) {
      if (sent < lines.length) yield lines[sent++];
      else await once(news, "news");
    }
  }
  const now = () => ({ command: { ...shape, exitCode } });
  async function* whole() {
    yield now();
    yield* logs();
    yield now();
  }
  return { id: shape.id, now, logs, whole };
}

function jsonLines(items: AsyncGenerator<unknown>): Response {
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await items.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(`${JSON.stringify(value)}\n`));
    },
  });
  return new Response(body, { headers: { "content-type": "application/x-ndjson" } });
}

export function sessionRoutes(project: Project) {
  const commands = new Map<string, Awaited<ReturnType<typeof startCommand>>>();
  return new Hono<{ Variables: { session: Session } }>()
    .basePath("/:id")
    .use(async (c, next) => {
      const session = project.sessions.get(c.req.param("id") ?? "");
      if (session?.status !== "running") throw new Refusal(410, "sandbox_stopped", "Sandbox is stopped.");
      c.set("session", session);
      await next();
    })
    .post("/cmd", async (c) => {
      const asked = commandSchema.parse(await c.req.json());
      const command = await startCommand(c.var.session, asked);
      commands.set(command.id, command);
      return asked.wait ? jsonLines(command.whole()) : c.json(command.now());
    })
    .get("/cmd/:command/logs", (c) => {
      const command = commands.get(c.req.param("command"));
      if (!command) throw new Refusal(404, "not_found", "Command not found.");
      return jsonLines(command.logs());
    })
    .post("/fs/write", async (c) => {
      const input = new Uint8Array(await c.req.arrayBuffer());
      const folder = join(c.var.session.machine.disk.root, c.req.header("x-cwd") ?? "");
      await execa("tar", ["-xz", "--no-same-owner", "-C", folder], { input });
      return c.json({});
    })
    .post("/fs/read", async (c) => {
      const { path } = z.object({ path: z.string() }).parse(await c.req.json());
      const file = await readFile(join(c.var.session.machine.disk.root, path)).catch(() => undefined);
      if (!file) throw new Refusal(404, "not_found", "File not found.");
      return new Response(file, { headers: { "content-type": "application/octet-stream" } });
    })
    .post("/network-policy", async (c) => {
      c.var.session.policy = policySchema.parse(await c.req.json());
      return c.json({ session: sessionShape(c.var.session) });
    })
    .post("/extend-timeout", async (c) => {
      const { duration } = z.object({ duration: z.int().min(1000) }).parse(await c.req.json());
      if (c.var.session.timeout + duration > limits.sessionMs)
        throw new Refusal(400, "sandbox_timeout_invalid", "The timeout is longer than the plan allows.");
      c.var.session.timeout += duration;
      return c.json({ session: sessionShape(c.var.session) });
    })
    .post("/snapshot", async (c) => {
      const asked = z
        .object({ expiration: z.number().optional() })
        .parse(await c.req.json().catch(() => ({})));
      const snapshot = await project.save(c.var.session, asked.expiration);
      return c.json({ snapshot: snapshotShape(snapshot), session: sessionShape(c.var.session) });
    });
}
