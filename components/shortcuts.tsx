"use client";

import { Fragment, useEffect, useRef } from "react";
import { places } from "./console-navigation.tsx";

const keys = [
  ["j k", "Next and previous case"],
  ["o", "Open the case"],
  ["e", "Show or fold its details"],
  ["a", "Approve or retry it"],
  ["Shift+C", "Cancel it, after a question"],
  ["x", "Select a new report"],
  ["Shift+X", "Select all new reports"],
  ["Shift+A", "Approve the selected reports"],
  ["m", "Write to the author"],
  ["/", "Search"],
  ...places.map(({ key, words }) => [`g ${key}`, `Go to ${words}`]),
] as const;

const allRows = () => [...document.querySelectorAll<HTMLElement>("main [data-row]")];

/** A key presses the control that names it in `aria-keyshortcuts`: the one in the focused row, or else the page's. */
export function Shortcuts() {
  const help = useRef<HTMLDialogElement>(null);

  useEffect(() => {
    let previousKey = "";
    let current: { row: HTMLElement; place: number } | undefined;

    function focusRow(place: number) {
      const rows = allRows();
      const at = Math.max(0, Math.min(place, rows.length - 1));
      const row = rows[at];
      current = row && { row, place: at };
      row?.focus();
    }

    function onKey(event: KeyboardEvent) {
      const target = event.target as HTMLElement;
      if (event.metaKey || event.ctrlKey || event.altKey || help.current?.open) return;
      if (target.matches("textarea, select, input:not([type=checkbox])")) {
        if (event.key === "Escape") target.blur();
        return;
      }
      // Caps Lock must not turn a key into its Shift twin.
      const isLetter = /^[a-z]$/i.test(event.key);
      const key = isLetter && event.shiftKey ? `Shift+${event.key.toUpperCase()}` : event.key.toLowerCase();
      const isGoing = previousKey === "g";
      previousKey = key;
      const row = target.closest<HTMLElement>("[data-row]");
      const destination = places.find((place) => place.key === key);

      if (isGoing) return destination && location.assign(destination.href);
      if (key === "?") return help.current?.showModal();
      if (key === "j" || key === "k")
        return focusRow(row ? allRows().indexOf(row) + (key === "j" ? 1 : -1) : 0);
      // A key that is held down must not go on to act on the next case.
      if (!event.repeat && press(key === "enter" && target === row ? "o" : key, row)) event.preventDefault();
    }

    // A case that was decided leaves the list, and the one that takes its place gets the focus.
    const observer = new MutationObserver(() => {
      if (current && !current.row.isConnected && document.activeElement === document.body)
        focusRow(current.place);
    });
    observer.observe(document.body, { childList: true, subtree: true });
    document.addEventListener("keydown", onKey);
    return () => {
      observer.disconnect();
      document.removeEventListener("keydown", onKey);
    };
  }, []);

  return (
    <>
      <button
        type="button"
        className="text-left hover:text-ink max-lg:hidden"
        onClick={() => help.current?.showModal()}
      >
        Shortcuts <kbd>?</kbd>
      </button>
      <dialog
        ref={help}
        closedby="any"
        aria-labelledby="shortcuts"
        className="m-auto w-88 rounded-lg border bg-page p-4 text-ink text-sm shadow-lg backdrop:bg-ink/20"
      >
        <div className="mb-3 flex items-center justify-between">
          <h2 id="shortcuts" className="font-semibold">
            Keyboard shortcuts
          </h2>
          <button type="button" className="link" onClick={() => help.current?.close()}>
            Close
          </button>
        </div>
        <dl className="grid grid-cols-[1fr_auto] gap-y-1.5">
          {keys.map(([combination, words]) => (
            <Fragment key={combination}>
              <dt>{words}</dt>
              <dd className="flex justify-end gap-1">
                {combination.split(" ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dd>
            </Fragment>
          ))}
        </dl>
      </dialog>
    </>
  );
}

function press(key: string, row: HTMLElement | null): boolean {
  const named = `[aria-keyshortcuts="${CSS.escape(key)}"]`;
  const control =
    row?.querySelector<HTMLElement>(named) ??
    document.querySelector<HTMLElement>(`${named}:not([data-row] *)`);
  if (!control) return false;
  if (control.matches("textarea, [type=search]")) control.focus();
  else if (key !== "Shift+C" || confirm("Cancel this case?")) control.click();
  return true;
}
