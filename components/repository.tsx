import { settingsPath } from "#lib/config/settings.ts";
import type { RepositoryView } from "#lib/views/repository.ts";
import { ActionForm } from "./action-form.tsx";
import { Badge } from "./badges.tsx";
import { Labelled, Panel } from "./panel.tsx";
import { Properties } from "./properties.tsx";
import { repositoryPath } from "./repository-badges.tsx";
import { visible } from "./text.tsx";

export function SettingsInForce({ settings, settingsUrl }: RepositoryView) {
  const parts = Map.groupBy(settings, ({ isDefault }) => isDefault);
  return (
    <Panel
      title="Settings in force"
      aside={
        settingsUrl ? (
          <a className="link" href={settingsUrl}>
            {settingsPath}
          </a>
        ) : (
          `There is no ${settingsPath}`
        )
      }
    >
      {[false, true].map(
        (isDefault) =>
          parts.has(isDefault) && (
            <Labelled key={String(isDefault)} label={isDefault ? "Defaults" : "Set by the file"}>
              <div className="font-mono text-xs">
                <Properties
                  rows={(parts.get(isDefault) ?? []).map(({ name, value }) => [
                    visible(name),
                    visible(value) || "–",
                  ])}
                />
              </div>
            </Labelled>
          ),
      )}
    </Panel>
  );
}

export function Permissions({ missingPermissions: missing }: RepositoryView) {
  return (
    <Panel title="App permissions">
      {missing === null && (
        <p className="text-warn">GitHub did not say what the App may do here. Try again later.</p>
      )}
      {missing?.length === 0 && (
        <p className="text-quiet">The App has every permission and event that it needs.</p>
      )}
      {missing?.map(({ what, purpose, isOptional }) => (
        <p key={what}>
          <Badge tone={isOptional ? "warn" : "bad"}>{isOptional ? "optional" : "required"}</Badge>{" "}
          {`Missing ${what}`} <span className="text-quiet">{`for ${purpose}`}</span>
        </p>
      ))}
      {missing?.[0] && (
        <p className="text-quiet text-xs">
          The App's owner adds these in its settings on GitHub, and this account's owner then accepts them.
        </p>
      )}
    </Panel>
  );
}

export function StartForm({ id }: RepositoryView) {
  return (
    <Panel title="Start a case">
      <p className="text-quiet">
        This approves an open issue as it reads now, even one from before the App was installed.
      </p>
      <ActionForm to={`repositories/${id}/cases`} back={repositoryPath(id)} className="flex flex-wrap gap-2">
        <input
          type="number"
          name="issue"
          aria-label="Issue number"
          placeholder="Issue number"
          required
          min={1}
          className="field w-32"
        />
        <select name="goal" aria-label="Goal" className="field">
          <option value="fix">Fix</option>
          <option value="reproduce">Reproduce</option>
        </select>
        <button type="submit" className="button">
          Start
        </button>
      </ActionForm>
    </Panel>
  );
}
