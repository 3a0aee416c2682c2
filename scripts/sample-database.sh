#!/usr/bin/env bash
# Writes db/samples/<newest migration>.gz: a backup of a whole case, which every later migration must open.
set -eo pipefail
source "$(dirname "$0")/tools.sh"
cd "$root"

need_node
need_packages
need_sandbox
WRITE_SAMPLE=1 node_modules/.bin/vitest run lib/data/data.test.ts --testNamePattern "a whole case"
