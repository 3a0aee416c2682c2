import { expect, test } from "vitest";
import { visible } from "./visible.ts";

test.for([
  ["Fix\u001b]0;and more\u0007", "Fix\\u001b]0;and more\\u0007"],
  ["Fix\u{E0068}\u{E0069}\nthis", "Fix<U+E0068><U+E0069>\nthis"],
  ["⚠️ 👩🏽‍💻\tsays so", "⚠️ 👩🏽‍💻\tsays so"],
])("a reader of %j sees all that a model does", ([text, shown]) => {
  expect(visible(text)).toBe(shown);
});
