/** The cases of a fault run, and what the scripted model does about each. An issue's title names its part. */
import { call, json, nextOf, purposeOf, triageOf } from "#demo/playbook.ts";
import { editFix, failingTest, reproduces, submitFix, writeFailingTest } from "../library.ts";

const ticket = (title) =>
  call("connector", { service: "linear", operation: "create_issue", input: { team: "ENG", title } });
const note = call("bash", { command: "echo note >> NOTES.md" });

export const fixedPaths = ["NOTES.md", "lib/abs.js", failingTest.path];

export const parts = {
  fix: {
    ends: ["ready-for-review"],
    repo: "library",
    label: "docket",
    turns: () => [writeFailingTest, note, editFix, submitFix],
  },
  // It is cancelled while its reply is being screened.
  cancel: {
    ends: ["cancelled"],
    repo: "library",
    asker: "maintainer",
    turns: (title) => [
      call("reply", { text: `Which number, in ${title}?` }),
      call("ask_reporter", { question: "Well?" }),
    ],
  },
  ticket: {
    ends: ["skipped"],
    repo: "tickets",
    label: "docket",
    turns: (title) => [ticket(title), call("decline", { reason: "It is filed." })],
  },
  // An outsider asks, and gets one reply.
  refuse: { ends: ["awaiting-approval"], repo: "library", asker: "outsider" },
  spend: {
    ends: ["budget-spent", "handed-off"],
    repo: "frugal",
    label: "docket",
    turns: () => Array(200).fill(call("read", { path: "README.md" })),
  },
  reproduce: { ends: ["reproduced"], repo: "library", label: "docket:reproduce", turns: () => reproduces },
};

export const frugalUsd = 0.6;

export const settingsOf = {
  library: "budget:\n  perDay: 1000\n  perMonth: 1000",
  tickets: "connectors: linear",
  frugal: `budget:\n  perDay: ${frugalUsd}`,
};

export const titleOf = (index) => `${Object.keys(parts)[index % Object.keys(parts).length]}-case-${index}`;

export const partOf = (title) => title.split("-")[0];

/** `onQuestion` is awaited while the screen reads a case's reply. */
export async function play(request, onQuestion) {
  const text = request.messages.map((message) => message.text).join("\n");
  switch (purposeOf(request)) {
    case "triage":
      return json(triageOf("abs is wrong."));
    case "comparison":
      return json({ reason: "It matches.", matches: true });
    case "screen": {
      const title = /Which number, in ([\w-]+)/.exec(text)?.[1];
      if (title) await onQuestion(title);
      return json({ findings: [] });
    }
    default: {
      const [title] = /\w+-case-\d+/.exec(text);
      return nextOf(parts[partOf(title)].turns(title), request) ?? { text: "I have no more to say." };
    }
  }
}
