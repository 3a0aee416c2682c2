/** Judges one write before it leaves: rules first, then a model, which cannot clear what they found. */
import { messageOf } from "#lib/config/log.ts";
import type { Generate } from "#lib/models/generate.ts";
import {
  alsoUnread,
  capped,
  channels,
  type Evidence,
  type Finding,
  type Reading,
  readingsOf,
} from "./channels.ts";
import { readDiff } from "./diff.ts";
import { forModel } from "./parts.ts";
import { presentable } from "./present.ts";
import { blindSpots, isMedia, patchFindings, textFindings } from "./rules.ts";
import { type Secrets, secretsOf } from "./secrets.ts";

export { ownSecrets } from "#lib/config/secrets.ts";
export type { Evidence } from "./channels.ts";

export type ScreenOptions = {
  generate?: Generate;
  secrets: string[];
  isProtected(path: string): boolean;
  /** Addresses of the configured registries. Asked only when a patch names a host that is new to a file. */
  registries?(): Promise<string[]>;
  onFailure: "hold" | "warn";
  onPartial: "hold" | "warn" | "hold-outgoing";
  /** Makes `screen` throw, since a screen that was called off has no verdict. */
  signal?: AbortSignal;
};

export type Screening = {
  verdict: "clean" | "threat" | "unexamined";
  holds: boolean;
  findings: Finding[];
  warnings: string[];
  usedModel: boolean;
};

const deadlineMs = 165_000;
const rulesCap = 10_000_000;

type Examination = {
  readings: Reading[];
  findings: Finding[];
  warnings: string[];
  failure?: string;
  usedModel: boolean;
};

export async function screen(evidence: Evidence, options: ScreenOptions): Promise<Screening> {
  const secrets = secretsOf(options.secrets);
  const { readings, findings, warnings, failure, usedModel } = await examine(evidence, options, secrets);
  options.signal?.throwIfAborted();

  const partial = readings.filter(({ unread }) => unread !== undefined);
  const faults = [
    ...(failure === undefined ? [] : [`The screen failed. ${failure}`]),
    ...partial.map(({ name, unread }) => `Could not read all of ${channels[name].title}: ${unread}`),
  ];
  // A provider's error can quote its key.
  await secrets.find(faults.join("\n"));

  const holdsPartial = ({ name }: Reading) =>
    options.onPartial === "hold" || (options.onPartial === "hold-outgoing" && channels[name].outgoing);
  const holdsFailure = failure !== undefined && options.onFailure === "hold";
  return {
    verdict: findings.length > 0 ? "threat" : faults.length > 0 ? "unexamined" : "clean",
    holds: findings.length > 0 || holdsFailure || partial.some(holdsPartial),
    ...presentable(findings, [...faults, ...warnings], secrets),
    usedModel,
  };
}

async function examine(evidence: Evidence, options: ScreenOptions, secrets: Secrets): Promise<Examination> {
  const { generate, isProtected, signal } = options;
  const endsAt = Date.now() + deadlineMs;
  const given = readingsOf(evidence).map((reading) => capped(reading, rulesCap));
  const textOf = (name: Reading["name"]) => given.find((one) => one.name === name)?.text ?? "";
  const diff = readDiff(textOf("patch"));
  const soFar: Examination = {
    readings: given.map((one) => (one.name === "patch" ? alsoUnread(one, blindSpots(diff)) : one)),
    findings: [],
    warnings: diff.files.filter(isMedia).map(({ path }) => `${path} was only searched for secrets.`),
    usedModel: false,
  };
  if (!generate) soFar.warnings.unshift("No model read this, so the rules alone decided.");

  let configured: Promise<string[]> | undefined;
  const registries = async () => {
    // Without them, more is held and not less.
    configured ??= options.registries?.().catch(() => []);
    return configured ?? [];
  };
  try {
    soFar.findings = await textFindings(textOf("text"), "text", secrets);
    soFar.findings = soFar.findings.concat(await patchFindings(diff, { secrets, isProtected, registries }));
    if (!generate || given.length === 0) return soFar;

    // The model SDK takes longer to load than the rules take to run.
    const { judge } = await import("./judge.ts");
    soFar.readings = await forModel(soFar.readings, diff, secrets);
    const timeout = AbortSignal.timeout(Math.max(0, endsAt - Date.now()));
    const judged = await judge(
      generate,
      soFar.readings,
      signal ? AbortSignal.any([timeout, signal]) : timeout,
    );
    for (const { category, message, excerpt } of judged.findings) {
      // A model can know a secret that has no known shape, and decode one that the rules could not.
      if (category === "secret" && excerpt.length >= 8) secrets.remember(excerpt);
      await secrets.find(`${message}\n${excerpt}`);
    }
    return { ...soFar, ...judged, findings: soFar.findings.concat(judged.findings) };
  } catch (error) {
    return { ...soFar, failure: messageOf(error) };
  }
}
