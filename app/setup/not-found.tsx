import { Empty } from "#components/empty.tsx";

/** GitHub still sends people here after each new installation. */
export default function Closed() {
  return (
    <Empty title="Set-up is closed" isPage link={{ href: "/console", words: "Go to the console" }}>
      If you have just installed the App, there is nothing more to do.
    </Empty>
  );
}
