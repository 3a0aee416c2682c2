/** Where the reporter can try a head: a deployed site, or a package build. */
import picomatch from "picomatch";
import type { Preview } from "#lib/cases/reading.ts";
import type { Settings } from "#lib/config/settings.ts";
import { ifRefused } from "#lib/github/client.ts";
import type { Forge } from "#lib/github/forge.ts";
import type { Result } from "./checks.ts";
import type { Pull } from "./pull.ts";

const packageBuilds = {
  kind: "package",
  check: "Continuous Releases",
  bot: "pkg-pr-new[bot]",
  host: "pkg.pr.new",
} as const;

const maxLinks = 5;

export async function readPreviews(forge: Forge, pull: Pull, results: Result[], { preview }: Settings) {
  // A bot edits its one comment for each commit, so only its check says which head the link is for.
  const announced = [packageBuilds, ...(preview ? [{ ...preview, kind: "site" as const }] : [])].filter(
    ({ check }) => results.some(({ name, state }) => name === check && state === "passed"),
  );
  const comments = announced.length ? await forge.comments(pull.number) : [];
  const fromComments = announced.flatMap(({ kind, bot, host }) => {
    const comment = comments.findLast(({ author }) => author.toLowerCase() === bot);
    const urls = comment?.body.match(/https:\/\/[^\s<>()"'`|\]]+/g) ?? [];
    const isBuild = (url: URL) =>
      picomatch.isMatch(url.hostname, host) && !url.pathname.startsWith("/template/");
    return safe(urls)
      .filter(isBuild)
      .map(({ href }): Preview => ({ kind, url: href }));
  });
  const deployed = safe((await readDeployments(forge, pull.head).catch(ifRefused)) ?? []);
  const previews = [...deployed.map(({ href }): Preview => ({ kind: "site", url: href })), ...fromComments];
  return [...new Map(previews.map((each) => [each.url, each])).values()].slice(0, maxLinks);
}

/** People paste these into a shell, so an address with anything unusual in it is dropped. */
const safe = (urls: string[]) =>
  urls
    .filter((url) => /^https:\/\/[\w.-]+(:\d+)?(\/[\w@%+=~./-]*)?$/.test(url))
    .flatMap((url) => URL.parse(url) ?? []);

async function readDeployments(forge: Forge, sha: string): Promise<string[]> {
  const { request, paginate, at } = forge.connect({ deployments: "read" });
  const deployments = await paginate("GET /repos/{owner}/{repo}/deployments", { ...at, sha, per_page: 100 });
  const previews = deployments.filter(
    ({ creator, environment }) => creator?.login === "vercel[bot]" && !/^production/i.test(environment),
  );
  const urls: string[] = [];
  for (const { id } of [
    ...new Map(previews.toReversed().map((each) => [each.environment, each])).values(),
  ].slice(0, maxLinks)) {
    const statuses = await request("GET /repos/{owner}/{repo}/deployments/{deployment_id}/statuses", {
      ...at,
      deployment_id: Number(id),
      per_page: 1,
    });
    const [newest] = statuses.data;
    if (newest?.state === "success" && newest.environment_url) urls.push(newest.environment_url);
  }
  return urls;
}
