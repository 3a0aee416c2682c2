import type { ReactNode } from "react";

type Props = { title: string; isPage?: boolean; link?: { href: string; words: string }; children: ReactNode };

export function Empty({ title, isPage, link, children }: Props) {
  const Heading = isPage ? "h1" : "h2";
  return (
    <div className="flex flex-col items-center gap-2 rounded-lg border px-4 py-16 text-center">
      <Heading className="font-semibold text-base">{title}</Heading>
      <p className="max-w-md text-quiet">{children}</p>
      {link && (
        <a className="link" href={link.href}>
          {link.words}
        </a>
      )}
    </div>
  );
}
