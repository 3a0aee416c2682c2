/** `/api/ops/*`, with the token in DOCKET_TOKEN. It is no option, as other users can read a command line. */
import { messageOf } from "#lib/config/log.ts";

/** A value as it is after a trip through JSON. */
export type Sent<T> = T extends Date ? string : T extends object ? { [Key in keyof T]: Sent<T[Key]> } : T;

export type Client = ReturnType<typeof connect>;

/** Docket answered and said no, so asking again would not help. */
export class Refused extends Error {
  status: number;
  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Longer than a follow stream lives, so that it catches only a connection that died in silence. */
const timeoutMs = 60_000;

export function connect(address: string, token = process.env.DOCKET_TOKEN?.trim()) {
  const url = URL.parse(address);
  if (!url?.protocol.startsWith("http"))
    throw new Error(`${address} is not Docket's address. Write it as https://docket.example.com.`);
  const site = url.origin;
  if (!token || !/^[\w-]+$/.test(token))
    throw new Error(`Set DOCKET_TOKEN to a token from ${site}/console/tokens.`);

  async function open(path: string, { headers, ...init }: RequestInit = {}): Promise<Response> {
    const response = await fetch(`${site}/api/ops/${path}`, {
      ...init,
      headers: { ...headers, authorization: `Bearer ${token}` },
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    }).catch((error: Error) => {
      const cause = messageOf(error.cause ?? error) || "the connection failed";
      throw new Error(`Docket cannot be reached at ${site} (${cause}). Check --url or DOCKET_URL.`);
    });
    if (response.ok && /json|event-stream/.test(response.headers.get("content-type") ?? "")) return response;
    const { status } = response;
    const said = await response.json().catch(() => undefined);
    const message = String(
      said?.error ?? `${site} answered ${status}, and not as Docket does. Check --url or DOCKET_URL.`,
    );
    throw status < 500 && status !== 429 ? new Refused(status, message) : new Error(message);
  }

  return {
    site,
    open,
    get: async <T>(path: string): Promise<Sent<T>> => (await open(path)).json(),
    async post<T>(path: string, fields: object = {}): Promise<T & { message: string }> {
      const headers = { "content-type": "application/json" };
      return (await open(path, { method: "POST", headers, body: JSON.stringify(fields) })).json();
    },
  };
}
