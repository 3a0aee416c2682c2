import type { Refusal } from "#lib/cases/events.ts";
import { code, type Inline, paragraph, render } from "./markdown.ts";
import { prose } from "./prose.ts";

export const authorReply = (text: string) => render(prose(text));

export function refusalReply(login: string, why: Refusal["why"]) {
  const words: Record<Refusal["why"], Inline[]> = {
    permission: [
      "Docket takes requests only from people with write access here, which ",
      code(login),
      " lacks.",
    ],
    "no-reproduction": [
      "A bisect needs an issue that Docket has reproduced. Ask it to ",
      code("reproduce"),
      " first.",
    ],
    "not-a-pull": [code("prove"), " works on a pull request."],
    "not-an-issue": [
      code("reproduce"),
      " works on an issue. On a pull request, ask for ",
      code("prove"),
      " or ",
      code("fix"),
      ".",
    ],
    fork: ["Docket cannot push to a fork. Ask it to ", code("prove"), " this pull request instead."],
    moved: ["The fork was pushed to after that comment. Read the new commits, then ask again."],
  };
  return render(paragraph(...words[why], " Docket did nothing."));
}
