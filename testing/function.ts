/** One invocation of the Inngest route: a request on standard input, and its response on descriptor 3. */
import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { POST, PUT } from "#app/api/inngest/route.ts";

const { url, ...init } = await json(process.stdin);
const response = await { POST, PUT }[init.method](new Request(url, init));
const { status, headers } = response;
writeFileSync(3, JSON.stringify({ status, headers: [...headers], body: await response.text() }));
process.exit();
