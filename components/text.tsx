/** Text from outside. It is never parsed as markup, and nothing in it is hidden from the reader. */
import { visible } from "#lib/screen/visible.ts";

export { visible };

// A block ends at the next fence of any kind, or each unclosed one would be a search to the end of the text.
const codeSpan = /(^```\w{0,12}\n(?:(?!\n```).)*\n```$|`[^`\n]+`)/ms;

/** Sets Markdown's code in a fixed width. Links, images and HTML comments stay as they were typed. */
export function Words({ children }: { children: string }) {
  return [...visible(children).split(codeSpan).entries()].map(([place, part]) => {
    if (place % 2 === 0) return part;
    return part.startsWith("```") ? (
      <code key={place} className="inline-block w-full rounded-md border bg-wash px-2.5 py-1.5 text-xs">
        {part.slice(part.indexOf("\n") + 1, -4)}
      </code>
    ) : (
      <code key={place} className="rounded bg-ink/6 px-1 py-px text-xs">
        {part.slice(1, -1)}
      </code>
    );
  });
}

export function Prose({ children }: { children: string }) {
  return (
    <p className="wrap-anywhere whitespace-pre-wrap text-ink">
      <Words>{children}</Words>
    </p>
  );
}

/** `isWhole` is for text that someone approves, of which no part may be scrolled out of sight. */
export function Output({ children, isWhole }: { children: string; isWhole?: boolean }) {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      className={`wrap-anywhere overflow-y-auto whitespace-pre-wrap rounded-md border bg-wash px-2.5 py-1.5 text-ink text-xs leading-5 ${isWhole ? "" : "max-h-56"}`}
    >
      {visible(children)}
    </pre>
  );
}

export function Untrusted({ children }: { children: string }) {
  return (
    <blockquote className="border-warn/50 border-l-2 pl-3">
      <p className="text-warn text-xs">Untrusted text</p>
      <Prose>{children}</Prose>
    </blockquote>
  );
}
