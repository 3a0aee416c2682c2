/** Enterprise Server has its API under /api/v3; github.com and ghe.com have it on a host named `api`. */
export function githubSite(apiUrl: string): string {
  const { origin, pathname } = new URL(apiUrl);
  return pathname === "/" ? origin.replace("://api.", "://") : apiUrl.replace(/\/api\/v3$/, "");
}
