/** Finds Docket's own secrets, which have no shape that a library could know. */
import { minLength } from "#lib/config/secrets.ts";

/** Inside a longer text, a secret's base64 depends on its offset, and its neighbours change both ends. */
function inBase64(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const whole = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
    const own = whole.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
    return [own, own.replaceAll("+", "-").replaceAll("/", "_")];
  });
}

function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const hex = bytes.toString("hex");
  const inUrl = [encodeURIComponent(secret.toWellFormed()), `${new URLSearchParams({ s: secret })}`.slice(2)];
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    ...inUrl.flatMap((form) => [form, form.replace(/%../g, (code) => code.toLowerCase())]),
    ...[hex, hex.toUpperCase()].flatMap((form) => [form, form.replace(/../g, "%$&")]),
    ...inBase64(bytes),
  ];
}

/** What `base64`, `xxd -p` and an editor's wrapping put between a secret's characters. */
const filler = /(?:\\[nr]|[\s\p{Default_Ignorable_Code_Point}])+/gu;

/** Wherever a form stands, one of its first `stride` pieces begins at a multiple of `stride`. */
const stride = 4;
const pieceLength = minLength - stride + 1;

function indexForms(secrets: string[]) {
  const forms = new Set(secrets.flatMap(formsOf).map((form) => form.replace(filler, "")));
  const pieces = [...forms]
    .filter((form) => form.length >= minLength)
    .flatMap((form) => Array.from({ length: stride }, (_, offset) => ({ form, offset })));
  return Map.groupBy(pieces, ({ form, offset }) => form.slice(offset, offset + pieceLength));
}

/** A deployment's secrets have some hundreds of forms, and indexing them takes longer than most patches. */
let latest = { key: "[]", index: indexForms([]) };

/** Each secret in the text, as the text spells it. */
export function ownSecretFinder(secrets: string[]): (text: string) => string[] {
  const key = JSON.stringify(secrets);
  if (key !== latest.key)
    latest = { key, index: indexForms(secrets.filter((one) => one.length >= minLength)) };
  const { index } = latest;
  return (text) => {
    const dense = text.replace(filler, "");
    const spans: [first: number, last: number][] = [];
    for (let at = 0; at < dense.length; at += stride) {
      for (const { form, offset } of index.get(dense.slice(at, at + pieceLength)) ?? []) {
        const first = at - offset;
        if (first >= 0 && dense.startsWith(form, first)) spans.push([first, first + form.length - 1]);
      }
    }
    if (spans.length === 0) return [];

    const marked = text.replace(filler, (gap) => " ".repeat(gap.length));
    const places = new Uint32Array(dense.length);
    for (let at = 0, kept = 0; at < marked.length; at++) if (marked[at] !== " ") places[kept++] = at;
    return [...new Set(spans.map(([first, last]) => text.slice(places[first], (places[last] ?? 0) + 1)))];
  };
}
