import { Panel } from "#components/panel.tsx";
import { visible } from "#components/text.tsx";
import type { Backlog } from "#lib/views/backlog.ts";
import { percent, shareOf } from "#lib/views/figures.ts";

export function Agreement({ agreement }: Pick<Backlog, "agreement">) {
  const sum = (key: "kept" | "corrected") => agreement.reduce((total, row) => total + row[key], 0);
  const overall = shareOf(sum("kept"), sum("kept") + sum("corrected"));
  return (
    <Panel title="Agreement" aside={overall !== null && `Maintainers kept ${percent(overall)}`}>
      {agreement.length === 0 ? (
        <p className="text-quiet">Docket has not labelled an issue here yet.</p>
      ) : (
        <>
          <table className="figures">
            <thead>
              <tr>
                {["Label", "Kept", "Corrected", "Not seen", "Agreed"].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {agreement.map(({ label, kept, corrected, unseen }) => (
                <tr key={label}>
                  <th scope="row" className="wrap-anywhere">
                    {visible(label)}
                  </th>
                  <td>{kept}</td>
                  <td>{corrected}</td>
                  <td>{unseen}</td>
                  <td>{percent(shareOf(kept, kept + corrected))}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <p className="text-quiet text-xs">
            A label counts as kept once a person has labelled or closed its issue.
          </p>
        </>
      )}
    </Panel>
  );
}
