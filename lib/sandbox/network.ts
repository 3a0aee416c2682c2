/**
 * An install's way out. The sandbox still has only its own loopback; there, socat forwards one port
 * to the Unix socket of a proxy that runs outside, for this command alone.
 */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { needProgram } from "./machine.ts";
import { serveProxy } from "./proxy.ts";
import { configuredRegistries } from "./registries.ts";
import type { Command, Network } from "./sandbox.ts";

const port = 3128;
const inside = "/run/network";

const bridge = `
${inside}-bridge TCP-LISTEN:${port},bind=127.0.0.1,fork,nodelay,backlog=512 UNIX-CONNECT:${inside}/proxy.sock >/dev/null 2>&1 &
until (: <>/dev/tcp/127.0.0.1/${port}) 2>/dev/null; do kill -0 $! || exit; sleep 0.01; done
disown
trap '[ $? = 0 ] || cat ${inside}/log >&2 2>/dev/null' EXIT
`;

const proxyNames = [
  "http_proxy",
  "https_proxy",
  "HTTP_PROXY",
  "HTTPS_PROXY",
  "npm_config_proxy",
  "npm_config_https_proxy",
];
const certificateNames = [
  "NODE_EXTRA_CA_CERTS",
  "SSL_CERT_FILE",
  "GIT_SSL_CAINFO",
  "PIP_CERT",
  "CURL_CA_BUNDLE",
];
const setAll = (names: string[], value: string) => Object.fromEntries(names.map((name) => [name, value]));

function hostAndPort(address: string): string[] {
  const url = URL.parse(address.includes("://") ? address : `https://${address}`);
  return url ? [`${url.hostname}:${url.port || (url.protocol === "http:" ? 80 : 443)}`] : [];
}

/** Writes into `draft`, which will be at `folder` when the command runs. */
export async function openNetwork(network: Network, draft: string, folder: string) {
  const socat = needProgram("socat", "socat");
  const registries = await configuredRegistries(network.registries);
  // A repository names its own hosts, and must not point an install at the operator's network.
  const asked = network.hosts.flatMap(hostAndPort);
  const permitted = (process.env.DOCKET_PRIVATE_REGISTRIES?.match(/[^\s,]+/g) ?? []).flatMap(hostAndPort);
  const allowed = [
    ...registries.urls.flatMap(hostAndPort),
    ...asked.filter((host) => permitted.includes(host)),
  ];
  await mkdir(join(draft, "network"));
  await writeFile(join(draft, "network", "authorities.pem"), registries.certificates);
  return {
    // The path is relative because that of a socket may be only about 100 bytes long.
    proxyEnv: {
      NODE: process.execPath,
      PROXY: `(${serveProxy})("network", ${JSON.stringify(allowed)}, ${JSON.stringify(asked)})`,
    },
    mounts: [
      ...["--ro-bind", join(folder, "network"), inside, "--ro-bind", socat, `${inside}-bridge`],
      ...(network.downloads ? ["--bind", network.downloads, "/run/downloads"] : []),
    ],
    wrap: (command: Command): Command => ({
      ...command,
      script: bridge + command.script,
      env: {
        ...registries.env,
        ...setAll(proxyNames, `http://127.0.0.1:${port}`),
        ...setAll(certificateNames, `${inside}/authorities.pem`),
        XDG_CACHE_HOME: network.downloads ? "/run/downloads" : "/tmp/downloads",
        ...command.env,
      },
    }),
  };
}
