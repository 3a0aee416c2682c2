import { verify } from "hono/jwt";
import { hasRole } from "#demo/github/records.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import type { Account, Grant, Level, Permissions, Repo, Role, Site } from "#demo/github/state.ts";

async function verifyAppToken({ app }: Site, jwt: string): Promise<Grant> {
  const claims = await verify(jwt, app.publicKey, "RS256").catch(() => undefined);
  if (!claims?.exp || !claims.iat || ![String(app.id), app.clientId].includes(String(claims.iss))) {
    throw new Refusal(401, "A JSON web token could not be decoded");
  }
  if (claims.exp > Date.now() / 1000 + 600) {
    throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
  }
  return { kind: "app" };
}

export async function authenticate(site: Site, authorization: string | undefined): Promise<Grant> {
  if (!authorization) return { kind: "anonymous" };
  const [scheme = "", value = ""] = authorization.split(" ");
  if (/^bearer$/i.test(scheme) && value.startsWith("eyJ")) return verifyAppToken(site, value);
  const candidates = /^basic$/i.test(scheme) ? Buffer.from(value, "base64").toString().split(":") : [value];
  const grant = candidates.map((token) => site.tokens.get(token)).find(Boolean);
  const expired = grant && "expiresAt" in grant && grant.expiresAt <= Date.now();
  const uninstalled = grant?.kind === "installation" && !site.installations.includes(grant.installation);
  if (!grant || expired || uninstalled) throw new Refusal(401, "Bad credentials");
  return grant;
}

export function allows(permissions: Permissions, name: string, level: Level): boolean {
  return permissions[name] === "write" || permissions[name] === level;
}

export function covers(grant: Grant, repo: Repo): boolean {
  if (grant.kind !== "installation" || grant.installation !== repo.installation) return false;
  return grant.repositoryIds?.includes(repo.id) ?? true;
}

export function canSee(grant: Grant, repo: Repo): boolean {
  return (
    !repo.private || covers(grant, repo) || (grant.kind === "user" && hasRole(repo, grant.account, "read"))
  );
}

function requirePermission(grant: Grant, repo: Repo, names: string[], level: Level) {
  const held = (name: string) =>
    grant.kind === "installation" &&
    [grant.permissions, repo.site.app.permissions].every((set) => allows(set, name, level));
  if (!covers(grant, repo) || !names.some(held))
    throw new Refusal(403, "Resource not accessible by integration");
}

interface Caller {
  grant: Grant;
  repo: Repo;
}

/**
 * Any one of the permissions will do. GitHub waives them for reading a public repository;
 * this does not, so that a token narrowed too far fails in every test.
 */
export function requireRead({ grant, repo }: Caller, ...names: string[]) {
  if (covers(grant, repo)) requirePermission(grant, repo, names, "read");
}

/** Who is writing: the App's bot if it has one of the permissions, or a person who has the role. */
export function writer({ grant, repo }: Caller, names: string | string[], role: Role = "write"): Account {
  if (grant.kind === "installation") {
    requirePermission(grant, repo, [names].flat(), "write");
    return repo.site.app.bot;
  }
  const person = found(grant.kind === "user" ? grant.account : null, "Requires authentication", 401);
  if (!hasRole(repo, person, role))
    throw new Refusal(403, "Resource not accessible by personal access token");
  return person;
}
