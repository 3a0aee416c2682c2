/**
 * A backup is gzipped JSON Lines: a header, then a line for each row. Values are in Postgres's own text
 * form, which every version of it reads back exactly. gzip's checksum shows a file that is cut or damaged.
 */
import { z } from "zod";

export const format = "docket-backup-1";

export const headerSchema = z.object({
  format: z.literal(format),
  /** The hashes of the migrations that the rows fit. */
  migrations: z.array(z.string()).min(1),
  /** The names of each table's columns, in the order of a row's values. */
  tables: z.record(z.string(), z.array(z.string())),
  sequences: z.record(z.string(), z.string()),
});

export const rowSchema = z.tuple([z.string(), z.array(z.string().nullable())]);

export type Header = z.output<typeof headerSchema>;

/** Rows by table. */
export type Counts = Record<string, number>;

/** Node's `readline` also ends a line at these two, which JSON leaves as they are. */
export const toLine = (value: Header | z.output<typeof rowSchema>) =>
  `${JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;
