/** An issue on GitHub, read and answered with the user's own token. */
import { execa } from "execa";
import { settingsOf } from "#lib/cases/repositories.ts";
import type { Env } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
import { branchName } from "#lib/engine/outputs/publishing.ts";
import { clientFor, hasStatus, ifMissing, type RepoName } from "#lib/github/client.ts";
import { type Forge, githubForge } from "#lib/github/forge.ts";
import type { LocalCase, Until } from "./case.ts";
import { appSlug, idFor } from "./forge.ts";

export type IssueName = RepoName & { number: number };

/** Reads `owner/repo#12`, or the issue's web address if it is on the GitHub that is set. */
export function parseIssueName(text: string, env: Env): IssueName | undefined {
  const [, host, owner, repo, number] =
    /^(?:https?:\/\/([^/]+)\/)?([\w-]+)\/([\w.-]+)(?:#|\/issues\/)(\d+)(?:[/?#].*)?$/.exec(text) ?? [];
  if (!owner || !repo || !(host || text.includes("#"))) return;
  if (host && host !== hostOf(env))
    throw new Error(`${host} is not ${hostOf(env)}. Set GITHUB_API_URL to its API.`);
  return { owner, repo, number: Number(number) };
}

const hostOf = (env: Env) => new URL(env.GITHUB_API_URL).host.replace(/^api\./, "");

async function userToken(env: Env): Promise<string> {
  const ask = async () =>
    (await execa("gh", ["auth", "token", "--hostname", hostOf(env)], { reject: false })).stdout;
  const token = process.env.GITHUB_TOKEN || process.env.GH_TOKEN || (await ask());
  if (!token) throw new Error("A live issue needs your token. Set GITHUB_TOKEN, or run `gh auth login`.");
  return token.trim();
}

function userClient(env: Env, token: string, at: RepoName) {
  let login: Promise<string> | undefined;
  const whoAmI = async (): Promise<string> => {
    // A workflow's token belongs to no user.
    const user = await client.request("GET /user").catch(ifForbidden);
    return user?.data.login ?? "github-actions[bot]";
  };
  const client = clientFor(env.GITHUB_API_URL, {
    at,
    token: async () => token,
    login: () => (login ??= whoAmI()),
  });
  return client;
}

function ifForbidden(error: unknown): undefined {
  if (!hasStatus(error, 403)) throw error;
}

function userForge(env: Env, token: string, owner: string, name: string): Forge {
  const client = userClient(env, token, { owner, repo: name });
  const id = idFor(`${env.GITHUB_API_URL}/${owner}/${name}`);
  const forge = githubForge({ id, installationId: 0, owner, name }, () => client);
  return {
    ...forge,
    describe: async () => ({ ...(await forge.describe()), appSlug }),
    // GitHub tells only those who can push who else can.
    canWrite: async (person) => (await forge.canWrite(person).catch(ifForbidden)) ?? false,
    // An earlier run wrote under the user's name, and its words must not come back as a maintainer's.
    comments: async (number) =>
      (await forge.comments(number)).map((comment) => ({
        ...comment,
        isBot: comment.isBot || comment.body.startsWith("<!-- docket:"),
      })),
  };
}

/** The forge is always the repository named, even where the issue is its upstream's. */
export async function readLiveIssue(env: Env, name: IssueName): Promise<LocalCase & { canPush: boolean }> {
  const { number, ...at } = name;
  const token = await userToken(env);
  const found = await userClient(env, token, at)
    .request("GET /repos/{owner}/{repo}", at)
    .catch(ifMissing)
    .catch((error) => {
      const advice = hasStatus(error, 401)
        ? "Check your token."
        : "Check GITHUB_API_URL and your connection.";
      throw new Error(`${at.owner}/${at.repo} could not be read (${messageOf(error)}). ${advice}`);
    });
  if (!found) throw new Error(`There is no repository ${at.owner}/${at.repo} that your token can read.`);

  const { data } = found;
  const home = data.parent ?? data;
  const homeForge = userForge(env, token, home.owner.login, home.name);
  const issue = await homeForge.issue(number);
  const fullName = `${home.full_name}#${number}`;
  const forkNote = data.parent ? ` ${data.full_name} is a fork, so its upstream was asked.` : "";
  if (!issue) throw new Error(`There is no issue ${fullName}.${forkNote}`);
  if (issue.isPull) throw new Error(`${fullName} is a pull request. To check one, use \`docket prove\`.`);
  if (!issue.url.startsWith(`${home.html_url}/`))
    throw new Error(`${fullName} has moved to ${issue.url}. Name it there.`);

  const { title, body, author } = issue;
  const local = { number, report: { title, body, author }, canPush: data.permissions?.push ?? true };
  if (!data.parent) return { ...local, forge: homeForge, at: { issue: number } };
  const thread = (await homeForge.comments(number))
    .filter((comment) => comment.author === author && !comment.isBot)
    .map(({ body }) => ({ type: "commented" as const, by: author, role: "reporter" as const, body }));
  const forge = userForge(env, token, data.owner.login, data.name);
  return { ...local, forge, at: { upstream: fullName }, thread };
}

/** Finds, before any money is spent, what would keep a fix from being published. */
export async function checkPublishing(
  { forge, number }: LocalCase,
  checkedOut: string | undefined,
  until: Until,
) {
  const repository = await forge.describe();
  const name = `${repository.owner}/${repository.name}`;
  const branch = branchName(number);
  if (until === "fix" && (await forge.head(branch)))
    throw new Error(`${name} already has the branch ${branch}. Delete it to start again.`);
  const target = settingsOf(repository).settings.targetBranch ?? repository.defaultBranch;
  if (checkedOut && checkedOut !== (await forge.head(target))) {
    throw new Error(
      `--apply works on ${target} of ${name}, and the checkout is at another commit. Leave out --repo.`,
    );
  }
}
