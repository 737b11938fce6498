#!/bin/sh
# Waits until the work behind a zenity progress dialog is done. The dialog stays open, and its OK button becomes enabled.
cwu wait OK --enabled --app zenity --timeout 600
