import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, inject, onTestFinished, test } from "vitest";
import { openServer } from "./server.ts";

test("connections that drop as a transaction begins do not use up the pool", async () => {
  let isDropping = false;
  const proxy = createServer((client) => {
    const server = connect(Number(new URL(inject("postgresUrl")).port), "127.0.0.1");
    for (const socket of [client, server]) socket.on("error", () => {});
    client.on("data", (data) =>
      isDropping && data.includes("begin") ? client.destroy() : server.write(data),
    );
    client.on("close", () => server.destroy());
    server.pipe(client);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());
  const { db, close } = await openServer(
    { url: `postgres://docket@127.0.0.1:${proxy.address().port}/postgres` },
    undefined,
  );

  isDropping = true;
  for (let count = 0; count < 12; count++)
    await expect(db.transaction(async () => {})).rejects.toThrow(/begin/);
  isDropping = false;
  expect(await db.transaction(async () => "done")).toBe("done");
  await close();
});
