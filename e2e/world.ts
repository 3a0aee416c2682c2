/** The built app with its embedded defaults, between the stand-in GitHub and a scripted model. */
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startGitHub } from "#demo/github/server.ts";
import { type ModelRequest, type Reply, startModel } from "#demo/model/server.ts";
import { json, nextOf, purposeOf, triageOf } from "#demo/playbook.ts";
import { demoScript } from "#demo/script.ts";
import { runDocket } from "./server.ts";

/** What the model does about one report. */
export type Part = { triage?: object; author?: (Reply | Promise<Reply>)[]; doubt?: string };

export type World = Awaited<ReturnType<typeof startWorld>>;

export const banner = "GitHub and the model are stand-ins.";

export async function startWorld() {
  const directory = mkdtempSync(join(tmpdir(), "docket-e2e-"));
  /** By a report's title. The demo's script answers for any other. */
  const parts = new Map<string, Part>();
  const github = await startGitHub({ directory: join(directory, "github") });
  // The tests load in minutes more pages than people do in an hour.
  github.rateLimit.perHour = 1_000_000;
  const model = await startModel((request) => {
    // A triage's prompt quotes earlier issues before its own.
    const said = request.messages.map(({ text }) => text.split("The issue:\n").at(-1)).join();
    const title = [...parts.keys()].find((each) => said.includes(each));
    return title ? play(parts.get(title) ?? {}, request) : demoScript(request);
  });
  const docket = await runDocket("start", {
    ...github.env,
    AUTH_SECRET: randomBytes(32).toString("hex"),
    DOCKET_DATA_DIR: join(directory, "data"),
    DOCKET_MODEL: "scripted/demo",
    DOCKET_MODEL_BASE_URL: model.url,
    DOCKET_BANNER: banner,
    DOCKET_OPERATORS: String(github.accountId("operator")),
    DOCKET_BANNER_URL: github.url,
  });
  github.webhookUrl = `${docket.url}/api/github/webhook`;

  return {
    url: docket.url,
    github,
    parts,
    async stop() {
      await docket.stop();
      await Promise.all([github.close(), model.close()]);
      execFileSync("chmod", ["-R", "u+rwX", directory]);
      rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function play({ triage, author = [], doubt }: Part, request: ModelRequest) {
  switch (purposeOf(request)) {
    case "triage":
      return json(triageOf("The model's own summary.", triage));
    case "comparison":
      return json({ reason: doubt ?? "It is the reported call.", matches: !doubt });
    case "screen":
      return json({ findings: [] });
    case "author":
      return nextOf(author, request) ?? { text: "I have no more to say." };
  }
}
