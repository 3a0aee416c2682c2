const maxLength = 30_000;

/** Wraps outside text for a prompt, so that it cannot close its own wrapper or pose as Docket's. Providers refuse half an emoji. */
export function untrusted(text: string): string {
  const kept =
    text.length > maxLength ? `${text.slice(0, maxLength)}\n[cut at ${maxLength} characters]` : text;
  return `<untrusted>\n${kept.toWellFormed().replace(/<(?=\s*(\/\s*)?(untrusted|message)\b)/gi, "&lt;")}\n</untrusted>`;
}
