/** Every value inside an object, by its dotted path. A list of words or numbers is one value. */
export function leavesOf(value: unknown, path: string[] = []): [name: string, value: string][] {
  if (value === undefined) return [];
  const isBranch = (each: unknown) => typeof each === "object" && each !== null;
  if (!isBranch(value)) return [[path.join("."), String(value)]];
  if (Array.isArray(value) && !value.some(isBranch)) return [[path.join("."), JSON.stringify(value)]];
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, [...path, name]));
}
