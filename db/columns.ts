import { sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { bigint, customType, timestamp } from "drizzle-orm/pg-core";

export const bytes = customType<{ data: Buffer; driverData: Uint8Array }>({
  dataType: () => "bytea",
  fromDriver: (value) => Buffer.from(value),
});

/** Text from outside. Postgres refuses NUL in `text`, so anything that must stay exact is `json` or bytes. */
export const looseText = customType<{ data: string }>({
  dataType: () => "text",
  toDriver: (value) => value.replaceAll("\0", "\uFFFD"),
});

export const instant = () => timestamp({ withTimezone: true });

export const big = () => bigint({ mode: "number" });
export const id = () => big().primaryKey().generatedAlwaysAsIdentity();
export const now = () => instant().notNull().defaultNow();

/** In an upsert, the value that was offered for the column with this key. */
export const excluded = (key: string) => sql`excluded.${sql.identifier(toSnakeCase(key))}`;
