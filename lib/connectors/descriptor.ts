import { z } from "zod";

/** What one call needs to reach a service. The signal ends all of that call's requests. */
export interface Access {
  token: string;
  url: string;
  signal: AbortSignal;
}

export interface Read<Input = unknown> {
  kind: "read";
  about: string;
  /** Strict, and holding every guard. A default or a transform would send what nobody was shown. */
  input: z.ZodType<Input>;
  run(access: Access, input: Input): Promise<unknown>;
}

export interface Write<Input = unknown> {
  kind: "write";
  about: string;
  input: z.ZodType<Input>;
  /** Writes at most once, and gives a receipt. */
  send(access: Access, input: Input, id: string): Promise<string>;
  /** The receipt of an earlier try, or undefined if none arrived. Throws where it cannot tell. */
  look(access: Access, input: Input, id: string, since: Date): Promise<string | undefined>;
}

export interface Descriptor {
  /** Names the service in settings, and in upper case in variables. */
  name: string;
  title: string;
  url: string;
  /** Where an operator gets a token. */
  hint: string;
  /** The name of the account that the token acts as. */
  probe(access: Access): Promise<string>;
  operations: Record<string, Read | Write>;
}

export function read<Shape extends z.ZodRawShape>(
  about: string,
  shape: Shape,
  run: Read<z.output<z.ZodObject<Shape, z.core.$strict>>>["run"],
): Read {
  return { kind: "read", about, input: z.strictObject(shape), run };
}

export function write<Input>(operation: Omit<Write<Input>, "kind">): Write {
  return { kind: "write", ...operation };
}

/** Whether a service's timestamp could be later than `since`, given how far its clock may lag. */
export const mayFollow = (time: string, since: Date, slackMs: number) =>
  !(Date.parse(time) < since.getTime() - slackMs);
