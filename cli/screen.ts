import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { lstat, stat } from "node:fs/promises";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { protectedPaths } from "#lib/cases/change-rules.ts";
import { readEnv } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
import { readBytes, readText } from "#lib/config/records.ts";
import { parseSettings, settingsPath } from "#lib/config/settings.ts";
import type { Generate } from "#lib/models/generate.ts";
import { ownSecrets, type Screening, screen } from "#lib/screen/screen.ts";

export type ScreenFiles = { patch?: string; text?: string; json?: boolean };

const exitCodes = { clean: 0, threat: 1, unexamined: 2 };

export async function screenFiles({ patch, text, json }: ScreenFiles): Promise<number> {
  if (patch === undefined && text === undefined) throw new Error("Give --patch FILE, --text FILE or both.");
  if (patch === "-" && text === "-") throw new Error("Only one of --patch and --text can be standard input.");
  const settings = parseSettings(existsSync(settingsPath) ? await readText(settingsPath) : "");
  const evidence = {
    patch: patch === undefined ? undefined : await readChannel(patch, "patch"),
    text: text === undefined ? undefined : await readChannel(text, "text"),
  };
  const screening = await screen(evidence, {
    generate: await configuredModel(),
    secrets: ownSecrets(process.env),
    isProtected: protectedPaths(settings),
    registries: async () => {
      const { configuredRegistries } = await import("#lib/sandbox/registries.ts");
      return (await configuredRegistries(["npm", "pip"])).urls;
    },
    onFailure: "hold",
    onPartial: "hold",
  });
  for (const [channel, read] of Object.entries(evidence)) {
    if (read?.text === "" && !read.unread) screening.warnings.push(`The ${channel} is empty.`);
  }
  console.log(json ? JSON.stringify(screening, null, 2) : asText(screening));
  return exitCodes[screening.verdict];
}

async function configuredModel(): Promise<Generate | undefined> {
  const env = readEnv();
  const name = env.DOCKET_TRIAGE_MODEL ?? env.DOCKET_MODEL;
  if (!name) return;
  const { generate } = await import("#lib/models/generate.ts");
  const { languageModel } = await import("#lib/models/model.ts");
  return async (request) => generate(languageModel(env, name), request);
}

async function readChannel(path: string, channel: "patch" | "text") {
  try {
    const bytes = await bytesOf(path);
    const encoding = getBOMEncoding(bytes) ?? "utf-8";
    const text = new TextDecoder(encoding).decode(bytes);
    // A diff holds each file in that file's own encoding.
    const isText = channel === "patch" || encoding !== "utf-8" || (isUtf8(bytes) && !bytes.includes(0));
    return isText ? { text } : { text, unread: `${path} is not UTF-8 text. Save it as UTF-8.` };
  } catch (error) {
    return { text: "", unread: messageOf(error) };
  }
}

async function bytesOf(path: string): Promise<Buffer> {
  if (path === "-" || path === "/dev/stdin") return readBytes("-");
  const found = await lstat(path).catch(() => undefined);
  if (!found) throw new Error(`there is no file ${path}`);
  // A shell's `<(git diff)` is a link to a pipe.
  if (found.isFile() || (await stat(path).catch(() => found)).isFIFO()) return readBytes(path);
  throw new Error(`${path} is ${found.isSymbolicLink() ? "a symbolic link" : "not a file"}`);
}

function asText({ verdict, findings, warnings }: Screening): string {
  return [
    verdict,
    ...findings.map(({ category, source, message, excerpt }) =>
      [`${category} (${source}): ${message}`, excerpt.replace(/^/gm, "  ")].join("\n"),
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ].join("\n");
}
