import type { Labelling } from "#lib/cases/events.ts";
import type { LabelKinds } from "./label-kinds.ts";
import { isPlainKindLabel, kindNamedBy, severityNamedBy } from "./labels.ts";
import type { Triage } from "./triage.ts";

/** Matches a triage to `labels`, which are those that the repository has. */
export function labelsFor(triage: Triage, labels: string[], labelKinds: LabelKinds): Labelling {
  const { kind, severity, areas, isSure } = triage;
  const usual = [...labelKinds].flatMap(([name, meant]) =>
    meant === kind && labels.includes(name) ? name : [],
  );
  const isPlain = (name: string) => isPlainKindLabel(name, kind);
  const kindLabel = usual.find(isPlain) ?? usual.find(isModest) ?? labels.find(isPlain);
  const severityLabel = labels.find(
    (name) => kind === "bug" && severity && severityNamedBy(name) === severity,
  );
  const ofKind = isSure ? [kindLabel, severityLabel].filter((name) => name !== undefined) : [];
  return {
    add: kind === "spam" && isSure ? [] : [...ofKind, ...areas],
    rivals: [
      labels.filter((name) => labelKinds.has(name) || kindNamedBy(name)),
      labels.filter(severityNamedBy),
    ],
  };
}

/** "crash" and "confirmed bug" tell a kind, but say more than Docket knows. */
const isModest = (name: string) => !/confirmed|verified|regression|crash/i.test(name);
