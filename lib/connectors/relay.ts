/** Stands between an untrusted author and a service: only listed operations pass, and the token stays here. */
import { z } from "zod";
import type { Access, Descriptor } from "./descriptor.ts";
import { ConnectorError, outage, refusal } from "./error.ts";
import { linear } from "./linear.ts";
import { notion } from "./notion.ts";
import { check, describe, type Request } from "./request.ts";
import { excerpt, redact } from "./text.ts";

export { ConnectorError, type Request };

export type Variables = Record<string, string | undefined>;

export interface Relay {
  title: string;
  describe(): string;
  /** A string is the refusal. */
  parse(operation: string, input: unknown): Request | string;
  read(request: Request): Promise<string>;
  /** `id` is a UUID v4, the same on every try. After a failed try, `look` before sending again. */
  send(request: Request, id: string): Promise<string>;
  /** Finds a write first tried at `since`. Only undefined makes it safe to send again. */
  look(request: Request, id: string, since: Date): Promise<string | undefined>;
  probe(): Promise<{ ok: boolean; hint: string }>;
}

const descriptors: Descriptor[] = [linear, notion];

export const connectorNames: string[] = descriptors.map(({ name }) => name);

const TIMEOUT_MS = 20_000;

const variable = (service: Descriptor, part: string) => `DOCKET_${service.name.toUpperCase()}_${part}`;

const settingsOf = (service: Descriptor, variables: Variables) => (part: string) =>
  variables[variable(service, part)]?.trim() ?? "";

function isListed(list: string, fullName: string): boolean {
  const name = fullName.toLowerCase();
  const entries = list.split(",").map((entry) => entry.trim().toLowerCase());
  return entries.includes(name) || entries.includes(`${name.split("/")[0]}/*`);
}

function keepsTokenPrivate(address: string): boolean {
  const url = URL.parse(address);
  if (url?.protocol === "http:") return ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  return url?.protocol === "https:";
}

/** A string is the refusal, and says what to set. */
export function openConnector(
  name: string,
  variables: Variables,
  repository: { fullName: string; enabled: string[] },
): Relay | string {
  const service = descriptors.find((descriptor) => descriptor.name === name);
  if (!service) return `There is no connector "${name}". Use one of: ${connectorNames.join(", ")}.`;
  const { title, hint } = service;
  const setting = settingsOf(service, variables);

  if (!repository.enabled.includes(name))
    return `${title} is off for ${repository.fullName}. Add "${name}" to "connectors" in .github/docket.yml.`;
  if (!setting("TOKEN"))
    return `${title} has no token. The operator must set ${variable(service, "TOKEN")}. ${hint}`;
  if (!isListed(setting("REPOS"), repository.fullName))
    return `${repository.fullName} may not use ${title}. The operator must add it to ${variable(service, "REPOS")}.`;
  return connect(service, setting);
}

/** Tries each connector's token. One that has neither a token nor a repository is switched off. */
export function probeConnectors(variables: Variables) {
  return descriptors.map((service) => {
    const setting = settingsOf(service, variables);
    const unset = ["TOKEN", "REPOS"].filter((part) => !setting(part));
    const toSet = `Set ${unset.map((part) => variable(service, part)).join(" and ")} to use it.`;
    async function probe() {
      const relay = unset.length ? toSet : connect(service, setting);
      return typeof relay === "string" ? { ok: false, hint: relay } : relay.probe();
    }
    return { name: service.name, isOff: unset.length === 2, probe };
  });
}

function connect(service: Descriptor, setting: (part: string) => string): Relay | string {
  const url = setting("URL").replace(/\/+$/, "") || service.url;
  if (!keepsTokenPrivate(url))
    return `The operator must set ${variable(service, "URL")} to an https address, or to http on loopback.`;
  return relayTo(service, setting("TOKEN"), url);
}

function relayTo(service: Descriptor, token: string, url: string): Relay {
  async function call<Result>(work: (access: Access) => Promise<Result>): Promise<Result> {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    try {
      return await work({ token, url, signal });
    } catch (error) {
      const failure = error instanceof ConnectorError ? error : outage(unexpected(error, signal));
      // A new error with no cause, because the SDKs' own errors carry the request.
      const message = redact(`${service.title}: ${failure.message}`, token).slice(0, 2000);
      throw new ConnectorError(message, failure);
    }
  }

  // A stored request is checked again, and its own word on its kind is not trusted.
  function checkAgain({ kind, operation, input }: Request) {
    const checked = check(service, operation, input);
    if (typeof checked === "string") throw refusal(checked);
    if (checked.operation.kind !== kind) throw refusal(`${operation} is not a ${kind}.`);
    return checked;
  }

  function checkWrite(request: Request, id: string) {
    const { operation, input } = checkAgain(request);
    if (operation.kind !== "write") throw refusal(`${request.operation} is not a write.`);
    if (!z.uuidv4().safeParse(id).success) throw refusal("The id of a write must be a UUID v4.");
    return { operation, input };
  }

  return {
    title: service.title,
    describe: () => describe(service),
    parse(operation, input) {
      const checked = check(service, operation, input);
      return typeof checked === "string" ? checked : checked.request;
    },
    read: (request) =>
      call(async (access) => {
        const { operation, input, offset } = checkAgain(request);
        if (operation.kind !== "read") throw refusal(`${request.operation} is a write, and needs approval.`);
        // Redacting comes first, or a cut could leave half of the token unrecognised.
        return excerpt(redact(JSON.stringify(await operation.run(access, input)), token), offset);
      }),
    send: (request, id) =>
      call(async (access) => {
        const { operation, input } = checkWrite(request, id);
        return redact(await operation.send(access, input, id), token);
      }),
    look: (request, id, since) =>
      call(async (access) => {
        const { operation, input } = checkWrite(request, id);
        const receipt = await operation.look(access, input, id, since);
        return receipt && redact(receipt, token);
      }),
    probe: () =>
      call(service.probe).then(
        (account) => ({ ok: true, hint: redact(`Connected to ${service.title} as ${account}.`, token) }),
        ({ message, isRefusal }: ConnectorError) => ({
          ok: false,
          hint: isRefusal ? `${message} Check ${variable(service, "TOKEN")}. ${service.hint}` : message,
        }),
      ),
  };
}

function unexpected(error: unknown, signal: AbortSignal): string {
  if (signal.aborted) return `No answer came within ${TIMEOUT_MS / 1000} s.`;
  if (error instanceof z.ZodError) return `The answer had an unknown form. ${z.prettifyError(error)}`;
  return `No usable answer came (${error instanceof Error ? error.message : error}).`;
}
