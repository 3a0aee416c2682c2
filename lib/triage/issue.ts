export type Report = { title: string; body: string };

/** `createdAt` is in UTC, so that it sorts as text. */
export type Dated = { number: number; createdAt?: string | undefined };

export type Issue = Report & Dated;

export type LabelledIssue = Issue & { labels: string[] };

/** A transferred issue is older than its number says, so the time comes first. */
export function oldestFirst(one: Dated, other: Dated): number {
  if (!one.createdAt || !other.createdAt || one.createdAt === other.createdAt)
    return one.number - other.number;
  return one.createdAt < other.createdAt ? -1 : 1;
}
