/** Everything around Docket in the demo. Docket itself reaches it only through its ordinary settings. */
import { randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { addColleagues } from "./colleagues.ts";
import { startGitHub } from "./github/server.ts";
import { startLinear } from "./linear.ts";
import { startModel } from "./model/server.ts";
import { createSampleRepository } from "./sample-repository.ts";
import { samples } from "./samples.ts";
import { demoScript } from "./script.ts";

export type DemoOptions = { directory: string; docketUrl: string; hasModel: boolean };

export async function startDemo({ directory, docketUrl, hasModel }: DemoOptions) {
  // The stand-in forgets everything when it stops, so old cases would point at nothing. The cache stays.
  const stale = ["postgres", "github"].map((name) => join(directory, name));
  await Promise.all(stale.map((path) => rm(path, { recursive: true, force: true })));

  const github = await startGitHub({
    directory: join(directory, "github"),
    consoleUrl: `${docketUrl}/console`,
  });
  const linear = await startLinear();
  const model = hasModel ? undefined : await startModel(demoScript);
  const standIns = model
    ? "GitHub and the model are stand-ins, as is Linear"
    : "GitHub is a stand-in, as is Linear";

  return {
    githubUrl: github.url,
    /** An empty value unsets a variable, so that the demo never touches a real service. */
    env: {
      ...github.env,
      ...linear.env,
      DOCKET_LINEAR_REPOS: "demo-org/*",
      DOCKET_NOTION_TOKEN: "",
      ...(model && {
        DOCKET_MODEL: "scripted/demo",
        DOCKET_TRIAGE_MODEL: "",
        DOCKET_MODEL_BASE_URL: model.url,
        DOCKET_MODEL_API_KEY: "",
      }),
      AUTH_SECRET: randomBytes(32).toString("hex"),
      AUTH_URL: "",
      AUTH_REDIRECT_PROXY_URL: "",
      DATABASE_URL: "",
      INNGEST_EVENT_KEY: "",
      INNGEST_SIGNING_KEY: "",
      DOCKET_OWNERS: "",
      DOCKET_OPERATORS: String(github.accountId("maintainer")),
      DOCKET_NOTIFY_URL: "",
      DOCKET_URL: "",
      DOCKET_DRY_RUN: "",
      DOCKET_PREVIEW: "",
      DOCKET_SANDBOX: "",
      DOCKET_CONCURRENCY: String(samples.length),
      DOCKET_DATA_DIR: directory,
      DOCKET_BANNER: `This is a demo: ${standIns}. The sandbox, the tests and the verdicts are real.`,
      DOCKET_BANNER_URL: github.url,
    },
    async play() {
      github.webhookUrl = `${docketUrl}/api/github/webhook`;
      const repository = await createSampleRepository(github);
      await addColleagues(github, repository);
      for (const { title, body, label } of samples) {
        const issue = await repository.openIssue({ by: "reporter", title, body });
        if (label) await issue.addLabel(label, { by: "maintainer" });
      }
    },
  };
}
