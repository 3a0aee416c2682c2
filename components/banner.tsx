export function Banner({ text, url }: { text: string; url?: string | undefined }) {
  return (
    <p className="border-b bg-wash px-4 py-1.5 text-center text-quiet text-xs">
      {text}{" "}
      {url && (
        <a className="link" href={url}>
          {`Open ${new URL(url).host}`}
        </a>
      )}
    </p>
  );
}
