#!/bin/sh
# Prints the name of each enabled button of an app. Usage: button-names.sh APP
cwu stream --app "$1" |
  jq --raw-output 'select(.role == "button" and .name != "" and (.states | index("disabled") | not)).name'
