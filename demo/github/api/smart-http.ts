import { execa } from "execa";
import { Hono } from "hono";
import { gitEnvironment } from "#demo/github/git.ts";
import { findRenamed, findRepo } from "#demo/github/records.ts";
import { Refusal } from "#demo/github/refusal.ts";
import { authenticate, canSee, requireRead } from "./access.ts";
import type { SiteEnv } from "./http.ts";

export const GIT_PATHS = ["info/refs", "git-upload-pack"].map((service) => `/:owner/:repo/${service}`);

/** git's smart HTTP protocol, for fetching only. */
export const smartHttp = new Hono<SiteEnv>();

smartHttp.onError((error) => {
  // git sends its credentials only after this challenge.
  const headers = { "www-authenticate": 'Basic realm="GitHub"' };
  return new Response(error.message, { status: error instanceof Refusal ? error.status : 500, headers });
});

smartHttp.on(["GET", "POST"], GIT_PATHS, async (c) => {
  const { site } = c.var;
  const grant = await authenticate(site, c.req.header("authorization"));
  c.set("grant", grant);
  const name = `${c.req.param("owner")}/${c.req.param("repo")}`.replace(/\.git$/, "");
  const repo = findRepo(site, name) ?? findRenamed(site, name);
  if (!repo || !canSee(grant, repo))
    throw new Refusal(grant.kind === "anonymous" ? 401 : 404, "Repository not found.");
  requireRead({ grant, repo }, "contents");
  const listing = c.req.path.endsWith("/info/refs");
  if (listing && c.req.query("service") !== "git-upload-pack")
    throw new Refusal(403, "This stand-in only serves fetches.");

  const { stdout } = await execa(
    "git",
    ["-c", "uploadpack.allowAnySHA1InWant", "-c", "uploadpack.allowFilter", "http-backend"],
    {
      input: new Uint8Array(await c.req.arrayBuffer()),
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer: 2 ** 30,
      // A refused fetch exits with an error, and its output tells the client why.
      reject: false,
      extendEnv: false,
      env: gitEnvironment({
        GIT_PROJECT_ROOT: repo.git.directory,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: c.req.header("git-protocol") ?? "",
        PATH_INFO: listing ? "/info/refs" : "/git-upload-pack",
        QUERY_STRING: "service=git-upload-pack",
        REQUEST_METHOD: c.req.method,
        CONTENT_TYPE: c.req.header("content-type") ?? "",
        HTTP_CONTENT_ENCODING: c.req.header("content-encoding") ?? "",
      }),
    },
  );
  const output = Buffer.from(stdout);
  const end = output.indexOf("\r\n\r\n");
  const headers = new Headers();
  for (const [, key = "", value = ""] of output.toString("utf8", 0, end).matchAll(/^([\w-]+): (.*)$/gm))
    headers.set(key, value);
  return new Response(output.subarray(end + 4), {
    status: Number.parseInt(headers.get("status") ?? "200", 10),
    headers,
  });
});
