import type { AuditPage } from "#lib/views/audit.ts";
import { casePath } from "./action-form.tsx";
import { Since } from "./since.tsx";
import { visible } from "./text.tsx";

export function AuditList({ entries }: Pick<AuditPage, "entries">) {
  return (
    <ol className="-my-1.5 divide-y">
      {entries.map(({ id, at, by, via, words, repo, caseId, number }) => (
        <li key={id} className="flex flex-wrap items-baseline justify-between gap-x-4 py-1.5">
          <p className="wrap-anywhere">
            <span className="font-medium">{visible(by)}</span> {visible(words)}{" "}
            {caseId && number ? (
              <a className="link ml-1 inline-block" href={casePath(caseId)}>{`${repo}#${number}`}</a>
            ) : (
              <span className="ml-1 text-quiet">{repo}</span>
            )}
          </p>
          <p className="wrap-anywhere flex gap-3 text-quiet text-xs">
            {`via ${visible(via)}`}
            <span className="sm:w-14 sm:text-right">
              <Since at={at} />
            </span>
          </p>
        </li>
      ))}
    </ol>
  );
}
