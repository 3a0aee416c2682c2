"use server";

import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { getDocket } from "#app/docket.ts";
import { publicOrigin } from "#lib/auth/origin.ts";
import { messageOf } from "#lib/config/log.ts";
import { cookieName, enter, goTo, type Session, type Step } from "#lib/setup/session.ts";
import { chooseModel, chooseStart } from "#lib/setup/steps.ts";
import { currentSession } from "./session.ts";

const field = (form: FormData, name: string) => `${form.get(name) ?? ""}`.trim();

/** Gives the problem, or goes on. A form from an earlier step only shows the present one. */
async function act(step: Step, work: (session: Session) => Promise<void>, next = "/setup"): Promise<string> {
  const session = await currentSession();
  if (session?.step !== step) redirect("/setup");
  return work(session).then(() => redirect(next), messageOf);
}

export async function begin(form: FormData): Promise<string> {
  const secure = publicOrigin(await headers()).startsWith("https:");
  return enter(await getDocket(), field(form, "key")).then(async (cookie) => {
    // Lax, since GitHub's redirects have to carry it.
    (await cookies()).set(cookieName, cookie, {
      httpOnly: true,
      sameSite: "lax",
      secure,
      maxAge: 7 * 24 * 3600,
    });
    redirect("/setup");
  }, messageOf);
}

export async function submitModel(form: FormData): Promise<string> {
  const choice = { model: field(form, "model"), key: field(form, "key"), baseUrl: field(form, "baseUrl") };
  return act("model", (session) =>
    form.has("skip") ? goTo(session, "start") : chooseModel(session, choice),
  );
}

export async function submitStart(form: FormData): Promise<string> {
  return act("start", (session) => chooseStart(session, !form.has("live")));
}

export async function finish(): Promise<string> {
  return act("install", (session) => goTo(session, "closed"), "/console");
}
