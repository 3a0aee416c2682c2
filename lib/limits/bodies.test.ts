import { expect, test } from "vitest";
import { readBody } from "./bodies.ts";

const mebibyte = Buffer.alloc(1024 * 1024);

/** A sender who has sent so much, and has not yet finished. */
async function stalledAfter(mebibytes: number) {
  const { readable: body, writable } = new TransformStream();
  const read = readBody(new Request("http://localhost/", { method: "POST", body, duplex: "half" } as object));
  const writer = writable.getWriter();
  for (let sent = 0; sent < mebibytes; sent++) await writer.write(mebibyte);
  return async () => {
    await writer.close().catch(() => {});
    const result = await read;
    return result instanceof Response ? result.status : `${result.length / mebibyte.length} MiB`;
  };
}

test("bodies share 100 MB, the oldest gives way, and a finished one frees its share", async () => {
  const senders = [];
  for (const mebibytes of [25, 25, 25, 25, 25, 1]) senders.push(await stalledAfter(mebibytes));
  const answers = [];
  for (const finish of senders) answers.push(await finish());
  expect(answers).toEqual([503, 503, "25 MiB", "25 MiB", "25 MiB", "1 MiB"]);
  expect(await (await stalledAfter(25))()).toBe("25 MiB");
});

test("a body that does not state its length is refused as it passes 25 MB", async () => {
  expect(await (await stalledAfter(26))()).toBe(413);
});
