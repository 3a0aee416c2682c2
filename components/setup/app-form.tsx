"use client";

import { useState } from "react";
import { Fold } from "#components/panel.tsx";
import { type AppContext, likelyWebhookUrl, registration } from "#lib/setup/manifest.ts";
import { needs } from "#lib/setup/permissions.ts";
import { Field } from "./field.tsx";

export function AppForm(context: AppContext) {
  const [organization, setOrganization] = useState("");
  const [webhookUrl, setWebhookUrl] = useState(likelyWebhookUrl(context.origin));
  const { action, manifest } = registration(context, { organization, webhookUrl });
  return (
    <form method="post" action={action} className="flex flex-col gap-3">
      <input type="hidden" name="manifest" value={JSON.stringify(manifest)} />
      <Field
        label="Organization"
        help="The one that owns your repositories. Leave it empty for your own account."
        value={organization}
        onChange={({ target }) => setOrganization(target.value)}
      />
      <Field
        label="Webhook URL"
        type="url"
        pattern="https?://.+"
        help="An address of this Docket that GitHub can reach, such as a tunnel's. With none, Docket asks GitHub for new events every few seconds."
        value={webhookUrl}
        onChange={({ target }) => setWebhookUrl(target.value)}
      />
      <Fold summary="What the App may do">
        <ul className="flex flex-col gap-1">
          {needs.map(({ title, level, purpose }) => (
            <li key={title}>
              {title}: {level} <span className="text-quiet">for {purpose}</span>
            </li>
          ))}
        </ul>
        <p className="text-quiet">It gets no Workflows permission, so it cannot change your CI.</p>
      </Fold>
      <button type="submit" className="button button-primary self-start">
        Create the App on GitHub
      </button>
    </form>
  );
}
