#!/usr/bin/env bash
# Installs the last commit into empty folders, from a tarball and from a git URL, and uses it as a user would.
# It builds twice and takes minutes, so it is not part of `npm test`. Give `tarball` or `git` to try only one.
set -eo pipefail
source "$(dirname "$0")/tools.sh"
need_node
need_sandbox
need_programs curl curl

scratch=$(mktemp -d)
server=
trap 'stop_server; chmod -R u+rwX "$scratch"; rm -rf "$scratch"' EXIT
git clone --quiet "$root" "$scratch/source"

stop_server() {
  [ -z "$server" ] || { kill "$server" && wait "$server"; } || true
  server=
}

fail() {
  cat log >&2
  say "FAILED: $1"
  exit 1
}

# Runs the rest of its arguments until they succeed, for at most ten minutes.
await() {
  local what=$1 end=$((SECONDS + 600))
  shift
  until "$@"; do
    kill -0 "$server" && [ "$SECONDS" -lt "$end" ] || fail "$what"
    sleep 1
  done
  say "ok: $what"
}

serves() { [[ $(curl --silent --fail "$1") == *"$2"* ]]; }

serve() {
  "$docket" "$@" --port 0 >log 2>&1 &
  server=$!
  await "docket $1 starts" grep --quiet "is running at" log
  url=$(sed -n 's/.*is running at //p' log)
}

check_prove() {
  git init --quiet project
  commit() { git -C project add . && git -C project -c user.name=Docket -c user.email=docket@example.com commit --quiet -m "$1"; }
  add_test() { echo "require('node:test')('$1', () => require('node:assert').equal(require('./abs.js').abs($2), 1));" >"project/$1.test.js"; }
  echo '{ "scripts": { "test": "node --test" } }' >project/package.json
  echo 'exports.abs = (n) => n;' >project/abs.js
  add_test positive 1
  commit "Add abs"
  echo 'exports.abs = Math.abs;' >project/abs.js
  add_test negative -1
  commit "Negate negative numbers"
  "$docket" prove --repo project --base HEAD~1 --head HEAD --expect proven >log 2>&1 || fail "docket prove"
  say "ok: docket prove"
}

check_start() {
  serve start --host 127.0.0.1
  await "the set-up page" serves "$(grep --only-matching 'http.*/setup?key=.*' log)" "Set-up key"
  await "its style sheet" serves "$url$(curl --silent "$url/setup" | grep --only-matching '/_next/static/[^"]*\.css' | sed -n 1p)" "color-scheme"
  await "the settings schema" serves "$url/docket.schema.json" dryRun
  await "a backup through the server" "$docket" backup backup.gz
  stop_server
}

check_demo() {
  serve demo
  await "the demo proves a fix" serves "$url/api/cases" '"verdict":"proven"'
  await "the board shows it" serves "$url/" "Proven"
  stop_server
}

for way in ${1:-tarball git}; do
  say "Installing from: $way"
  from=git+file://$scratch/source
  [ "$way" = git ] || from=$scratch/$(cd "$scratch/source" && npm pack --silent --pack-destination "$scratch")
  [ "$way" = git ] || du -h "$from" >&2
  mkdir "$scratch/$way"
  cd "$scratch/$way"
  npm install --prefix . --no-audit --no-fund --loglevel=error "$from" >&2
  docket=$PWD/node_modules/.bin/docket
  export DOCKET_DATA_DIR=$PWD/data
  check_prove
  check_start
  check_demo
done
