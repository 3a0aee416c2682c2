import { Field } from "#components/setup/field.tsx";
import { StepForm } from "#components/setup/step-form.tsx";
import type { Env } from "#lib/config/env.ts";
import { begin, submitModel, submitStart } from "./actions.ts";

/** The link only fills the field, so that a preview of it in a chat or a terminal does not use it up. */
export function KeyForm({ env, given }: { env: Env; given: string }) {
  const source = env.VERCEL
    ? "It is the value of DOCKET_SETUP_KEY."
    : "It is in the link that Docket printed as it started.";
  return (
    <div className="rounded-lg border p-4">
      <StepForm action={begin}>
        <Field
          label="Set-up key"
          name="key"
          defaultValue={given}
          required
          help={`${source} It works once, and only this browser can go on.`}
        />
        <button type="submit" className="button button-primary self-start">
          Begin
        </button>
      </StepForm>
    </div>
  );
}

export function ModelForm({ env }: { env: Env }) {
  return (
    <StepForm action={submitModel}>
      <Field
        label="Model"
        name="model"
        defaultValue={env.DOCKET_MODEL ?? "anthropic/claude-sonnet-5-5"}
        required
        help="Write it as provider/id. Docket calls anthropic, openai and google itself, and others through Vercel's AI Gateway."
      />
      <Field
        label="API key"
        name="key"
        type="password"
        help="Leave it empty if Docket's environment has it already."
      />
      <Field
        label="Server"
        name="baseUrl"
        type="url"
        help="Only for an OpenAI-compatible server: its address, which usually ends in /v1."
      />
      <div className="flex flex-wrap gap-2">
        <button type="submit" className="button button-primary">
          Check with one small call
        </button>
        <button type="submit" name="skip" formNoValidate className="button">
          Skip
        </button>
      </div>
      <p className="text-quiet text-xs">
        With no model, Docket still labels issues, finds duplicates, proves people's pull requests and
        bisects.
      </p>
    </StepForm>
  );
}

export function StartForm() {
  return (
    <StepForm action={submitStart}>
      <p>
        In a dry run, Docket does its work and writes nothing to GitHub. The console shows each comment, label
        and pull request that it would have sent. Model calls are real, and cost the same.
      </p>
      <div className="flex flex-wrap gap-2">
        <button type="submit" className="button button-primary">
          Start with a dry run
        </button>
        <button type="submit" name="live" className="button">
          Go live now
        </button>
      </div>
    </StepForm>
  );
}
