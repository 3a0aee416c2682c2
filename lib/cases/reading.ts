/** What GitHub said about one head of a pull request, at one moment. */

export type Check = {
  name: string;
  /** `missing` is required, and has not reported. */
  state: "missing" | "pending" | "passed" | "failed";
  /** Names this result, so that a check which runs again is a new one. */
  id?: string;
};

export type Review = {
  by: string;
  role: "maintainer" | "reviewer";
  /** `failed` is the review bot saying that it could not review. */
  state: "approved" | "changes-requested" | "commented" | "dismissed" | "failed";
  commit: string | null;
};

export type Preview = { kind: "site" | "package"; url: string };

export type Reading = {
  head: string;
  isDraft: boolean;
  /** Null while GitHub works it out. */
  mergeable: boolean | null;
  required: Check[];
  /** The checks that are not required: how many are in each state, and the first few by name. */
  others: { passed: number; failed: number; pending: number; shown: Check[] };
  /** Each person's standing review. */
  reviews: Review[];
  /** The configured review bot. */
  reviewer: string | null;
  previews: Preview[];
  /** Which deadlines had passed. */
  overdue: { checks: boolean; review: boolean; merge: boolean };
};
