#!/bin/sh
# Prints each change of text in an app as it happens, until stopped. Usage: text-changes.sh APP
cwu watch --app "$1" --text-only --json |
  jq --unbuffered --raw-output 'select(.type == "changed") | "\(.before.value // .before.name | tojson) -> \(.node.value // .node.name | tojson)"'
