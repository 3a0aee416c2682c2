import { approve, cancel, raiseBudget, release, tell } from "./actions.ts";
import { type Command, parseCommand } from "./commands.ts";
import { commentPayload } from "./payloads.ts";
import { reportIn, type Visit } from "./visit.ts";

type Payload = ReturnType<typeof commentPayload.parse>;

export async function onComment(visit: Visit, raw: unknown): Promise<string> {
  const { docket, forge, sender } = visit;
  if (visit.action !== "created") return "Ignored: only new comments count.";
  if (sender.isBot) return "Ignored: a bot wrote it.";
  const payload = commentPayload.parse(raw);
  const { issue, comment } = payload;
  const command = parseCommand(comment.body, (await docket.github.identity()).slug);
  const known = await visit.findCase(issue.number);
  if (!known && (!command || issue.pull_request)) return "Ignored: it has no case.";

  const isMaintainer = await forge.canWrite(sender);
  const [live] = command ? await Promise.all([forge.issue(issue.number), visit.refresh()]) : [];
  if (command && command.name !== "stop" && !live?.isOpen) return "Ignored: it is closed.";
  const caseId = known ?? (await visit.openCase(issue));
  if (command && isMaintainer) {
    return (await obey(visit, caseId, command, payload))
      ? `Obeyed: ${command.name}.`
      : "Ignored: it changes nothing.";
  }

  const said = { key: `comment:${comment.id}`, by: sender.login, on: issue.number };
  let outcome = "Ignored: only maintainers and the reporter are heard.";
  await tell(docket, caseId, (facts) => {
    const isReporter = sender.login === facts.report.author;
    // A reporter who is asked a question may well open the answer with Docket's name.
    const isAnswer = isReporter && command?.name === "start" && facts.run?.question !== undefined;
    if (command && !isAnswer) {
      outcome = `Refused: ${sender.login} has no write permission.`;
      return { ...said, type: "refused" };
    }
    if (!isMaintainer && !isReporter) return;
    outcome = "Recorded the comment.";
    return { ...said, type: "commented", role: isMaintainer ? "maintainer" : "reporter", body: comment.body };
  });
  return outcome;
}

function obey({ docket, sender }: Visit, caseId: number, command: Command, { issue, comment }: Payload) {
  const { id, body, created_at: at } = comment;
  const request = { key: `comment:${id}`, by: sender.login };
  switch (command.name) {
    case "start": {
      const report = issue.pull_request ? undefined : reportIn(issue);
      const { goal, env } = command;
      return approve(docket, caseId, {
        ...request,
        via: "comment",
        goal,
        env,
        at,
        report,
        comment: { id, body },
      });
    }
    case "stop":
      return cancel(docket, caseId, { ...request, via: "comment", at, commentId: id });
    case "publish":
      return release(docket, caseId, request);
    case "budget":
      return raiseBudget(docket, caseId, { ...request, usd: command.usd });
  }
}
