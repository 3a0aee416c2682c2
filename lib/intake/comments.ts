import { isAnswer } from "#lib/cases/facts.ts";
import { approve, tell } from "./actions.ts";
import { parseCommand } from "./commands.ts";
import { obey } from "./obey.ts";
import { commentPayload } from "./payloads.ts";
import { pokePull } from "./pulls.ts";
import { mayReproduce } from "./triggers.ts";
import { outcome, type Visit } from "./visit.ts";

export async function onComment(visit: Visit, raw: unknown): Promise<string> {
  const { docket, forge, sender } = visit;
  const payload = commentPayload.parse(raw);
  const { issue, comment } = payload;
  // A bot's text starts nothing, but it may hold the address of a preview.
  if (sender.isBot)
    return issue.pull && !(await visit.isOwn()) ? pokePull(visit, issue.number) : "Ignored: a bot wrote it.";
  if (visit.action !== "created") return "Ignored: only new comments count.";

  const command = parseCommand(comment.body, (await docket.github.identity()).slug);
  const known = await visit.findCase(issue.number);
  if (!known && !command) return "Ignored: it has no case.";
  const isMaintainer = await forge.canWrite(sender);
  const [live, current] = command ? await Promise.all([forge.issue(issue.number), visit.refresh()]) : [];
  if (command && !live?.isOpen) return "Ignored: it is closed.";
  if (command && isMaintainer) return obey(visit, command, payload);

  const said = { key: `comment:${comment.id}`, by: sender.login, on: issue.number };
  const goal = command?.name === "start" && !issue.pull ? command.goal : undefined;
  if (current && (await mayReproduce(visit, known, goal, current.settings))) {
    // Their words and variables do not reach the author.
    const approval = {
      key: said.key,
      by: said.by,
      via: "comment",
      goal,
      at: comment.created_at,
      report: issue.report,
    } as const;
    return outcome(await approve(docket, await visit.openCase(issue), approval), "Obeyed: start.");
  }
  let words = "Recorded the comment.";
  const acted = await tell(docket, known ?? (await visit.openCase(issue)), (facts) => {
    const { report, run } = facts;
    const isReporter = sender.login === report.author;
    // A reporter who was asked something may well open the answer with Docket's name.
    const wasAsked = isAnswer(facts, sender.login) || run?.question !== undefined || run?.pull?.trial;
    if (command && !(isReporter && command.name === "start" && wasAsked)) {
      words = "Refused: permission.";
      return { ...said, type: "refused", why: "permission" };
    }
    const role = isMaintainer ? "maintainer" : isReporter && "reporter";
    return role && { ...said, type: "commented", role, body: comment.body, commentId: comment.id };
  });
  return outcome(acted, words);
}
