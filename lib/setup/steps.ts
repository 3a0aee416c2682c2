/** What each form of the set-up page does. An error's message is shown beside that form. */
import { z } from "zod";
import { readEnv } from "#lib/config/env.ts";
import { withoutSecrets } from "#lib/config/secrets.ts";
import { ifMissing, octokitFor } from "#lib/github/client.ts";
import { keyVariable } from "#lib/models/model.ts";
import { checkModel } from "./checks/models.ts";
import { keep, outranked } from "./keep.ts";
import { pollSuffix } from "./manifest.ts";
import { goTo, newSecret, type Session, stateOf } from "./session.ts";
import type { Variables } from "./variables-file.ts";

const createdSchema = z.object({
  id: z.number(),
  pem: z.string(),
  webhook_secret: z.string(),
  client_id: z.string(),
  client_secret: z.string(),
});

/** Trades GitHub's code for the new App's secrets. Says whether the code was this session's, and still good. */
export async function takeApp(session: Session, code: string, state: string): Promise<boolean> {
  const isPolled = state === stateOf(session) + pollSuffix;
  if (!isPolled && state !== stateOf(session)) return false;
  const { env } = session.docket;
  const answer = await new (octokitFor(env.GITHUB_API_URL))()
    .request("POST /app-manifests/{code}/conversions", { code })
    .catch(ifMissing);
  if (!answer) return false;

  const app = createdSchema.parse(answer.data);
  await keep(session, {
    GITHUB_API_URL: env.GITHUB_API_URL,
    GITHUB_APP_ID: String(app.id),
    GITHUB_APP_PRIVATE_KEY: app.pem,
    GITHUB_WEBHOOK_SECRET: app.webhook_secret,
    GITHUB_CLIENT_ID: app.client_id,
    GITHUB_CLIENT_SECRET: app.client_secret,
    ...(!env.AUTH_SECRET && { AUTH_SECRET: newSecret() + newSecret() }),
    ...(isPolled && { DOCKET_WEBHOOKS: "poll" }),
  });
  await goTo(session, "model");
  return true;
}

export type ModelChoice = { model: string; key: string; baseUrl: string };

/** Keeps a model only once it has answered. A blank key leaves the environment's in use. */
export async function chooseModel(session: Session, { model, key, baseUrl }: ModelChoice): Promise<void> {
  const { env } = session.docket;
  if (!/^[^/]+\/./.test(model))
    throw new Error("Write the model as provider/id, such as anthropic/claude-sonnet-5-5.");
  if (baseUrl && !(/^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl)))
    throw new Error("Write the server as a whole address, such as http://localhost:11434/v1.");
  if (/[^!-~]|["\\]/.test(model + key + baseUrl))
    throw new Error(
      "A field has a space, a quote or another character that does not belong. Paste it again.",
    );

  const chosen = {
    DOCKET_MODEL: model,
    ...(baseUrl && { DOCKET_MODEL_BASE_URL: baseUrl }),
    ...(key && { [keyVariable(model, baseUrl || env.DOCKET_MODEL_BASE_URL)]: key }),
  };
  refuseIfOutranked(session, chosen);
  const trial = readEnv({ ...env.variables, ...chosen });
  const { status, hint } = await checkModel("model", trial, model);
  if (status !== "ok") throw new Error(withoutSecrets(hint, trial.variables));
  await keep(session, chosen);
  await goTo(session, "start");
}

export async function chooseStart(session: Session, isDryRun: boolean): Promise<void> {
  const chosen = { DOCKET_DRY_RUN: String(isDryRun) };
  refuseIfOutranked(session, chosen);
  await keep(session, chosen);
  await goTo(session, "install");
}

function refuseIfOutranked(session: Session, chosen: Variables): void {
  const [name] = outranked(session, chosen);
  if (name)
    throw new Error(
      `Docket's environment sets ${name} to something else, and outranks this page. Change it there.`,
    );
}
