#!/usr/bin/env bash
# Builds what the package holds. npm runs this for `npm pack`, and for an install from a git URL.
set -eo pipefail
source "$(dirname "$0")/tools.sh"
cd "$root"

# It also runs after each install in a checkout, where the npm scripts build only what they need.
if [ "${INIT_CWD:-.}" -ef "$root" ] && [[ ${npm_command:-pack} != @(pack|publish|run|run-script) ]]; then exit; fi

need_node
need_packages
need_cli_build
need_web_build
node scripts/unlink-externals.ts
