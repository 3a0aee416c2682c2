/** One Docket serves every test, and each test works in repositories of its own. */
import { type APIRequestContext, test as base, expect, type Page } from "@playwright/test";
import type { IssueHandle, RepoHandle, RepoOptions } from "#demo/github/server.ts";
import type { Status } from "#lib/cases/status.ts";
import type { CaseView } from "#lib/views/case.ts";
import { files } from "#testing/library.ts";
import { type Part, startWorld, type World } from "./world.ts";

type Report = Part & { title: string; body?: string; label?: string };

type Fixtures = {
  /** Signed in as `maintainer`. The plain `page` is an anonymous visitor's. */
  maintainer: Page;
  maintainerClient: APIRequestContext;
  /** A client with no page, signed in through the stand-in's OAuth. */
  clientOf(login: string): Promise<APIRequestContext>;
  tokenOf(client: APIRequestContext): Promise<{ id: number; secret: string }>;
  createRepo(options?: Partial<RepoOptions> & { settings?: string }): Promise<RepoHandle>;
  /** Opens an issue, and tells the model what to do about it. */
  report(repo: RepoHandle, report: Report): Promise<IssueHandle>;
  /** Waits for the issue's case to have this status. */
  reaches(repo: RepoHandle, issue: IssueHandle, status: Status): Promise<CaseView>;
};

let repos = 0;

export const test = base.extend<Fixtures, { world: World }>({
  world: [
    async ({}, use) => {
      const world = await startWorld();
      await use(world);
      await world.stop();
    },
    { scope: "worker", timeout: 300_000 },
  ],

  baseURL: ({ world }, use) => use(world.url),

  async clientOf({ playwright, baseURL }, use) {
    await using clients = new AsyncDisposableStack();
    await use(async (login) => {
      const client = clients.use(await playwright.request.newContext({ baseURL }));
      const authorize = await client.post("/api/auth/signin/github", {
        form: { callbackUrl: "/api/health" },
      });
      await client.post(authorize.url(), { form: { login }, failOnStatusCode: true });
      return client;
    });
  },

  tokenOf: ({}, use) =>
    use(async (client) => {
      const made = await client.post("/api/ops/tokens", { data: { name: "laptop" }, failOnStatusCode: true });
      return (await made.json()).token;
    }),

  maintainerClient: async ({ clientOf }, use) => use(await clientOf("maintainer")),

  async maintainer({ browser, maintainerClient }, use) {
    await using context = await browser.newContext({ storageState: await maintainerClient.storageState() });
    await use(await context.newPage());
  },

  createRepo: ({ world }, use) =>
    use(({ settings = "", ...options } = {}) =>
      world.github.createRepo({
        name: `library-${++repos}`,
        files: { ...files, ".github/docket.yml": settings },
        ...options,
      }),
    ),

  report: ({ world }, use) =>
    use(async (repo, { title, body = "I expect `abs(-1)` to be 1.", label, ...part }) => {
      world.parts.set(title, part);
      const issue = await repo.openIssue({ by: "reporter", title, body });
      if (label) await issue.addLabel(label, { by: "maintainer" });
      return issue;
    }),

  reaches: ({ maintainerClient: request }, use) =>
    use(async (repo, issue, status) => {
      const params = { repo: repo.fullName, issue: issue.number };
      const find = async () => (await (await request.get("/api/ops/cases", { params })).json()).cases[0];
      await expect
        .poll(async () => (await find())?.status, { timeout: 540_000, intervals: [200, 500] })
        .toBe(status);
      return (await request.get(`/api/ops/cases/${(await find()).id}`)).json();
    }),
});

export const rowOf = (page: Page, { title }: { title: string }) =>
  page.getByRole("listitem").filter({ has: page.getByRole("link", { name: title, exact: true }) });

export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export const toast = (page: Page) => page.locator("body > [aria-live] p");

export async function publicCases(request: APIRequestContext, params: Record<string, string | number> = {}) {
  return (await (await request.get("/api/cases", { params })).json()).cases;
}

/** Docket edits its comment after the status has changed, so poll this. */
export const commentsOn = (issue: IssueHandle) => () => issue.comments.map(({ body }) => body);
