import { setTimeout as sleep } from "node:timers/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import type { News } from "#lib/views/news.ts";
import type { CaseSummary } from "#lib/views/summary.ts";
import { type Client, Refused, type Sent } from "./client.ts";

export type Item = Sent<News | ({ kind: "status" } & CaseSummary)>;

const maxFailures = 12;

/** Every item of a case, once and in order, however often the connection drops. It outlasts a restart of Docket. */
export async function* followCase(client: Client, caseId: number): AsyncGenerator<Item> {
  let cursor = "";
  let status = "";
  for (let failures = 0; ; ) {
    try {
      const { body } = await client.open(`cases/${caseId}/follow`, { headers: { "last-event-id": cursor } });
      const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for await (const { id, data } of events ?? []) {
        const item: Item = JSON.parse(data);
        cursor = id ?? cursor;
        failures = 0;
        if (item.kind !== "status" || item.status !== status) yield item;
        if (item.kind === "status") status = item.status;
      }
    } catch (error) {
      if (error instanceof Refused || ++failures > maxFailures || (!cursor && failures > 2)) throw error;
      if (failures === 1) console.error("The connection dropped. Connecting again…");
    }
    await sleep(Math.min(250 * 2 ** failures, 15_000));
  }
}
