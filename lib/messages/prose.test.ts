import * as fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { codeBlock, list, paragraph, quoted, render } from "./markdown.ts";
import { line, plainText, prose } from "./prose.ts";

const pieces = [
  "@someone",
  "&#64;",
  "someone",
  "fixes #1",
  "#",
  "1",
  "GH-2",
  "![a](http://x.test/a.png)",
  "[a](//x.test)",
  "[a]",
  "[a]: /b",
  "www.x.test",
  "<img src=x>",
  "<!--",
  "</details>",
  "`",
  "``",
  "```",
  "\n",
  "\n\n",
  " ",
  "\\",
  "*",
  "> ",
  "- ",
  "| a |",
  "[^1]",
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));

const read = (body) => fromMarkdown(body, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const seeded = { seed: 7, numRuns: 600 };

test("a model's text can mention nobody, link nothing, load nothing and hide nothing", async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      const tree = read(
        render(prose(text), list([line(text)]), paragraph("Test: ", quoted(text)), paragraph("The end."))
          .body,
      );
      for (const node of nodesOf(tree)) {
        expect(["root", "paragraph", "list", "listItem", "text", "inlineCode", "code"]).toContain(node.type);
        if (node.type === "text") expect(node.value).not.toMatch(/@|#\d|\bGH-\d/);
      }
      expect(tree.children.at(-1).children).toMatchObject([{ value: "The end." }]);
    }),
    seeded,
  );
});

test("code comes back byte for byte", async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      expect(read(render(codeBlock(`${text}\n`)).body).children).toMatchObject([
        { type: "code", value: text },
      ]);
    }),
    seeded,
  );
});

test("ordinary prose keeps its shape, and the code in it is not made harmless twice", () => {
  const code = "/** @see https://x.test/#1 */\nparse<T>(['-'], a && b); // <!-- &amp;";
  const text = `The \`@scope/parse\` function drops it.\n\n- First\n\n- Second\n\n\`\`\`\n${code}\n\`\`\`\n`;
  expect(render(prose(text)).body).toBe(text);
});

test("the screen is given the text as readers will see it", () => {
  const { untrusted } = render(prose("a\\_b**c** &#x202E;\n\n- d\n- e"), paragraph(quoted("f\u001b[0mg")));
  expect(untrusted).toEqual(["a_bc \u202E", "d\ne", "fg"]);
});

test("a commit message closes nothing, credits nobody and does not skip CI", () => {
  expect(
    plainText(
      "Fixes #1, fixes a/b#2, https://x.test/a/b/issues/3 @someone [skip ci]\nCo-authored-by: A <a@b>",
    ),
  ).toBe(
    "Fixes # 1, fixes a/b# 2, https://x.test/a/b/issues/ 3 @ someone [ skip ci]\nCo-authored-by - A <a@ b>",
  );
});
