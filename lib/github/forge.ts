/** What a case reads from the place where its repository lives. */
import { settingsPath } from "#lib/config/settings.ts";
import { maxBytes } from "#lib/config/yaml-limits.ts";
import type { Installed } from "./app.ts";
import { type Connect, ifMissing } from "./client.ts";
import type { LabelChange } from "./label-changes.ts";

type Comment = { id: number; author: string; isBot: boolean; body: string; at: string };

export type Issue = {
  number: number;
  /** Where it is now, which after a transfer is not where it was asked for. */
  url: string;
  title: string;
  body: string;
  author: string;
  isOpen: boolean;
  isPull: boolean;
  isMerged: boolean;
  labels: string[];
  assignees?: string[];
  updatedAt: string;
};

type Description = Installed & {
  isPrivate: boolean;
  defaultBranch: string;
  cloneUrl: string;
  appSlug: string;
  settings: Buffer;
};

export type Forge = {
  describe(): Promise<Description>;
  /** The branch's commit, or undefined if there is no such branch. */
  head(branch: string): Promise<string | undefined>;
  labels(): Promise<{ name: string; description: string }[]>;
  issue(number: number): Promise<Issue | undefined>;
  comments(number: number): Promise<Comment[]>;
  labelChanges(number: number): Promise<LabelChange[]>;
  /** With `id`, the login must still belong to that account. `level` asks for another role than write. */
  canWrite(person: { login: string; id?: number }, level?: "triage" | "write" | "admin"): Promise<boolean>;
  /** For fetching the source. */
  authorization?: () => Promise<string>;
  connect: Connect;
};

export function githubForge(repository: Installed, connect: Connect): Forge {
  const code = connect({ contents: "read" });
  const talk = connect({ issues: "read", pull_requests: "read" });
  const { at } = code;

  return {
    connect,
    authorization: async () => `Basic ${btoa(`x-access-token:${await code.token()}`)}`,

    async describe() {
      const [{ data }, file] = await Promise.all([
        code.request("GET /repos/{owner}/{repo}", { ...at }),
        code
          .request("GET /repos/{owner}/{repo}/contents/{path}", { ...at, path: settingsPath })
          .catch(ifMissing),
      ]);
      return {
        id: repository.id,
        installationId: repository.installationId,
        owner: data.owner.login,
        name: data.name,
        isPrivate: data.private,
        defaultBranch: data.default_branch,
        cloneUrl: data.clone_url,
        appSlug: (await code.login()).replace(/\[bot\]$/, ""),
        settings: file ? contentOf(file.data) : Buffer.alloc(0),
      };
    },

    async head(branch) {
      const found = await code
        .request("GET /repos/{owner}/{repo}/branches/{branch}", { ...at, branch })
        .catch(ifMissing);
      return found?.data.commit.sha;
    },

    async labels() {
      const labels = await talk.paginate("GET /repos/{owner}/{repo}/labels", { ...at, per_page: 100 });
      return labels.map(({ name, description }) => ({ name, description: description ?? "" }));
    },

    async issue(number) {
      const found = await talk
        .request("GET /repos/{owner}/{repo}/issues/{issue_number}", { ...at, issue_number: number })
        .catch(ifMissing);
      if (!found) return;
      const { data } = found;
      return {
        number: data.number,
        url: data.html_url,
        title: data.title,
        body: data.body ?? "",
        author: data.user?.login ?? "ghost",
        isOpen: data.state === "open",
        isPull: data.pull_request !== undefined,
        isMerged: Boolean(data.pull_request?.merged_at),
        labels: data.labels.map((label) => (typeof label === "string" ? label : (label.name ?? ""))),
        assignees: data.assignees?.map(({ login }) => login),
        updatedAt: data.updated_at,
      };
    },

    async comments(number) {
      const comments = await talk.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", {
        ...at,
        issue_number: number,
        per_page: 100,
      });
      return comments.map(({ id, user, body, created_at }) => ({
        id: Number(id),
        author: user?.login ?? "ghost",
        isBot: user?.type === "Bot",
        body: body ?? "",
        at: created_at,
      }));
    },

    async labelChanges(number) {
      const events = await talk
        .paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/events", {
          ...at,
          issue_number: number,
          per_page: 100,
        })
        .catch(ifMissing);
      return (events ?? []).flatMap((each) => {
        const by = { by: each.actor?.login ?? "ghost", isBot: each.actor?.type === "Bot" };
        return "label" in each && each.label
          ? { name: each.label.name, isAdded: each.event === "labeled", ...by }
          : [];
      });
    },

    async canWrite({ login, id }, level = "write") {
      // `author_association` hides private members of an organization, so only this endpoint will do.
      const found = await code
        .request("GET /repos/{owner}/{repo}/collaborators/{username}/permission", { ...at, username: login })
        .catch(ifMissing);
      if (id !== undefined && Number(found?.data.user?.id) !== id) return false;
      const { permission, role_name: role } = found?.data ?? {};
      if (level === "admin") return permission === "admin";
      return permission === "admin" || permission === "write" || (level === "triage" && role === "triage");
    },
  };
}

function contentOf(file: object): Buffer {
  const isInline = "content" in file && "encoding" in file && file.encoding === "base64";
  if (isInline) return Buffer.from(String(file.content), "base64");
  // Anything else is a folder or is over 1 MB. It must fail as settings do, and not count as absent.
  const isLarge = "size" in file && Number(file.size) > maxBytes;
  return isLarge ? Buffer.alloc(maxBytes + 1, "#") : Buffer.from("not a file");
}
