#!/usr/bin/env bash
# Runs the `docket` command from a checkout, installing and building what it needs first.
set -eo pipefail
source "$(dirname "$0")/tools.sh"

need_node
need_packages
need_cli_build
case "$1" in demo | start | prove | bisect | run | eval) need_sandbox ;; esac
case "$1" in demo | start) need_web_build ;; esac

# npm runs scripts in the package's root; paths in the arguments are relative to where it was typed.
cd "${INIT_CWD:-.}"
exec node "$root/dist/docket.js" "$@"
