/** Reads a repository with no git in this process, and no credential on the machine. */
import type { NetworkPolicy, Session } from "@vercel/sandbox";
import { checkHashes, fetchMissing } from "../mirror.ts";
import { history, type Source } from "../sandbox.ts";
import { within } from "./account.ts";
import { asRoot } from "./commands.ts";

const fetchMs = 210_000;

async function credentialOf(source: Source): Promise<Record<string, string>> {
  const authorization = await source.authorization?.();
  return authorization ? { authorization } : {};
}

/** Vercel's firewall adds the header on the way out, to the two requests of a fetch of this repository. */
async function fetchPolicy(source: Source): Promise<NetworkPolicy> {
  const url = URL.parse(source.url);
  if (!url?.protocol.startsWith("http"))
    throw new Error(`A sandbox at Vercel cannot fetch from ${source.url}, which is not an http(s) address.`);
  const transform = [{ headers: await credentialOf(source) }];
  const pass = (method: string, path: string) => ({
    match: { method: [method], path: { exact: `${url.pathname}/${path}` } },
    transform,
  });
  // A request that matches no rule would otherwise pass.
  const refuse = { response: { statusCode: 403 } };
  return { allow: { [url.hostname]: [pass("GET", "info/refs"), pass("POST", "git-upload-pack"), refuse] } };
}

/** Leaves the firewall open to the repository. The caller closes it before any other command runs. */
export async function fetchCommits(session: Session, source: Source, commits: string[]): Promise<void> {
  checkHashes(commits);
  await session.update({ networkPolicy: await fetchPolicy(source) }, within());
  const fetched = await session.runCommand({
    ...asRoot(fetchMissing, [history, source.url, ...new Set(commits)]),
    env: { GIT_TERMINAL_PROMPT: "0" },
    ...within(fetchMs),
  });
  if (fetched.exitCode === 0) return;
  const reason = (await fetched.stderr()).trim() || "git took too long";
  throw new Error(`Could not fetch ${commits.join(", ")} from ${source.key}: ${reason}`);
}

const packet = (line: string) => `${(line.length + 5).toString(16).padStart(4, "0")}${line}\n`;

/** Asks in version 2 of git's protocol, which can leave out the refs of every pull request. */
export async function listTags(source: Source): Promise<Record<string, string>> {
  const response = await fetch(`${source.url}/git-upload-pack`, {
    method: "POST",
    headers: {
      ...(await credentialOf(source)),
      "git-protocol": "version=2",
      "content-type": "application/x-git-upload-pack-request",
    },
    body: `${packet("command=ls-refs")}0001${packet("peel")}${packet("ref-prefix refs/tags/")}0000`,
    ...within(),
  });
  if (!response.ok) throw new Error(`Could not list the tags of ${source.key}: status ${response.status}`);
  const lines = (await response.text()).matchAll(
    /^\w{4}(\w{40}) refs\/tags\/([^ \n]+)(?: peeled:(\w{40}))?$/gm,
  );
  return Object.fromEntries([...lines].map(([, object, name, commit]) => [name, commit ?? object]));
}
