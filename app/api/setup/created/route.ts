import { notFound, redirect } from "next/navigation";
import { currentSession } from "#app/setup/session.ts";
import { log } from "#lib/config/log.ts";
import { takeApp } from "#lib/setup/steps.ts";

/** Where GitHub sends the browser once it has created the App. */
export async function GET(request: Request) {
  const session = (await currentSession()) ?? notFound();
  if (session.step !== "app") redirect("/setup");
  const { code = "", state = "" } = Object.fromEntries(new URL(request.url).searchParams);
  const isTaken = await takeApp(session, code, state).catch((err) =>
    log.error({ err }, "The new App was not taken"),
  );
  // The code lasts an hour, so after an outage this same address can be loaded again.
  if (isTaken === undefined)
    return new Response(
      "Docket could not collect the App's secrets. The server's log says why. Reload to try again.",
      {
        status: 502,
      },
    );
  redirect(isTaken ? "/setup" : "/setup?refused");
}
