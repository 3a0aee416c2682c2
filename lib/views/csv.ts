type Cell = string | number;

/** The byte order mark tells a spreadsheet that the file is UTF-8. */
export function toCsv<Row>(rows: Row[], columns: Record<string, (row: Row) => Cell>): string {
  const cells = rows.map((row) => Object.values(columns).map((cell) => cell(row)));
  return `\uFEFF${[Object.keys(columns), ...cells].map((line) => `${line.map(quoted).join(",")}\r\n`).join("")}`;
}

/** A spreadsheet runs a cell that starts like a formula, and in some countries it starts a cell at a semicolon. */
function quoted(cell: Cell): string {
  if (typeof cell === "number") return String(cell);
  const inert = cell.replace(/(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "'");
  return /[",;\s]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
