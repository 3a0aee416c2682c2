#!/usr/bin/env bash
# Runs the benchmarks, installing and building what they need first.
set -eo pipefail
source "$(dirname "$0")/tools.sh"
cd "$root"

need_node
need_packages
need_sandbox
need_programs chromium chromium
command -v initdb >/dev/null || need_programs '/usr/lib/postgresql/*/bin/initdb' postgresql
need_cli_build
need_web_build
exec node bench/all.ts "$@"
