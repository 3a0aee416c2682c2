"use client";

import { Fragment, useEffect, useRef } from "react";
import { places } from "./console-navigation.tsx";
import { listenForKeys } from "./keyboard.ts";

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

export function Shortcuts() {
  const help = useRef<HTMLDialogElement>(null);
  useEffect(() => (help.current ? listenForKeys(help.current) : undefined), []);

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
