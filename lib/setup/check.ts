import { messageOf } from "#lib/config/log.ts";
import { printable } from "#lib/config/printable.ts";

/** `info` is a part that is switched off, or a fact worth knowing. Only `fail` stops Docket's work. */
type Status = "ok" | "info" | "warn" | "fail";

/** The hint says what was seen and, unless all is well, what to do. */
export type Check = { name: string; status: Status; hint: string };

export type Finding = Omit<Check, "name">;

/** An error is a failure, and `advice` is what to do about it. */
export async function check(name: string, advice: string, look: () => Promise<Finding>): Promise<Check> {
  const { status, hint } = await look().catch(
    (error): Finding => ({ status: "fail", hint: `${sentence(messageOf(error))} ${advice}`.trim() }),
  );
  return { name, status, hint: printable(hint) };
}

const sentence = (text: string) => text.trim().replace(/\.?$/, ".");
