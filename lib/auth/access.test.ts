import { sql } from "drizzle-orm";
import { expect } from "vitest";
import { tokens } from "#db/console-schema.ts";
import { recordAction } from "#lib/cases/audit.ts";
import { readEnv } from "#lib/config/env.ts";
import { readAudit } from "#lib/views/audit.ts";
import { test } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
import { maintainedRepositories } from "./access.ts";
import { isOperator } from "./operators.ts";
import { createToken, viewerOfToken } from "./tokens.ts";

test("a token is stored only as its hash, and stops working when it expires", async ({
  database: { db },
}) => {
  const { secret } = await createToken(db, { login: "maintainer", id: 7 }, "laptop", 1);
  const [stored] = await db.select().from(tokens);

  expect(JSON.stringify(stored)).not.toContain(secret.slice(7));
  expect(await viewerOfToken(db, stored.hash)).toBeUndefined();
  expect(await viewerOfToken(db, secret)).toEqual({ login: "maintainer", id: 7, token: "laptop" });
  await db.update(tokens).set({ expiresAt: sql`now()` });
  expect(await viewerOfToken(db, secret)).toBeUndefined();
});

test("an organization's operators are the named ones, or else the admins of all that Docket serves", async ({
  github,
  docket,
  variables,
}) => {
  const operators = async (env = docket.env) => {
    const logins = ["owner", "lead", "maintainer"];
    const answers = await Promise.all(
      logins.map((login) => isOperator({ ...docket, env }, { login, id: github.accountId(login) })),
    );
    return logins.filter((_, place) => answers[place]);
  };
  expect(await operators()).toEqual([]);

  for (const [name, lead] of [
    ["one", "admin"],
    ["two", "write"],
  ]) {
    const repo = await github.createRepo({
      name,
      files: { a: "" },
      collaborators: { owner: "admin", lead, maintainer: "write" },
    });
    await repo.openIssue(report);
  }
  await docket.settle();

  const asked = async (token) => {
    const viewer = { login: "maintainer", id: github.accountId("maintainer"), token };
    return (await maintainedRepositories(docket, viewer, { repo: "Demo-Org/two" })).asked;
  };
  expect([await asked("laptop"), await asked(undefined)]).toEqual([1, 2]);

  expect(await operators()).toEqual(["owner"]);
  const env = readEnv({ ...variables, DOCKET_OPERATORS: `${github.accountId("lead")}, 1` });
  expect(await operators(env)).toEqual(["lead"]);

  const asAccount = (login, idOf) => isOperator({ ...docket, env }, { login, id: github.accountId(idOf) });
  expect([await asAccount("renamed", "lead"), await asAccount("renamed", "demo-org")]).toEqual([true, true]);
  expect([await asAccount("lead", "outsider"), await asAccount("demo-org", "outsider")]).toEqual([
    false,
    false,
  ]);
  await recordAction(docket.db, { login: "lead", id: 1 }, "made the token laptop");
  const entriesOf = async (viewer) => (await readAudit(docket.db, viewer, [], {})).entries.length;
  expect([await entriesOf({ login: "renamed", id: 1 }), await entriesOf({ login: "lead", id: 2 })]).toEqual([
    1, 0,
  ]);
  expect(() => readEnv({ DOCKET_OPERATORS: "lead" })).toThrow("expected GitHub's numeric account ids");
});
