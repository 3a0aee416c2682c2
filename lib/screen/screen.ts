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
import { before, type Diff, diffText, readDiff } from "./diff.ts";
import { spellOut } from "./hidden.ts";
import { judge } from "./judge.ts";
import { blindSpots, isMedia, patchFindings, textFindings } from "./rules.ts";
import { type Secrets, secretsOf } from "./secrets.ts";

export type { Category, ChannelName, Evidence, Finding } from "./channels.ts";
export { ownSecrets } from "./own-secrets.ts";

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
const maxFindings = 50;

export async function screen(evidence: Evidence, options: ScreenOptions): Promise<Screening> {
  const signal = AbortSignal.any([
    AbortSignal.timeout(deadlineMs),
    ...(options.signal ? [options.signal] : []),
  ]);
  const secrets = secretsOf(options.secrets);
  let readings = readingsOf(evidence).map((reading) => capped(reading, rulesCap));
  const textOf = (name: Reading["name"]) => readings.find((one) => one.name === name)?.text ?? "";
  const diff = readDiff(textOf("patch"));
  readings = readings.map((one) => (one.name === "patch" ? alsoUnread(one, blindSpots(diff)) : one));

  const findings: Finding[] = [];
  const warnings = diff.files.filter(isMedia).map(({ path }) => `${path} was only searched for secrets.`);
  let failure: string | undefined;
  let usedModel = false;
  try {
    let configured: Promise<string[]> | undefined;
    const registries = async () => {
      configured ??= options.registries?.();
      return configured ?? [];
    };
    findings.push(...(await textFindings(textOf("text"), "text", secrets)));
    findings.push(...(await patchFindings(diff, { secrets, isProtected: options.isProtected, registries })));

    if (!options.generate) warnings.push("No model read this, so the rules alone decided.");
    else if (readings.length > 0) {
      readings = await forModel(readings, diff, secrets);
      const judged = await judge(options.generate, readings, signal);
      findings.push(...judged.findings);
      failure = judged.failure;
      usedModel = judged.answered;
    }
  } catch (error) {
    failure = messageOf(error);
  }
  options.signal?.throwIfAborted();

  const partial = readings.filter(({ unread }) => unread !== undefined);
  warnings.unshift(
    ...(failure === undefined ? [] : [`The screen failed. ${failure}`]),
    ...partial.map(({ name, unread }) => `Could not read all of ${channels[name].title}: ${unread}`),
  );
  const holdsPartial = ({ name }: Reading) =>
    options.onPartial === "hold" || (options.onPartial === "hold-outgoing" && channels[name].outgoing);
  const isUnexamined = failure !== undefined || partial.length > 0;
  return {
    verdict: findings.length > 0 ? "threat" : isUnexamined ? "unexamined" : "clean",
    holds:
      findings.length > 0 ||
      (failure !== undefined && options.onFailure === "hold") ||
      partial.some(holdsPartial),
    ...(await presentable(findings, warnings, secrets)),
    usedModel,
  };
}

/** Secrets go before the cut, which could otherwise leave half of one behind, unrecognized. */
async function forModel(readings: Reading[], diff: Diff, secrets: Secrets): Promise<Reading[]> {
  for (const file of diff.files) await secrets.find(before(file).join("\n"), file.path);
  for (const { name, text } of readings) if (!channels[name].outgoing) await secrets.find(text);
  return readings.map((reading) => {
    const text = secrets.redact(reading.name === "patch" ? diffText(diff) : reading.text);
    return capped({ ...reading, text }, channels[reading.name].cap);
  });
}

async function presentable(all: Finding[], allWarnings: string[], secrets: Secrets) {
  const distinct = new Map(all.map((one) => [[one.category, one.channel, one.message].join(), one]));
  const findings = [...distinct.values()]
    .sort((one, other) => Number(one.releasable) - Number(other.releasable))
    .slice(0, maxFindings);
  const warnings = allWarnings.slice(0, maxFindings);
  if (distinct.size > maxFindings)
    warnings.push(`${distinct.size - maxFindings} more findings are not shown.`);
  // A provider's error can quote its key, and a model can decode what the rules could not.
  const fromModel = findings.filter(({ source }) => source === "model");
  await secrets.find([...warnings, ...fromModel.flatMap((one) => [one.message, one.excerpt])].join("\n"));
  const show = (text: string) => spellOut(secrets.redact(text).slice(0, 500).toWellFormed());
  return {
    findings: findings.map((one) => ({
      ...one,
      message: show(one.message),
      excerpt: one.category === "secret" ? "[secret removed]" : show(one.excerpt.trim()),
    })),
    warnings: warnings.map(show),
  };
}
