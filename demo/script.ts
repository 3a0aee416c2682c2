import type { Script } from "./model/server.ts";
import { call, json, nextOf, purposeOf, triageOf } from "./playbook.ts";
import { samples } from "./samples.ts";

const onlyAScript =
  "The demo's model is a script that knows only the sample reports. Set DOCKET_MODEL to use a real one.";

/** The demo's model. It reads nothing but a report's title and the goal. */
export const demoScript: Script = (request) => {
  const said = request.messages.filter(({ role }) => role === "user").map(({ text }) => text);
  const sample = samples.find(({ title }) => said.some((text) => text.includes(title)));
  switch (purposeOf(request)) {
    case "triage":
      return json(sample?.triage ?? triageOf(onlyAScript, { severity: "low" }));
    case "comparison":
      return json({ reason: "A script gives this answer.", matches: true });
    case "author": {
      const goal = said.some((text) => text.includes("Goal: reproduce")) ? "reproduce" : "fix";
      if (!sample) return call("decline", { reason: onlyAScript });
      return nextOf(sample.turns(goal), request) ?? { text: onlyAScript };
    }
  }
};
