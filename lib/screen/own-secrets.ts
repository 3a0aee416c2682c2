/** Docket's own secrets, which have no shape that a library could know. */

/** Anything shorter would be found in ordinary text. */
const minLength = 8;
const secretName = /(^|_)(TOKEN|SECRET|PASSWORD|(API|PRIVATE|SIGNING|EVENT|ACCESS|SECRET)_KEY)(_FALLBACK)?$/;

export function ownSecrets(variables: Record<string, string | undefined>): string[] {
  const values = Object.entries(variables).flatMap(([name, value = ""]) =>
    secretName.test(name) ? partsOf(value.trim()) : passwordIn(value),
  );
  return [...new Set(values)].filter((value) => value.length >= minLength);
}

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
  const decoded = new URLSearchParams(`p=${url.password.replace(/[+&]/g, encodeURIComponent)}`).get("p");
  const passwords = [url.password, decoded ?? "", url.searchParams.get("password") ?? ""];
  return passwords.filter((password) => ![url.username, "postgres", "password"].includes(password));
}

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

/** Returns a search for the secrets, which gives each as the text spells it. */
export function ownSecretFinder(secrets: string[]): (text: string) => string[] {
  const forms = secrets.filter((secret) => secret.length >= minLength).flatMap(formsOf);
  const needles = [...new Set(forms.map((form) => form.replace(filler, "")))].filter(Boolean);
  return (text) => {
    const dense = text.replace(filler, "");
    const present = needles.filter((needle) => dense.includes(needle));
    if (present.length === 0) return [];

    const marked = text.replace(filler, (gap) => " ".repeat(gap.length));
    const places = new Uint32Array(dense.length);
    for (let at = 0, kept = 0; at < marked.length; at++) if (marked[at] !== " ") places[kept++] = at;
    const found = new Set<string>();
    for (const needle of present) {
      for (let at = dense.indexOf(needle); at >= 0; at = dense.indexOf(needle, at + needle.length)) {
        found.add(text.slice(places[at], (places[at + needle.length - 1] ?? 0) + 1));
      }
    }
    return [...found];
  };
}
