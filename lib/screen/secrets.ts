import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { ownSecretFinder } from "./own-secrets.ts";

// It keeps every mark for the life of the process.
secretLintProfiler.setEnabled(false);

const config = {
  rules: rules
    // With this rule, a `secretlint-disable` comment in the text would turn the others off.
    .filter((rule) => !rule.meta.id.endsWith("filter-comments"))
    .map((rule) => ({ id: rule.meta.id, rule })),
};

export const removed = "[secret removed]";

export type Secret = { kind: string; value: string; isOwn: boolean };

async function credentialsIn(content: string, filePath: string): Promise<Secret[]> {
  // Given the extension `.p12`, secretlint would open that path on this machine.
  const source = { content, filePath, ext: "", contentType: "text" as const };
  const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
  return messages.map(({ messageId, range: [start, end], data }) => {
    // Some rules give a range that begins at the key's name and so ends before the value does.
    const values = Object.values(data ?? {}).filter((value) => typeof value === "string");
    const reported = values.find(
      (value) => value.length === end - start && content.slice(start, end + 200).includes(value),
    );
    return {
      kind: `a credential (${messageId})`,
      value: reported ?? content.slice(start, end),
      isOwn: false,
    };
  });
}

export type Secrets = ReturnType<typeof secretsOf>;

/** Remembers every secret that `find` has seen, so that `redact` can take it out of any other text. */
export function secretsOf(own: string[]) {
  const findOwn = ownSecretFinder(own);
  const seen = new Set<string>();

  function remember(value: string) {
    if (value.trim()) seen.add(value);
    // In a diff, a sign stands between the lines of a key.
    for (const line of value.split("\n")) if (line.trim().length >= 8) seen.add(line.trim());
  }

  return {
    remember,

    async find(text: string, path = "text"): Promise<Secret[]> {
      if (!text.trim()) return [];
      const found = [
        ...findOwn(text).map((value) => ({ kind: "one of Docket's own secrets", value, isOwn: true })),
        ...(await credentialsIn(text, path)),
      ];
      for (const { value } of found) remember(value);
      return found;
    },

    redact(text: string): string {
      return [...seen]
        .sort((one, other) => other.length - one.length)
        .reduce((rest, value) => rest.replaceAll(value, removed), text);
    },
  };
}
