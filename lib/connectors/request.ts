import { z } from "zod";
import type { Descriptor, Read, Write } from "./descriptor.ts";

const jsonObject = z.record(z.string(), z.json());
const paging = z.looseObject({ offset: z.int().min(0).optional() });

/** A maintainer has to read all of a write. */
const MAX_INPUT_BYTES = 100_000;

/** Plain JSON: what is stored, shown to a maintainer and sent. */
export type Request = { kind: "read" | "write"; operation: string; input: z.output<typeof jsonObject> };

interface Checked {
  request: Request;
  operation: Read | Write;
  /** What the operation receives: the request's input without the relay's own `offset`. */
  input: unknown;
  offset: number;
}

/** Holds a call against the descriptor. A string is the refusal. */
export function check({ title, operations }: Descriptor, name: string, given: unknown): Checked | string {
  const operation = Object.hasOwn(operations, name) ? operations[name] : undefined;
  if (!operation)
    return `${title} has no operation "${name}". Use one of: ${Object.keys(operations).join(", ")}.`;
  const refuse = (error: z.ZodError) => `${name} was refused:\n${z.prettifyError(error)}`;

  const json = jsonObject.safeParse(given ?? {});
  if (!json.success) return `The input of ${name} must be a JSON object.`;
  if (Buffer.byteLength(JSON.stringify(json.data)) > MAX_INPUT_BYTES)
    return `The input of ${name} is over ${MAX_INPUT_BYTES / 1000} KB. Shorten it.`;
  const paged = paging.safeParse(json.data);
  if (!paged.success) return refuse(paged.error);
  const { offset = 0, ...rest } = paged.data;
  const input = operation.kind === "read" ? rest : json.data;
  const { error } = operation.input.safeParse(input);
  if (error) return refuse(error);
  return { request: { kind: operation.kind, operation: name, input: json.data }, operation, input, offset };
}

/** Keywords that cost a model tokens and tell it nothing that a refusal would not. */
const NOISE = ["additionalProperties", "propertyNames", "minLength", "pattern"];

function compactSchema(input: z.ZodType): string {
  const schema = z.toJSONSchema(input, {
    override({ jsonSchema }) {
      for (const keyword of NOISE) delete jsonSchema[keyword];
    },
  });
  return JSON.stringify({ ...schema, $schema: undefined });
}

export function describe({ title, operations }: Descriptor): string {
  const lines = Object.entries(operations).map(
    ([name, { kind, about, input }]) => `- ${name} (${kind}): ${about} ${compactSchema(input)}`,
  );
  const rules = `A write waits for a maintainer. Every read also takes "offset", to go on where a result was cut.`;
  return [`${title}'s operations, each with the JSON Schema of its input. ${rules}`, ...lines].join("\n");
}
