/**
 * `.github/docket.yml` as editors see it. Docket reads every value as text, while an editor's YAML has
 * booleans, numbers and nulls. So each type is widened to all that Docket accepts.
 */
import { z } from "zod";
import { settingsFile } from "#lib/config/settings-shape.ts";

type Schema = z.core.JSONSchema.BaseSchema;

const flagWords = ["true", "false", "yes", "no", "on", "off", "y", "n", "1", "0", "enabled", "disabled"];
const inAnyCase = (word: string) => word.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

const flag = {
  anyOf: [
    { type: "boolean" },
    { enum: [0, 1] },
    { type: "string", pattern: `^(${flagWords.map(inAnyCase).join("|")})$` },
  ],
};

export function settingsJsonSchema(): Schema {
  const schema = z.toJSONSchema(settingsFile, { io: "input", target: "draft-7", override: widen });
  // A file that holds only comments is null.
  return { ...allow(schema, "null"), title: "Docket's settings for a repository" };
}

function widen({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodType; jsonSchema: Schema }): void {
  if (zodSchema instanceof z.ZodCodec && zodSchema.out instanceof z.ZodBoolean) {
    Object.assign(jsonSchema, { type: undefined, ...flag });
  } else if (zodSchema instanceof z.ZodString && !jsonSchema.pattern) {
    Object.assign(jsonSchema, allow(jsonSchema, "number", "boolean"));
  } else if (zodSchema instanceof z.ZodNumber) {
    Object.assign(jsonSchema, allow(jsonSchema, "string"), { pattern: "^\\d+(\\.\\d+)?$" });
  } else if (zodSchema instanceof z.ZodRecord && typeof jsonSchema.additionalProperties === "object") {
    jsonSchema.additionalProperties = allow(jsonSchema.additionalProperties, "null");
    if (typeof jsonSchema.propertyNames === "object") jsonSchema.propertyNames.type = "string";
  } else if (zodSchema instanceof z.ZodObject) {
    const { properties = {}, required = [] } = jsonSchema;
    for (const [key, value] of Object.entries(properties)) {
      // A key with nothing after it is unset.
      if (typeof value === "object" && !required.includes(key)) properties[key] = allow(value, "null");
    }
  }
}

function allow(schema: Schema, ...types: ("null" | "number" | "boolean" | "string")[]): Schema {
  if (schema.anyOf) return { ...schema, anyOf: [...schema.anyOf, ...types.map((type) => ({ type }))] };
  const type = [...new Set([schema.type ?? [], types].flat())];
  return Object.assign({}, schema, { type }, schema.enum && { enum: [...schema.enum, null] });
}
