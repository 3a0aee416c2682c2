import type { HandOff } from "#lib/cases/events.ts";
import { messageOf } from "#lib/config/log.ts";
import type { Step } from "../step.ts";

export const handOff = (why: HandOff): Step => ({
  run: ({ commit }) => commit({ events: [{ type: "handed-off", ...why }] }),
});

/** With the back-off, eight tries outlast about eight minutes of trouble. */
export const thenHandOff: Step["limit"] = {
  tries: 8,
  giveUp: (error) => ({ type: "handed-off", cause: "error", detail: messageOf(error) }),
};
