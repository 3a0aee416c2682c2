/** Check runs and commit statuses, set against what branch protection and rulesets require. */
import type { Check, Reading } from "#lib/cases/reading.ts";
import { ifRefused } from "#lib/github/client.ts";
import type { Forge } from "#lib/github/forge.ts";
import { type Pull, reader } from "./pull.ts";

export const ownCheckNames = { fix: "Docket", prove: "Docket proof" };
export const isOwnCheck = (name = "") => Object.values(ownCheckNames).includes(name);

export type Result = Check & {
  id: string;
  appId?: number;
  /** Set for a job of GitHub Actions. */
  jobId?: number;
  description: string;
};

type Requirement = { name: string; appId?: number | null };

const shownOthers = 10;

export async function readChecks(forge: Forge, pull: Pull) {
  const [requirements, onHead] = await Promise.all([
    readRequirements(forge, pull.target),
    readResults(forge, pull.head),
  ]);
  // Results on the test merge commit take precedence over the head's.
  const onMerge = requirements.length && pull.testMerge ? await readResults(forge, pull.testMerge) : [];
  const results = [
    ...onMerge,
    ...onHead.filter(({ name }) => !onMerge.some((result) => result.name === name)),
  ];

  // A check run and a status with the same name must both pass.
  const meeting = ({ name, appId }: Requirement) =>
    results.filter(
      (result) => result.name === name && (!appId || appId < 0 || (result.appId ?? appId) === appId),
    );
  const required = [...new Set(requirements.flatMap(meeting))];
  const missing = new Set(requirements.filter((each) => meeting(each).length === 0).map(({ name }) => name));
  return {
    results,
    failed: required.filter(({ state }) => state === "failed"),
    required: [...required.map(brief), ...[...missing].map((name): Check => ({ name, state: "missing" }))],
    others: tally(results.filter((result) => !required.includes(result))),
  };
}

const brief = ({ name, state, id }: Result): Check => ({ name, state, id });

function tally(results: Result[]): Reading["others"] {
  const having = (state: Check["state"]) => results.filter((result) => result.state === state);
  const [failed, pending, passed] = [having("failed"), having("pending"), having("passed")];
  const shown = [...failed, ...pending, ...passed].slice(0, shownOthers).map(brief);
  return { passed: passed.length, failed: failed.length, pending: pending.length, shown };
}

async function readRequirements(forge: Forge, branch: string): Promise<Requirement[]> {
  const { request, paginate, at } = reader(forge);
  const [{ data }, rules = []] = await Promise.all([
    request("GET /repos/{owner}/{repo}/branches/{branch}", { ...at, branch }),
    // A private repository on a free plan has no rulesets, and answers 403.
    paginate("GET /repos/{owner}/{repo}/rules/branches/{branch}", { ...at, branch, per_page: 100 }).catch(
      ifRefused,
    ),
  ]);
  const protection = data.protection?.required_status_checks;
  const requirements = [
    ...(protection?.checks?.map(({ context, app_id }) => ({ name: context, appId: app_id })) ??
      protection?.contexts.map((name) => ({ name })) ??
      []),
    ...rules
      .flatMap((rule) =>
        rule.type === "required_status_checks" ? (rule.parameters?.required_status_checks ?? []) : [],
      )
      .map(({ context, integration_id }) => ({ name: context, appId: integration_id })),
  ];
  // Docket's own check reports readiness, so it cannot be a condition of it.
  return requirements.filter(({ name }) => !isOwnCheck(name));
}

/** Without a permission, that kind of result is absent, and a required one runs into its deadline. */
async function readResults(forge: Forge, ref: string): Promise<Result[]> {
  const [checks, statuses] = [forge.connect({ checks: "read" }), forge.connect({ statuses: "read" })];
  const where = { ...checks.at, ref, per_page: 100 };
  const [runs = [], reported = []] = await Promise.all([
    checks.paginate("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", where).catch(ifRefused),
    statuses.paginate("GET /repos/{owner}/{repo}/commits/{ref}/statuses", where).catch(ifRefused),
  ]);
  const passes = ["success", "skipped", "neutral"];
  // Only the newest of each name counts. GitHub keeps a check run for each time that its workflow ran.
  const newestRuns = new Map(
    runs.sort((a, b) => Number(a.id) - Number(b.id)).map((run) => [`${run.app?.id} ${run.name}`, run]),
  );
  const newest = new Map(reported.toReversed().map((status) => [status.context, status]));
  return [
    ...[...newestRuns.values()].map(
      ({ id, name, status, conclusion, app, output }): Result => ({
        id: `run:${id}`,
        name,
        state: status !== "completed" ? "pending" : passes.includes(conclusion ?? "") ? "passed" : "failed",
        appId: app?.id,
        jobId: app?.slug === "github-actions" ? Number(id) : undefined,
        description: [output.title, output.summary, output.text].filter(Boolean).join("\n"),
      }),
    ),
    ...[...newest.values()].map(
      ({ id, context, state, description }): Result => ({
        id: `status:${id}`,
        name: context,
        state: state === "pending" ? "pending" : state === "success" ? "passed" : "failed",
        description: description ?? "",
      }),
    ),
  ]
    .filter(({ name }) => !isOwnCheck(name))
    .sort((a, b) => a.name.localeCompare(b.name));
}
