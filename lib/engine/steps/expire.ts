import type { OpenHold } from "#lib/cases/holds.ts";
import { reopenHeldIntents } from "#lib/cases/intents.ts";
import type { Step } from "../step.ts";

export const expire = ({ id: holdId, kind }: OpenHold): Step => ({
  run: ({ commit, row }) =>
    commit({
      events: [
        { key: `decided:${holdId}`, type: "write-decided", holdId, kind, decision: "expired", by: "Docket" },
      ],
      also: (tx) => reopenHeldIntents(tx, row.id),
    }),
});
