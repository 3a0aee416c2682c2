/** What must hold after any run of faults. */
import { readLog } from "#lib/cases/log.ts";
import { statuses } from "#lib/cases/status.ts";
import { ownSecrets } from "#lib/screen/screen.ts";
import { fixedPaths, frugalUsd, partOf, parts } from "./plot.ts";

const repeated = (items) => items.filter((item, at) => items.indexOf(item) !== at);

const isCleanUp = (write) =>
  write.editOnly || write.onlyIfRunning || (write.kind === "labels" && write.add.length === 0);

export async function findViolations({ github, linear, docket, db, rows, workers }, repos, issues) {
  const cases = await rows("select * from cases");
  const logs = new Map(
    await Array.fromAsync(cases, async ({ id, title }) => [title, await readLog(db, Number(id))]),
  );
  const handled = new Set(
    (await rows("select guid from deliveries where due_at is null and outcome !~ '^(Failed|Malformed)'")).map(
      ({ guid }) => guid,
    ),
  );
  const pulls = repos.flatMap((repo) => repo.pulls);
  const eventsOf = (type) =>
    [...logs].flatMap(([title, log]) =>
      log.filter((event) => event.type === type).map((event) => ({ title, ...event })),
    );
  const interrupted = await rows(`select title from cases join messages on case_id = cases.id
    where message::text like '%The command was interrupted%'`);
  // A command that was interrupted is reported to the author, and not run again.
  const owedPaths = (title) => fixedPaths.slice(interrupted.some((row) => row.title === title) ? 1 : 0);
  const secrets = ["ghs_", "PRIVATE KEY", ...ownSecrets(docket.env.variables)];
  const logged = workers.flatMap(({ log }) => log.split("\n"));

  const found = {
    "a delivery was lost": github.deliveries
      .filter(({ guid, attempts }) => attempts.length > 0 && !handled.has(guid))
      .map(({ guid }) => guid),
    "a request was lost": issues
      .filter(({ title }) => !logs.get(title)?.some(({ type }) => type === "approved" || type === "refused"))
      .map(({ title }) => title),
    "a finished edit was lost": eventsOf("sealed")
      .filter(
        ({ title, candidate }) =>
          partOf(title) === "fix" && !owedPaths(title).every((path) => candidate.paths.includes(path)),
      )
      .map(({ title }) => title),
    "a case did not reach its end": cases
      .filter(({ title, status }) => !parts[partOf(title)].ends.includes(status))
      .map(({ title, status, last_error }) => `${title}, ${status}: ${last_error}`),
    "a command ran twice": (
      await rows("select case_id from candidates where encode(patch, 'escape') like '%+note%+note%'")
    ).map(({ case_id }) => case_id),
    "a comment was made twice": [...issues, ...pulls].flatMap(({ url, comments }) =>
      repeated(comments.flatMap(({ body }) => /<!-- docket:\S+/.exec(body)?.[0] ?? [])).map(
        (marker) => `${url} ${marker}`,
      ),
    ),
    "a commit was pushed twice": repeated(
      eventsOf("pushed").map(({ title, candidateId }) => `${title} ${candidateId}`),
    ),
    "a branch holds another commit than was recorded": pulls
      .filter(({ headSha }) => !eventsOf("pushed").some(({ commit }) => commit === headSha))
      .map(({ url }) => url),
    "a pull request was made twice": repeated(pulls.map(({ body }) => /#\d+/.exec(body)?.[0])),
    "a ticket was made twice": repeated(linear.issues.map(({ title }) => title)),
    "more than clean-up was claimed after a cancel": (await rows("select * from witness.late_claims"))
      .filter(({ write }) => !isCleanUp(write))
      .map(({ case_id, write }) => `case ${case_id}, ${write.kind}`),
    "a budget was overrun": (
      await rows(`select sum(usd) as usd from ledger join repositories on repositories.id = repository_id
        where name = 'frugal' group by date_trunc('day', created_at, 'UTC') having sum(usd) > ${frugalUsd}`)
    ).map(({ usd }) => `$${usd}`),
    "a sandbox was left behind": await docket.sandboxes.list(),
    "a case has no next actor": cases
      .filter(
        ({ status, due_at }) =>
          statuses[status].actor === "bot" || (statuses[status].actor === "ci" && !due_at),
      )
      .map(({ title, status, last_error }) => `${title}, ${status}: ${last_error}`),
    "a log holds a secret": logged.filter((line) => secrets.some((secret) => line.includes(secret))),
  };
  return Object.entries(found).flatMap(([what, instances]) =>
    instances.map((instance) => `${what}: ${instance}`),
  );
}
