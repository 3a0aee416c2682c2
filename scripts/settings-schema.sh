#!/usr/bin/env bash
# Writes the published JSON Schema again, after a change to lib/config/settings-shape.ts.
set -eo pipefail
source "$(dirname "$0")/tools.sh"
cd "$root"

need_node
need_packages
node cli/main.ts settings --schema >public/docket.schema.json
node_modules/.bin/biome format --write public/docket.schema.json
