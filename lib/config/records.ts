/** Files that people give to a command. Every error names the file, and the place in it. */
import { createReadStream } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { z } from "zod";
import { messageOf } from "./log.ts";

const causes: Record<string, string> = { ENOENT: "there is no such file", EISDIR: "it is a folder" };

const mostMb = 200;

/** `-` is standard input. */
export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path).catch((error) => {
    throw new Error(`${path} cannot be read: ${causes[error.code] ?? messageOf(error)}.`);
  });
  return decode(bytes, path);
}

export function decode(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** It counts as it reads, since a pipe has no size and may never end. */
export async function readBytes(path: string): Promise<Buffer> {
  const source: AsyncIterable<Buffer> =
    path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > mostMb * 1e6)
      throw new Error(`it is over the limit of ${mostMb} MB. Give a smaller part of it`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A bracket alone does not decide it, since a report may well begin with `[Bug]`. */
export const isJson = (path: string, text: string) =>
  /\.(json|jsonl|ndjson)$/i.test(path) || /^\s*(\{\s*["}]|\[\s*(\{|\]\s*$))/.test(text);

/** Reads an array, one object or JSON Lines. */
export function parseRecords<Item>(path: string, text: string, schema: z.ZodType<Item>): Item[] {
  return valuesIn(path, text).flatMap(({ place, value }) => {
    const check = (item: unknown, where: string) => {
      const parsed = schema.safeParse(item);
      if (parsed.success) return parsed.data;
      const [issue] = parsed.error.issues;
      throw new Error([where, issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
    };
    return Array.isArray(value)
      ? value.map((item, index) => check(item, `${place}, item ${index + 1}`))
      : [check(value, place)];
  });
}

function valuesIn(path: string, text: string): { place: string; value: unknown }[] {
  const whole = tryParse(text);
  if (!(whole instanceof Error)) return [{ place: path, value: whole }];

  const lines = text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? [{ place: `${path}, line ${index + 1}`, line }] : []));
  // In one value that is spread over many lines, the parser's own position is the one to show.
  if (/^\s*(\[|\{\s*$)/.test(lines[0]?.line ?? "") && tryParse(lines[0]?.line ?? "") instanceof Error) {
    throw new Error(`${path} is not valid JSON: ${whole.message}`);
  }
  return lines.map(({ place, line }) => {
    const value = tryParse(line);
    if (value instanceof Error) throw new Error(`${place} is not valid JSON: ${value.message}`);
    return { place, value };
  });
}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the file, with its line breaks and terminal escapes.
    return new Error(messageOf(error).replace(/\p{Cc}+/gu, " "));
  }
}
