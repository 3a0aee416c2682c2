const MAX_BYTES = 24_000;

/** Both services give attachments as signed addresses, which open a private file to whoever holds them. */
const SIGNATURE = /([?&](?:x-amz-(?:signature|credential|security-token)|signature)=)[\w%.~+/=-]+/gi;

export function redact(text: string, token: string): string {
  return text
    .replaceAll(token, "[token]")
    .replaceAll(JSON.stringify(token).slice(1, -1), "[token]")
    .replace(SIGNATURE, "$1[signature]");
}

/** The part of a result that starts at `offset` and fits the cap, with directions to the next part. */
export function excerpt(text: string, offset: number): string {
  if (offset >= text.length) return `[The result has only ${text.length} characters.]`;
  // encodeInto stops before a character that does not fit, so none is split.
  const end = offset + new TextEncoder().encodeInto(text.slice(offset), new Uint8Array(MAX_BYTES)).read;
  const part = text.slice(offset, end);
  if (end === text.length) return part;
  return `${part}\n[Cut at character ${end} of ${text.length}. Repeat the call with "offset": ${end} for more.]`;
}
