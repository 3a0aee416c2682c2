import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#testing/proofs.ts";
import { readIssueList } from "./issue-list.ts";

function listIn(name: string, content: string) {
  writeFileSync(join(scratch, name), content);
  return readIssueList(join(scratch, name));
}

test("each bad line is named, and the rest are kept", async () => {
  const lines = [
    '{"number":1,"tit',
    '{"number":"2","title":"a"}',
    "",
    '{"title":"b"}',
    '{"number":2,"title":"c"}',
  ];
  expect(await listIn("mixed.jsonl", lines.join("\r\n"))).toMatchObject({
    issues: [{ number: 2, title: "a" }],
    problems: ["line 1 is not valid JSON", "line 4: number", "line 5 repeats issue 2"].map((cause) =>
      expect.stringContaining(cause),
    ),
  });
});

test("a time with no zone is UTC, and one that could be read two ways is refused", async () => {
  const times = ["2024-03-05T10:00:00", "2024-03-05", "2024-03-05T10:00:00+01:00", null, "03/05/2024"];
  const issues = times.map((createdAt, at) => ({ number: at + 1, title: "a", createdAt }));
  const list = await listIn("times.json", JSON.stringify(issues));
  expect(list.issues.map(({ createdAt }) => createdAt)).toEqual([
    "2024-03-05T10:00:00.000Z",
    "2024-03-05T00:00:00.000Z",
    "2024-03-05T09:00:00.000Z",
    undefined,
  ]);
  expect(list.problems).toEqual([expect.stringContaining("item 5: createdAt")]);
});

test("a file with nothing usable says how to make one", async () => {
  await expect(listIn("table.csv", "number,title\n1,a")).rejects.toThrow("gh issue list --json");
});

test("input with no end is refused at the limit", async () => {
  await expect(readIssueList("/dev/zero")).rejects.toThrow(
    "/dev/zero cannot be read: it is over the limit of 200 MB.",
  );
});
