#!/bin/sh
# Starts a text editor on a private headless desktop, reads it, types, clicks and saves a screenshot.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cwu() { node "$here/../bin/cwu.js" "$@"; }

if [ "${1:-}" != inside ]; then
  cwu desktop -- sh "$here/demo.sh" inside
  exit
fi

show() {
  printf '\n$ cwu %s\n' "$*"
  cwu "$@"
}

printf 'Buy milk\nCall the bank about error 402\n' >"$HOME/todo.txt"
mousepad "$HOME/todo.txt" >/dev/null 2>&1 &

show wait milk --app mousepad
show list
show read
show find error
show type 'Answer Zoë about the café' --clear
show click Search
show key escape
show shot --app mousepad --annotate cwu-demo.png
