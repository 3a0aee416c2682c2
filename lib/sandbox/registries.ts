/** The registries that this machine's package managers use. An install sees each address with its path. */
import { readFile } from "node:fs/promises";
import { getCACertificates } from "node:tls";
import { z } from "zod";
import { exec } from "./files.ts";
import type { RegistryKind } from "./sandbox.ts";

export type Registries = {
  /** Every address that an install may need. */
  urls: string[];
  /** Points the package managers at them. */
  env: Record<string, string>;
  certificates: string;
};

/** Asked from `/`, so that the settings of the project that Docket was started in do not count. */
async function ask(program: string, ...args: string[]): Promise<string> {
  const answer = await exec(program, args, { cwd: "/", timeout: 30_000 }).catch(() => undefined);
  return answer?.stdout.trim() ?? "";
}

function withoutCredentials(address: unknown): string | undefined {
  const url = typeof address === "string" ? URL.parse(address) : null;
  return url?.protocol.startsWith("http") ? url.origin + url.pathname : undefined;
}

/** npm will not print a registry whose address holds a password, so that one is read from its sources. */
async function protectedRegistry(npmrcFiles: unknown[]): Promise<string | undefined> {
  const texts = await Promise.all(npmrcFiles.map((file) => readFile(`${file}`, "utf8").catch(() => "")));
  const inFile = /^\s*registry\s*=\s*["']?([^"'\s]+)/m.exec(texts.join("\n"))?.[1];
  return process.env.npm_config_registry ?? process.env.NPM_CONFIG_REGISTRY ?? inFile;
}

async function npm() {
  const config = z
    .record(z.string(), z.unknown())
    .parse(JSON.parse((await ask("npm", "config", "list", "--json")) || "{}"));
  config.registry ??= await protectedRegistry([config.userconfig, config.globalconfig]);
  const env: Record<string, string> = {};
  for (const [key, value] of Object.entries(config)) {
    const url = /^(@[^:]+:)?registry$/.test(key) && withoutCredentials(value);
    if (url) env[`npm_config_${key}`] = url;
  }
  const authorities =
    typeof config.cafile === "string" ? await readFile(config.cafile, "utf8").catch(() => "") : "";
  return { env, urls: Object.values(env), authorities };
}

/** pip ignores an index without TLS unless it is told to trust it. */
const trusting = (index: string) =>
  index.startsWith("http:") ? { PIP_TRUSTED_HOST: new URL(index).host } : {};

/** pip has no command that prints its built-in index, nor the host that serves that index's files. */
export const pipDefaults = ["https://pypi.org", "https://files.pythonhosted.org"];

async function pip() {
  const configured = process.env.PIP_INDEX_URL ?? (await ask("pip3", "config", "get", "global.index-url"));
  const index = withoutCredentials(configured);
  if (index) return { env: { PIP_INDEX_URL: index, ...trusting(index) }, urls: [index] };
  return { env: {}, urls: pipDefaults };
}

async function go() {
  const urls = (await ask("go", "env", "GOPROXY"))
    .split(/[,|]/)
    .flatMap((url) => withoutCredentials(url) ?? []);
  return { env: urls.length > 0 ? { GOPROXY: urls.join(",") } : {}, urls };
}

const readers = { npm, pip, go };

export async function configuredRegistries(kinds: RegistryKind[]): Promise<Registries> {
  const found = await Promise.all(kinds.map((kind) => readers[kind]()));
  const authorities = found.flatMap((one) => ("authorities" in one ? [one.authorities] : []));
  return {
    urls: found.flatMap((one) => one.urls),
    env: Object.assign({}, ...found.map((one) => one.env)),
    certificates: [...new Set([...getCACertificates(), ...getCACertificates("system"), ...authorities])].join(
      "\n",
    ),
  };
}
