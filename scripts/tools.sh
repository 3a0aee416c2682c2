# Sourced by the npm scripts. Each `need_*` function installs one thing if it is missing, or stops
# with the command that installs it. All messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export NEXT_TELEMETRY_DISABLED=1

say() { echo "$*" >&2; }

stop() {
  say "$1 Run this, then try again:"
  say "  $2"
  exit 2
}

node_is_current() { [ "$(node -p 'parseInt(process.versions.node)' 2>/dev/null || echo 0)" -ge 24 ]; }

need_node() {
  node_is_current && return
  export PATH="$root/.tools/node/bin:$PATH"
  node_is_current && return
  command -v micromamba >/dev/null || stop "Docket needs Node 24 or later." "nvm install 24"
  say "Installing Node 24 into .tools/node"
  micromamba create --quiet --yes --prefix "$root/.tools/node" --channel conda-forge nodejs=24 >&2
  hash -r
}

need_packages() {
  [ "$root/node_modules/.package-lock.json" -nt "$root/package-lock.json" ] && return
  say "Installing npm packages"
  (cd "$root" && npm ci --include=dev --no-audit --no-fund --loglevel=error >&2)
}

# Takes pairs of a program, or a path pattern, and the Debian package that provides it.
need_programs() {
  local missing=()
  while [ $# -gt 0 ]; do
    command -v "$1" >/dev/null || compgen -G "$1" >/dev/null || missing+=("$2")
    shift 2
  done
  [ ${#missing[@]} -eq 0 ] && return

  local as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(sudo --non-interactive)
  command -v apt-get >/dev/null ||
    stop "Docket needs what Debian calls ${missing[*]}. Your system's names may differ." \
      "$(command -v pacman >/dev/null && echo sudo pacman -S || echo sudo dnf install) ${missing[*]}"
  "${as_root[@]}" true 2>/dev/null || stop "Docket needs ${missing[*]}." "sudo apt-get install ${missing[*]}"
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

need_sandbox() {
  need_programs git git
  if [ "$(uname)" = Linux ]; then
    need_programs bwrap bubblewrap socat socat prlimit util-linux
  else
    say "The local sandbox needs Linux, so nothing can be reproduced, proven or bisected on this machine."
  fi
}

# Whether a build's stamp file is newer than all of the given sources.
is_fresh() {
  local stamp=$1
  shift
  [ -f "$root/$stamp" ] && [ -z "$(cd "$root" && find "$@" package-lock.json -newer "$stamp" -print -quit)" ]
}

need_web_build() {
  is_fresh .next/BUILD_ID app components db inngest lib instrumentation.ts next.config.ts proxy.ts postcss.config.mjs && return
  say "Building the web app"
  (cd "$root" && node_modules/.bin/next build >&2)
}

need_cli_build() {
  is_fresh dist/docket.js app/docket.ts app/api/cases next.config.ts cli db demo inngest lib || (cd "$root" && node scripts/build-cli.ts >&2)
}
