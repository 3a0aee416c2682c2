import type { ReactNode } from "react";
import { Wide } from "./panel.tsx";

type Column<Row> = {
  name: string;
  cell(row: Row): ReactNode;
  className?: string;
  isUnnamed?: boolean;
};

type Props<Row> = { rows: Row[]; columns: Column<Row>[]; whenEmpty?: string; isText?: boolean };

/** Figures are set to the right, unless the table `isText`. */
export function Table<Row>({ rows, columns, whenEmpty, isText }: Props<Row>) {
  if (rows.length === 0) return <p className="text-quiet">{whenEmpty}</p>;
  return (
    <Wide>
      <table className={isText ? "figures compact text-left" : "figures"}>
        <thead>
          <tr>
            {columns.map(({ name, className, isUnnamed }) => (
              <th key={name} scope="col" className={className}>
                <span className={isUnnamed ? "sr-only" : undefined}>{name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([place, row]) => (
            <tr key={place}>
              {columns.map(({ name, cell, className }) => (
                <td key={name} className={className}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Wide>
  );
}
