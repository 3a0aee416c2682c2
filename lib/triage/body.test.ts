import { expect, test } from "vitest";
import { linesOf } from "./body.ts";

test("a body's lines are told apart, in Markdown and in Jira's markup", () => {
  const body = [
    "<!-- Please\r\nbe kind -->",
    "### Steps",
    "- [x] I searched",
    "Run ```this``` first.",
    "```sh",
    "# a comment",
    "```",
    "ValueError: no rows",
    '  File "sheet.py", line 3, in save',
    "{code:java}save();",
    "\tat org.example.Sheet.save(Sheet.java:3)",
    "{code}",
    "That is all.",
  ].join("\r\n");
  expect(
    linesOf(body)
      .map(({ role }) => role)
      .join(" "),
  ).toBe("heading checkbox prose code error frame code frame prose");
});
