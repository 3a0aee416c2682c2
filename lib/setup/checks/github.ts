import { z } from "zod";
import { signInProblem } from "#lib/auth/session.ts";
import type { Env } from "#lib/config/env.ts";
import type { GitHubApp } from "#lib/github/app.ts";
import { isPolling } from "#lib/intake/missed.ts";
import { type Check, check, type Finding } from "#lib/setup/check.ts";
import { readInstallations } from "#lib/setup/installations.ts";
import { nowhere } from "#lib/setup/manifest.ts";
import { type Granted, lacking } from "#lib/setup/permissions.ts";

const appSchema = z.object({
  slug: z.string(),
  owner: z.object({ login: z.string() }),
  client_id: z.string().optional(),
  permissions: z.record(z.string(), z.string()),
  events: z.array(z.string()),
});

const retry = "Try again, and check GITHUB_API_URL.";

export async function checkGitHub(env: Env, github: GitHubApp): Promise<Check[]> {
  let app: z.output<typeof appSchema> | undefined;
  const advice = "Check GITHUB_APP_ID, GITHUB_APP_PRIVATE_KEY, GITHUB_API_URL and this machine's clock.";
  const identity = await check("github app", advice, async () => {
    if (!env.GITHUB_APP_ID)
      return {
        status: "fail",
        hint: "No App is configured. Start Docket, and open the link that it prints.",
      };
    app = appSchema.parse((await github.octokit().request("GET /app")).data);
    return { status: "ok", hint: `${app.slug}, owned by ${app.owner.login}.` };
  });
  if (!app) return [identity];

  const owners = env.DOCKET_OWNERS ?? [app.owner.login.toLowerCase()];
  return [
    identity,
    { name: "permissions", ...judge(app, "Add them in the App's settings, under Permissions & events.") },
    await check("installations", retry, () => lookAtInstallations(github, owners)),
    await check("webhook", retry, () => lookAtWebhook(env, github)),
    { name: "sign-in", ...lookAtSignIn(env, app.client_id) },
  ];
}

function judge(granted: Granted, advice: string): Finding {
  const lacks = lacking(granted);
  if (lacks.length === 0)
    return { status: "ok", hint: "Every permission and event that Docket uses is there." };
  const list = lacks.map(({ what, purpose }) => `${what} (for ${purpose})`).join("; ");
  return {
    status: lacks.every(({ isOptional }) => isOptional) ? "warn" : "fail",
    hint: `Missing: ${list}. ${advice}`,
  };
}

async function lookAtInstallations(github: GitHubApp, owners: string[]): Promise<Finding> {
  const all = await readInstallations(github);
  const served = all.filter(({ account }) => owners.includes(account.toLowerCase()));
  if (served.length === 0) {
    const hint = `The App is not installed for ${owners.join(" or ")}. Install it from its page on GitHub, or set DOCKET_OWNERS.`;
    return { status: "fail", hint };
  }
  const findings = served.map(({ account, isSuspended, url, ...granted }): Finding => {
    if (isSuspended) return { status: "fail", hint: `${account} has suspended the App. Lift that at ${url}` };
    return judge(granted, `Once the App asks for them, ${account} must accept them at ${url}`);
  });
  return (
    findings.find(({ status }) => status === "fail") ??
    findings.find(({ status }) => status === "warn") ?? {
      status: "ok",
      hint: `Installed for ${served.map(({ account }) => account).join(", ")}.`,
    }
  );
}

async function lookAtWebhook(env: Env, github: GitHubApp): Promise<Finding> {
  const { data: hook } = await github.octokit().request("GET /app/hook/config");
  const { data: attempts } = await github.octokit().request("GET /app/hook/deliveries", { per_page: 1 });
  if (isPolling(env)) return { status: "ok", hint: "Docket polls GitHub's list of deliveries." };

  const fail = (hint: string): Finding => ({ status: "fail", hint });
  const orPoll = "Correct the App's webhook URL, or set DOCKET_WEBHOOKS=poll.";
  if (!hook.url || hook.url === nowhere) return fail(`The App has no address to deliver to. ${orPoll}`);
  if (!env.GITHUB_WEBHOOK_SECRET) return fail("Every delivery is refused. Set GITHUB_WEBHOOK_SECRET.");
  if (hook.content_type !== "json")
    return fail("Deliveries come as forms. Set the webhook's content type to JSON.");

  // The rest of the address can hold a secret, such as Vercel's bypass token.
  const host = URL.parse(hook.url)?.host;
  const [last] = attempts;
  if (!last)
    return { status: "info", hint: `GitHub has sent nothing to ${host} lately. Open an issue to try it.` };
  if (last.status_code >= 200 && last.status_code < 300)
    return { status: "ok", hint: `GitHub's last delivery reached ${host}.` };
  const advice = last.status_code === 401 ? "Make GITHUB_WEBHOOK_SECRET the App's webhook secret." : orPoll;
  return fail(`GitHub's last delivery to ${host} ended with "${last.status}". ${advice}`);
}

function lookAtSignIn(env: Env, clientId: string | undefined): Finding {
  const problem = signInProblem(env);
  if (problem) return { status: "warn", hint: problem };
  if (clientId && clientId !== env.GITHUB_CLIENT_ID)
    return { status: "warn", hint: `GITHUB_CLIENT_ID is not this App's. Set it to ${clientId}.` };
  return { status: "ok", hint: "The client id is the App's, and both secrets are set." };
}
