import type { ModelRequest, Reply, Script } from "./model/server.ts";
import { call, json, nextOf, purposeOf, since, triageOf } from "./playbook.ts";
import { type Sample, samples } from "./samples.ts";

const onlyAScript =
  "The demo's model is a script that knows only the sample reports. Set DOCKET_MODEL to use a real one.";

/** The demo's model. It reads nothing but a report's title, the goal, and who spoke last. */
export const demoScript: Script = (request) => {
  const said = request.messages
    .filter(({ role }) => role === "user")
    .map(({ text }) => text.replace(/^Similar past issues:.*?^The issue:/ms, ""));
  const sample = samples.find(({ title }) => said.some((text) => text.includes(title)));
  switch (purposeOf(request)) {
    case "triage":
      return json(sample?.triage ?? triageOf(onlyAScript, { severity: "low" }));
    case "screen":
      return json({ findings: [] });
    case "comparison":
      return json({ reason: "A script gives this answer.", matches: true });
    case "author": {
      const goal = said.some((text) => text.includes("Goal: reproduce")) ? "reproduce" : "fix";
      if (!sample) return call("decline", { reason: onlyAScript });
      return nextOf(sample.turns(goal), request) ?? followUp(sample, request) ?? { text: onlyAScript };
    }
  }
};

function followUp({ followUps }: Sample, request: ModelRequest): Reply | undefined {
  const latest = since(/role="(reviewer|maintainer|reporter)"|conflicts with its target/, request);
  const news = latest.messages[0]?.text ?? "";
  const thread = Number(news.match(/Thread (\d+)/)?.[1]) || undefined;
  const commentId = Number(news.match(/The reporter's comment (\d+)/)?.[1]);

  if (followUps && news.includes('role="reviewer"')) return nextOf(followUps.review(thread), latest);
  if (followUps && news.includes("conflicts with its target")) return nextOf(followUps.conflict, latest);
  if (commentId && /\bworks\b/i.test(news)) return nextOf([call("confirm", { commentId })], latest);
  return nextOf([call("reply", { text: onlyAScript, thread })], latest);
}
