import { Panel } from "#components/panel.tsx";
import { Properties } from "#components/properties.tsx";
import type { Operations } from "#lib/views/operations.ts";

export function Deployment({
  version,
  commit,
  node,
  database,
  jobs,
  model,
  triageModel,
  prompts,
}: Operations["deployment"]) {
  return (
    <Panel title="Deployed">
      <Properties
        rows={[
          ["Version", commit ? `${version}, at ${commit.slice(0, 7)}` : version],
          ["Runs on", `Node ${node}, ${database} and ${jobs}`],
          ["Model", model ?? "None"],
          ["Triage model", triageModel ?? "None"],
          ...prompts.map(({ name, sha256 }): [string, React.ReactNode] => [
            `prompts/${name}`,
            <code key={name} title={`SHA-256 ${sha256}`} className="text-xs">
              {sha256.slice(0, 12)}
            </code>,
          ]),
        ]}
      />
    </Panel>
  );
}
