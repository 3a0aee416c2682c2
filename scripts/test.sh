#!/usr/bin/env bash
# Lint, type check, unit, integration and browser tests, installing what they need first.
set -eo pipefail
source "$(dirname "$0")/tools.sh"
cd "$root"

need_node
need_packages
need_sandbox
need_programs chromium chromium ip iproute2
need_programs go golang-go '/usr/lib/python3*/*-packages/pytest' python3-pytest
command -v initdb >/dev/null || need_programs '/usr/lib/postgresql/*/bin/initdb' postgresql

export PATH="$root/node_modules/.bin:$PATH"
# Tests start many processes that load the same modules.
export NODE_COMPILE_CACHE="$root/node_modules/.cache/node"
biome ci --error-on-warnings --colors=off
tsc
knip --no-progress
need_cli_build
need_web_build
# The browser tests wait for much of their time, so they run beside the others.
browser_log=$(mktemp)
playwright test >"$browser_log" 2>&1 &
status=0
vitest run || status=1
wait $! || status=1
cat "$browser_log"
rm "$browser_log"
exit $status
