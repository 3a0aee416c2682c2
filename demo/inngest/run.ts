/** One run of a function: a request for each step, with all earlier steps' results in it. Sleeps and back-offs take no time. */
import { type App, operationsSchema, type Served, signed } from "./wire.ts";

/** Those of the free plan, and the largest body that Vercel passes to a function. */
export const limits = {
  steps: 1000,
  stepBytes: 4 * 2 ** 20,
  stateBytes: 32 * 2 ** 20,
  eventBytes: 256 * 2 ** 10,
  stepsAtOnce: 5,
  bodyBytes: 4_500_000,
};

export type Event = { name: string; data: Record<string, unknown> };

export type Run = {
  id: string;
  served: Served;
  event: Event;
  steps: Record<string, { type: "data"; data: unknown } | { type: "error"; error: unknown }>;
  retries: number;
  status: "running" | "completed" | "failed" | "cancelled";
  error?: string;
};

const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value) ?? "");

/** `inTurn` holds a request back until the limits on concurrency let it go. */
export async function execute(run: Run, app: App, inTurn: <T>(work: () => Promise<T>) => Promise<T>) {
  const { runtime, retries } = run.served.steps.step;
  const end = (status: Run["status"], error?: string) =>
    void (run.status === "running" && Object.assign(run, { status, error }));

  async function call(attempt: number): Promise<Response | undefined> {
    // A cancel lets the step under way finish, and starts no other.
    if (run.status !== "running") return;
    const stack = { stack: Object.keys(run.steps), current: Object.keys(run.steps).length };
    const ctx = { run_id: run.id, attempt, max_attempts: retries.attempts + 1, stack };
    const payload = { ctx, event: run.event, events: [run.event], steps: run.steps };
    if (sizeOf(payload) > limits.bodyBytes) return new Response("The request is too large.", { status: 413 });
    return app(signed("POST", runtime.url, payload)).catch(
      (error) => new Response(`${error}`, { status: 502 }),
    );
  }

  for (let attempt = 0; run.status === "running"; ) {
    const response = await inTurn(() => call(attempt));
    if (!response || response.status === 200) return end("completed");
    const body = await response.text();
    const [step] = response.status === 206 ? operationsSchema.parse(JSON.parse(body)) : [];
    const mayRetry = attempt < retries.attempts && response.headers.get("x-inngest-no-retry") !== "true";
    if (mayRetry && (!step || step.op === "StepError")) {
      attempt++;
      run.retries++;
      continue;
    }
    if (!step) return end("failed", `${response.status} ${body}`);
    if (step.op === "RunComplete") return end("completed");

    attempt = 0;
    run.steps[step.id] = step.error
      ? { type: "error", error: step.error }
      : { type: "data", data: step.data ?? null };
    if (Object.keys(run.steps).length > limits.steps) end("failed", "The run has too many steps.");
    if (sizeOf(step.data) > limits.stepBytes) end("failed", "A step's output is too large.");
    if (sizeOf(run.steps) > limits.stateBytes) end("failed", "The run's state is too large.");
  }
}
