/** A made-up, model-labelled issue tracker whose labels follow its own habits. */
const nouns = ["row", "cell", "tab", "menu", "chart", "formula", "header", "footer", "border", "range"];

const sorts = [
  { title: "The printer crashes on a wide _", labels: ["Type: Defect", "printing"] },
  { title: "Add a shortcut that hides a _", labels: ["Type: Wish"] },
  // It reads like a bug anywhere else.
  { title: "Install fails at the _ step", labels: ["Type: Support"] },
];

export const trackerLabels = [...sorts.flatMap(({ labels }) => labels), "bug"];

/** Opens and closes issues with no webhooks, as if before the App was there. The next delivery imports them. */
export async function seedTracker(github, repo, count = 60) {
  github.holdWebhooks();
  for (let at = 0; at < count; at++) {
    const { title, labels } = sorts[at % sorts.length];
    const body = `Seen with file${at} and sheet${at}.`;
    const issue = await repo.openIssue({
      by: "maintainer",
      title: title.replace("_", nouns[at % nouns.length]),
      body,
      labels,
    });
    await issue.close({ reason: "not_planned" });
  }
  await github.releaseWebhooks(() => []);
}

export async function openQuietly(github, repo, ...drafts) {
  github.holdWebhooks();
  const issues = [];
  for (const draft of drafts) issues.push(await repo.openIssue({ by: "reporter", ...draft }));
  await github.releaseWebhooks(() => []);
  return issues;
}
