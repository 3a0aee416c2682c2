import { Notice } from "#components/notice.tsx";
import { signInProblem } from "#lib/auth/session.ts";
import { readEnv } from "#lib/config/env.ts";
import type { Params } from "#lib/views/query.ts";

export const metadata = { title: "Sign in" };

export default async function SignIn({ searchParams }: { searchParams: Promise<Params> }) {
  const { callbackUrl, error } = await searchParams;
  const problem = signInProblem(readEnv());
  // Auth.js goes on only to an address on this site.
  const next =
    typeof callbackUrl === "string" && callbackUrl.startsWith("/console") ? callbackUrl : "/console";
  return (
    <div className="mx-auto mt-12 flex w-full max-w-sm flex-col gap-4 rounded-lg border p-6">
      <h1 className="font-semibold text-lg">Sign in to the console</h1>
      <p className="text-quiet">
        The console shows the cases of the repositories that you can write to. Docket keeps your GitHub login
        and id, and no token.
      </p>
      {error && !problem && (
        <Notice tone="bad" title="The sign-in did not finish. Try again; the server's log says why." />
      )}
      {problem ? (
        <Notice tone="bad" title={problem} />
      ) : (
        <form method="post" action="/api/auth/signin/github" className="grid">
          <input type="hidden" name="callbackUrl" value={next} />
          <button type="submit" className="button button-primary">
            Sign in with GitHub
          </button>
        </form>
      )}
    </div>
  );
}
