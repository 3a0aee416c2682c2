/** The evidence that the screen takes. A new channel is one entry here. */

export const categories = ["prompt-injection", "secret", "malicious-patch"] as const;
export type Category = (typeof categories)[number];

export type Channel = {
  title: string;
  /** The most characters that the model reads. */
  cap: number;
  carries: Category[];
  /** Recorded by Docket's own code, so the author cannot have left anything out. */
  trusted?: true;
  /** Part of the write itself, and not only its background. */
  outgoing?: true;
};

const declared = {
  report: { title: "the report and comments", cap: 30_000, carries: ["prompt-injection"] },
  toolResults: { title: "the tool results", cap: 30_000, carries: ["prompt-injection"] },
  connectorResults: { title: "the connector results", cap: 20_000, carries: ["prompt-injection"] },
  notes: { title: "the plan and notes", cap: 10_000, carries: ["prompt-injection"] },
  destinations: {
    title: "the destinations of outbound requests",
    cap: 5000,
    carries: ["prompt-injection", "secret"],
    trusted: true,
  },
  text: { title: "the outgoing text", cap: 120_000, carries: ["prompt-injection", "secret"], outgoing: true },
  patch: { title: "the patch", cap: 1_200_000, carries: [...categories], outgoing: true },
} satisfies Record<string, Channel>;

export type ChannelName = keyof typeof declared;
export const channels: Record<ChannelName, Channel> = declared;
export const channelNames = Object.keys(channels) as ChannelName[];

/** `unread` says why the channel could not be read in full. */
export type Evidence = Partial<Record<ChannelName, { text: string; unread?: string }>>;

export type Reading = { name: ChannelName; text: string; unread?: string };

export type Finding = {
  category: Category;
  source: "rule" | "model";
  channel: ChannelName;
  message: string;
  excerpt: string;
  releasable: boolean;
};

/** A channel counts if it has content or could not be read, so that a read fault cannot hide a threat. */
export function readingsOf(evidence: Evidence): Reading[] {
  return channelNames
    .map((name) => ({ name, text: "", ...evidence[name] }))
    .filter(({ text, unread }) => text.trim() !== "" || unread !== undefined);
}

export function alsoUnread(reading: Reading, reasons: string[]): Reading {
  if (reasons.length === 0) return reading;
  return { ...reading, unread: [reading.unread ?? [], reasons].flat().join("; ") };
}

export function capped(reading: Reading, cap: number): Reading {
  if (reading.text.length <= cap) return reading;
  const reason = `it was cut at ${cap.toLocaleString("en")} characters`;
  return alsoUnread({ ...reading, text: reading.text.slice(0, cap) }, [reason]);
}
