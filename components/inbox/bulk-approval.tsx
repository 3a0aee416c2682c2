"use client";

import { useEffect, useState } from "react";

const boxes = () => [...document.querySelectorAll<HTMLInputElement>("input[form=approvals]")];

/** The rows' own checkboxes hold the selection, so it works without scripts too. */
export function BulkApproval() {
  const [selection, setSelection] = useState<{ chosen: number; all: number }>();

  function count() {
    const [chosen, all] = [boxes().filter(({ checked }) => checked).length, boxes().length];
    setSelection((last) => (last?.chosen === chosen && last.all === all ? last : { chosen, all }));
  }
  useEffect(() => {
    count();
    document.addEventListener("change", count);
    return () => document.removeEventListener("change", count);
  });

  return (
    <>
      {selection && (
        <label className="flex items-center gap-1.5 text-quiet">
          <input
            type="checkbox"
            aria-keyshortcuts="Shift+X"
            checked={selection.chosen > 0 && selection.chosen === selection.all}
            onChange={({ target }) => {
              for (const box of boxes()) box.checked = target.checked;
              count();
            }}
          />
          Select all
        </label>
      )}
      <button
        type="submit"
        aria-keyshortcuts="Shift+A"
        disabled={selection?.chosen === 0}
        className={selection?.chosen ? "button button-primary" : "button"}
      >
        {selection?.chosen ? `Approve ${selection.chosen} selected` : "Approve selected"}
      </button>
    </>
  );
}
