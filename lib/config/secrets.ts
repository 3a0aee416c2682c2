/** Docket's own secrets, known by the names of its variables. */
import querystring from "node:querystring";

/** Anything shorter would be found in ordinary text. */
export const minLength = 8;
const secretName = /(^|_)(TOKEN|SECRET|PASSWORD|(API|PRIVATE|SIGNING|EVENT|ACCESS|SECRET)_KEY)(_FALLBACK)?$/;

export function ownSecrets(variables: Record<string, string | undefined>): string[] {
  const values = Object.entries(variables).flatMap(([name, value = ""]) =>
    secretName.test(name) ? partsOf(value.trim()) : passwordIn(value),
  );
  return [...new Set(values)].filter((value) => value.length >= minLength);
}

/** A provider's error can quote the key that it refused. */
export const withoutSecrets = (text: string, variables: Record<string, string | undefined>) =>
  ownSecrets(variables).reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);

/** Any one line of a key gives part of it away, while its first and last lines are in every key. */
function partsOf(value: string): string[] {
  const decoded = Buffer.from(value, "base64").toString();
  const pem = [value, decoded].find((text) => text.includes("-----BEGIN"));
  if (!pem) return [value];
  const body = pem.replace(/-----[^-]+-----|\\[nr]|["\s]/g, "");
  return [body, ...(body.match(/.{64}/g) ?? [])];
}

function passwordIn(address: string): string[] {
  const url = URL.parse(address);
  if (!url) return [];
  const passwords = [
    url.password,
    querystring.unescape(url.password),
    url.searchParams.get("password") ?? "",
  ];
  return passwords.filter((password) => ![url.username, "postgres", "password"].includes(password));
}
