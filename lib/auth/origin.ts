/** The address that the browser used. Next.js puts the one that it listens on in `request.url`. */
export function publicOrigin(headers: Headers): string {
  const first = (name: string) => headers.get(name)?.split(",")[0]?.trim();
  const scheme = first("x-forwarded-proto") === "https" ? "https" : "http";
  return `${scheme}://${first("x-forwarded-host") ?? first("host")}`;
}

/** A request with neither header did not come from a browser, so no other site can have sent it. */
export function isCrossSite(headers: Headers): boolean {
  const site = headers.get("sec-fetch-site");
  if (site) return site !== "same-origin" && site !== "none";
  const origin = headers.get("origin");
  return origin !== null && origin !== publicOrigin(headers);
}
