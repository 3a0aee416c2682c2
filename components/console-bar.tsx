import type { Viewer } from "#lib/auth/session.ts";
import { addressOf, type Params } from "#lib/views/query.ts";
import { refusals } from "#lib/views/refusals.ts";
import { Notice } from "./notice.tsx";

type Props = { viewer: Viewer; repo?: string; refused: Params[string] };

/** Where the viewer is, who they are, and why their last action did nothing. */
export function ConsoleBar({ viewer, repo, refused }: Props) {
  const [, refusal] = Object.entries(refusals).find(([status]) => status === refused) ?? [];
  return (
    <>
      <div className="-mb-2 flex flex-wrap justify-between gap-x-4 gap-y-1 text-quiet text-xs">
        <nav aria-label="Breadcrumb" className="wrap-anywhere flex gap-2">
          <a href="/console" className="shrink-0 hover:underline">
            Console
          </a>
          {repo && (
            <>
              <span aria-hidden="true">/</span>
              <a href={addressOf("/console", { repo })} className="hover:underline">
                {repo}
              </a>
            </>
          )}
        </nav>
        <form method="post" action="/api/auth/signout" className="flex gap-2">
          <input type="hidden" name="callbackUrl" value="/" />
          <span>{viewer.login}</span>
          <button type="submit" className="link">
            Sign out
          </button>
        </form>
      </div>
      {refusal && <Notice tone="warn" title={refusal} />}
    </>
  );
}
