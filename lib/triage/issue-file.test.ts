import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#testing/proofs.ts";
import { readIssue, readIssues } from "./issue-file.ts";

function saved(name: string, content: string | Buffer) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

const first = { number: 7, title: "Café breaks", body: null, labels: [{ name: "bug", color: "f00" }] };
const second = {
  number: 9,
  title: "Slow",
  body: "Very.",
  author: { login: "ann" },
  createdAt: "2024-03-05 15:30:00+05:30",
};

test("an array, JSON Lines and PowerShell's UTF-16 hold the same issues", async () => {
  const lines = `${JSON.stringify(first)}\r\n\r\n${JSON.stringify(second)}\r\n`;
  const files = [
    saved("array.json", JSON.stringify([first, second], null, 2)),
    saved("lines", lines),
    saved("wide.jsonl", Buffer.from(`\uFEFF${lines}`, "utf16le")),
  ];
  for (const file of files) {
    expect(await readIssues(file)).toEqual([
      { number: 7, title: "Café breaks", body: "", author: "the reporter", labels: ["bug"] },
      {
        number: 9,
        title: "Slow",
        body: "Very.",
        author: "ann",
        labels: [],
        createdAt: "2024-03-05T10:00:00.000Z",
      },
    ]);
  }
});

test("Markdown's first line is the title, even if it begins with a bracket", async () => {
  expect(await readIssue(saved("a.md", "\n# It fails\r\n\r\n    abs(-1)\r\n"))).toMatchObject({
    title: "It fails",
    body: "    abs(-1)",
  });
  expect(await readIssue(saved("b", "[Bug] It fails"))).toMatchObject({ title: "[Bug] It fails", body: "" });
});

test("of several issues, one has to be named", async () => {
  const file = saved("two.json", JSON.stringify([first, second]));
  expect((await readIssue(file, 9)).title).toBe("Slow");
  await expect(readIssue(file)).rejects.toThrow("holds 2 issues. Choose one with --number: 7, 9");
  await expect(readIssue(file, 8)).rejects.toThrow("has no issue 8");
});

test.for([
  ["cut.jsonl", '{"title":"a"}\n\n{"title":', "cut.jsonl, line 3 is not valid JSON"],
  ["untitled.jsonl", '{"title":"a"}\n{"number":2}', "untitled.jsonl, line 2: title:"],
  ["item.json", '[{"title":"a"},{"title":"b","number":"x"}]', "item.json, item 2: number:"],
  ["comma.json", '[\n{"title":"a"}\n{"title":"b"}\n]', "line 3"],
  ["latin.md", Buffer.from("Café", "latin1"), "is not UTF-8"],
  ["empty.md", "\n", "holds no issue"],
])("%s is refused with its cause", async ([name, content, cause]) => {
  await expect(readIssue(saved(name, content))).rejects.toThrow(cause);
});
