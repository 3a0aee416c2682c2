/** Bounds on a YAML document, so that a small file cannot become a large value. */
import { type Document, isAlias, isCollection, isNode, type Node, visit, type YAMLError } from "yaml";

export const maxBytes = 64 * 1024;
const maxDepth = 10;
const maxAliases = 100;

const tooDeep = `the settings nest more than ${maxDepth} deep`;
const rewordings: Partial<Record<YAMLError["code"], string>> = {
  RESOURCE_EXHAUSTION: tooDeep,
  NON_STRING_KEY: "a name must be text; put quotes around a value that begins with { or [",
};

type Fault = { problem: string; offset: number };

/** The first reason not to turn this document, of `size` characters, into a value. */
export function faultIn(document: Document, size: number): Fault | undefined {
  const [error] = document.errors;
  if (error) return { problem: rewordings[error.code] ?? error.message, offset: error.pos[0] };

  const anchored = new Map<string, number>();
  let aliases = 0;
  let writtenOut = size;
  function problemAt(node: Node, above: readonly unknown[]): string | undefined {
    const [start = 0, end = 0] = node.range ?? [];
    if (isCollection(node) && above.filter(isCollection).length >= maxDepth) return tooDeep;
    if (!isAlias(node)) return void (node.anchor && anchored.set(node.anchor, end - start));

    const length = anchored.get(node.source);
    if (length === undefined) return `put quotes around "*${node.source}", which YAML reads as an alias`;
    if (above.some((outer) => isNode(outer) && outer.anchor))
      return "a value with an anchor cannot hold an alias";
    if (++aliases > maxAliases) return `the file has more than ${maxAliases} aliases`;
    writtenOut += length;
    if (writtenOut > maxBytes) return "with its aliases written out, the file is larger than 64 KB";
  }

  let fault: Fault | undefined;
  visit(document, {
    Node(_, node, above) {
      const problem = problemAt(node, above);
      if (!problem) return;
      fault = { problem, offset: node.range?.[0] ?? 0 };
      return visit.BREAK;
    },
  });
  return fault;
}
