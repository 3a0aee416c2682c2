import { XMLParser } from "fast-xml-parser";
import { z } from "zod";
import { crash, type Reported } from "../results.ts";

const problem = z.union([
  z.string(),
  z
    .object({ message: z.string().optional(), text: z.string().optional() })
    .transform(({ message = "", text = "" }) => {
      return text.includes(message) ? text : `${message}\n${text}`;
    }),
]);

const testCase = z.object({
  name: z.string().default(""),
  classname: z.string().default(""),
  file: z.string().optional(),
  failure: z.array(problem).default([]),
  error: z.array(problem).default([]),
  skipped: z.unknown().optional(),
});

const group = z.object({
  testcase: z.array(testCase).default([]),
  testsuite: z.array(z.unknown()).default([]),
  testsuites: z.array(z.unknown()).default([]),
});

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "",
  textNodeName: "text",
  parseTagValue: false,
  htmlEntities: true,
  isArray: (name, _path, _isLeaf, isAttribute) =>
    !isAttribute && /^(testsuites?|testcase|failure|error)$/.test(name),
});

/** Reads one JUnit XML report, or several that follow each other. */
export function readJunit(xml: string, locate: (path: string) => string): Reported[] {
  return casesIn(parseXml(xml)).map(({ name, classname, file: path, failure, error, skipped }) => {
    const file = path ? locate(path) : "";
    const message = [...failure, ...error].join("\n");
    if (/^(collection failure|failed on setup)/.test(message)) return crash(file, message);
    const failed = failure.length + error.length > 0;
    const status = failed ? "failed" : skipped === undefined ? "passed" : "skipped";
    return { file, name: [classname, name].filter(Boolean), status, message: failed ? message : undefined };
  });
}

function parseXml(xml: string): unknown {
  try {
    return parser.parse(xml);
  } catch {
    return undefined;
  }
}

function casesIn(node: unknown): z.infer<typeof testCase>[] {
  const { data } = group.safeParse(node);
  return data ? [...data.testcase, ...[...data.testsuites, ...data.testsuite].flatMap(casesIn)] : [];
}
