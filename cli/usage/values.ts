/** Parsers for the values of options. */
import { InvalidArgumentError } from "commander";

export function addVariable(setting: string, env: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(setting) ?? [];
  if (!name) throw new InvalidArgumentError("Write it as NAME=value.");
  return { ...env, [name]: value };
}

export function seconds(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 86_400))
    throw new InvalidArgumentError("Give seconds, up to a day.");
  return Number(text);
}

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("Give a port, up to 65535.");
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^#?[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text.replace("#", ""));
}

export function usd(text: string): number {
  const amount = Number(text.replace(/^\$/, ""));
  if (!(amount > 0 && amount <= 100_000)) throw new InvalidArgumentError("Give dollars, such as 2.50.");
  return amount;
}
