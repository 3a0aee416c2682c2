import { createHmac, randomUUID } from "node:crypto";
import { timestamp } from "./records.ts";
import { EVENT_PERMISSIONS } from "./shapes/repos.ts";
import type { App } from "./state.ts";

export interface Delivery {
  guid: string;
  event: string;
  action: string | null;
  installationId: number;
  repositoryId: number | null;
  body: string;
  /** Empty while held, and for good once dropped. Status 0 means that no answer came. */
  attempts: { id: bigint; status: number; at: string }[];
}

const TIMEOUT_MS = 10_000;

export const isLoopback = (url: string) =>
  ["127.0.0.1", "localhost", "[::1]"].includes(new URL(url).hostname);

/** Sends deliveries one at a time, in order. Like GitHub, it never retries one by itself. */
export class Webhooks {
  url: string | undefined;
  /** What the App subscribes to. */
  events = Object.keys(EVENT_PERMISSIONS);
  readonly deliveries: Delivery[] = [];
  readonly watchers: ((delivery: Delivery) => unknown)[] = [];
  readonly #app: App;
  readonly #closed = new AbortController();
  #held: Delivery[] | undefined;
  #sending = Promise.resolve();
  // GitHub's delivery ids are past 2^53, where JSON.parse rounds them.
  #lastAttemptId = 3_800_000_000_000_000_000n;

  constructor(app: App, url: string | undefined) {
    this.#app = app;
    this.url = url;
  }

  publish(content: Omit<Delivery, "guid" | "attempts">) {
    if (content.event in EVENT_PERMISSIONS && !this.events.includes(content.event)) return;
    const delivery = { guid: randomUUID(), attempts: [], ...content };
    this.deliveries.push(delivery);
    if (this.#held) this.#held.push(delivery);
    else this.send(delivery);
    // Later, so that a watcher never acts in the middle of the action that it is told of.
    for (const watcher of this.watchers) queueMicrotask(() => watcher(delivery));
  }

  send(delivery: Delivery) {
    this.#sending = this.#sending.then(async () => {
      const status = await this.#post(delivery).catch(() => 0);
      delivery.attempts.push({ id: ++this.#lastAttemptId, status, at: timestamp() });
    });
  }

  hold() {
    this.#held ??= [];
  }

  release(reorder = (held: Delivery[]) => held) {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const delivery of reorder(held)) this.send(delivery);
  }

  async idle() {
    let awaited: Promise<void>;
    do {
      awaited = this.#sending;
      await awaited;
    } while (awaited !== this.#sending);
  }

  close() {
    this.#closed.abort();
  }

  async #post({ guid, event, body }: Delivery): Promise<number> {
    // Nothing leaves this computer.
    if (!this.url || !isLoopback(this.url)) return 0;
    const signature = createHmac("sha256", this.#app.webhookSecret).update(body).digest("hex");
    const response = await fetch(this.url, {
      method: "POST",
      body,
      redirect: "manual",
      signal: AbortSignal.any([this.#closed.signal, AbortSignal.timeout(TIMEOUT_MS)]),
      headers: {
        "content-type": "application/json",
        "user-agent": "GitHub-Hookshot/stand-in",
        "x-github-delivery": guid,
        "x-github-event": event,
        "x-github-hook-installation-target-id": String(this.#app.id),
        "x-github-hook-installation-target-type": "integration",
        "x-hub-signature-256": `sha256=${signature}`,
      },
    });
    await response.arrayBuffer();
    return response.status;
  }
}
