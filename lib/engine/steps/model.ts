import type { Purpose } from "#lib/costs/ledger.ts";
import { metered } from "#lib/costs/metered.ts";
import type { Generate } from "#lib/models/generate.ts";
import { modelNameIn } from "#lib/models/purposes.ts";
import type { StepContext } from "../step.ts";

export const modelName = ({ docket }: StepContext, purpose: Purpose) => modelNameIn(docket.env, purpose);

/** The model for a purpose, charged to this case and cut off when the lease is lost. */
export function modelFor(context: StepContext, purpose: Purpose): Generate {
  const { docket, account, lease } = context;
  const model = modelName(context, purpose);
  if (!model) throw new Error("No model is set up. Set DOCKET_MODEL.");
  return metered({ db: docket.db, env: docket.env, account, model, purpose, signal: lease.signal });
}
