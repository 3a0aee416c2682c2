/** Where a backlog's forms post, where its issues are, and the page's address with some of its query changed. */
export type Place = { route: string; webUrl: string; addressOf(more: object): string };
