/**
 * Lets a command act through the server that is running on its data folder. Only that server can open
 * the embedded database, and only it knows the variables that it was started with.
 */
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { z } from "zod";
import type { Env } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";

const addressSchema = z.object({ port: z.number(), token: z.string(), database: z.string() });
const callSchema = z.object({ name: z.string(), input: z.unknown() });
const answerSchema = z.union([z.object({ error: z.string() }), z.object({ result: z.unknown() })]);

export type Call = z.output<typeof callSchema>;

const addressFile = (env: Env) => join(env.DOCKET_DATA_DIR, "control.json");
const hash = (text = "") => createHash("sha256").update(text).digest("hex");

/** Listens on loopback, for whoever can read the token from the data folder. */
export async function serveControl(env: Env, perform: (call: Call) => Promise<unknown>): Promise<void> {
  const token = randomUUID();
  const server = createServer(async (incoming, response) => {
    if (hash(incoming.headers.authorization) !== hash(token)) return void response.writeHead(401).end();
    const answer = await json(incoming)
      .then((call) => perform(callSchema.parse(call)))
      .then(
        (result) => ({ result }),
        (error) => ({ error: messageOf(error) }),
      );
    response.writeHead(200, { "docket-control": hash(token) }).end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const file = addressFile(env);
  const { port } = server.address() as AddressInfo;
  mkdirSync(env.DOCKET_DATA_DIR, { recursive: true, mode: 0o700 });
  writeFileSync(file, JSON.stringify({ port, token, database: hash(env.DATABASE_URL) }), { mode: 0o600 });
  process.once("exit", () => rmSync(file, { force: true }));
}

/** Gives nothing if no server runs there, or if this command was given another database than the server's. */
export async function askServer(env: Env, call: Call): Promise<{ result: unknown } | undefined> {
  if (!existsSync(addressFile(env))) return;
  const { port, token, database } = addressSchema.parse(JSON.parse(readFileSync(addressFile(env), "utf8")));
  if (env.DATABASE_URL && hash(env.DATABASE_URL) !== database) return;

  // Not `fetch`, which gives up after five minutes.
  const outgoing = request({ host: "127.0.0.1", port, method: "POST", headers: { authorization: token } });
  const [response] = await once(outgoing.end(JSON.stringify(call)), "response").catch((error) => {
    if (error.code !== "ECONNREFUSED") throw error;
    return [];
  });
  // A killed server leaves its file behind, and its port to anyone.
  if (response?.headers["docket-control"] !== hash(token)) return void outgoing.destroy();
  const answer = answerSchema.parse(await json(response));
  if ("error" in answer) throw new Error(answer.error);
  return answer;
}
