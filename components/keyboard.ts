import { places } from "./console-navigation.tsx";

const allRows = () => [...document.querySelectorAll<HTMLElement>("main [data-row]")];

/**
 * A key presses the control that names it in `aria-keyshortcuts`: the one in the focused row, or else the page's.
 * Returns a function that stops listening.
 */
export function listenForKeys(help: HTMLDialogElement): () => void {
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
    if (event.metaKey || event.ctrlKey || event.altKey || help.open) return;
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
    if (key === "?") return help.showModal();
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
