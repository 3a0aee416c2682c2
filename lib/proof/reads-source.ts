/** A test that looks at the text of a fix goes from red to green whatever the fix does. */
import { posix } from "node:path";
import type { Change } from "./changes.ts";
import { captures, clipped, wordsOf } from "./text.ts";

const reader =
  /\b(readFile\w*|createReadStream|existsSync|statSync|open|read_text|read_bytes|ReadFile|Bun\.file)\s*\(|\?raw\b|["'`](grep|cat|git)\b|^(! )?(grep|cat) /;
const loading = /\b((require|import|(es)?mock|proxyquire)\w*\(|from )["'][^"'?]*["']/g;
const definition =
  /\b(?:function\*?|class|def) ([\w$]+)|\b([\w$]+) ?= ?(?:async ?)?(?:function\b|\([^()]*\) ?=>)/g;
const stringified =
  /\b([\w$]+)\.toString\(\)|\b(?:String|getsource|toString\.call)\((?:[\w$]+\.)*([\w$]+)\)/g;

export function readsAsText(test: Change, source: Change[]): boolean {
  const lines = test.added.map(clipped);
  const printed = captures(stringified, lines.join("\n"));
  const isFunction = (name: string) =>
    source.some(({ after }) => captures(definition, after?.text).includes(name));
  if ([...new Set(printed)].some(isFunction)) return true;

  const readWords = new Set(lines.filter((line) => reader.test(line)).flatMap(wordsOf));
  return lines.some((line, index) => {
    const previous = lines[index - 1] ?? "";
    const variable = /\b([\w$]+) ?:?= /.exec(line)?.[1] ?? "";
    const isRead =
      reader.test(line) || (previous.endsWith("(") && reader.test(previous)) || readWords.has(variable);
    return isRead && source.some(({ path }) => names(line, path));
  });
}

function names(line: string, file: string): boolean {
  const words = line.replace(loading, "").match(/[\w@./-]+/g) ?? [];
  return words.some((word) => {
    const path = word.replace(/^[./]+/, "");
    const isResolved = line.includes("resolve(") && /^\.\.?\//.test(word);
    const asResolved = [path + posix.extname(file), posix.join(path, `index${posix.extname(file)}`)];
    const candidates = [...(path.includes(".") ? [path] : []), ...(isResolved ? asResolved : [])];
    return candidates.some((candidate) => `/${file}`.endsWith(`/${candidate}`));
  });
}
