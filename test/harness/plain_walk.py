"""Prints what a plain pyatspi walk finds in an app: each name and text, and whether it is on screen."""
import json
import sys

import pyatspi

CLIPPING = {'frame', 'scroll pane', 'viewport', 'document web'}
app = next(a for a in pyatspi.Registry.getDesktop(0) if a.name == sys.argv[1])
# GTK 4 marks only windows as showing.
marks_showing = not (app.toolkitName == 'GTK' and app.toolkitVersion.startswith('4'))
found = []


def overlap(a, b):
    x, y = max(a[0], b[0]), max(a[1], b[1])
    return x, y, min(a[0] + a[2], b[0] + b[2]) - x, min(a[1] + a[3], b[1] + b[3]) - y


def walk(node, clip):
    role, interfaces = node.getRoleName(), node.get_interfaces()
    box = tuple(node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)) if 'Component' in interfaces else (0, 0, 0, 0)
    seen = overlap(box, clip) if clip else box
    showing = node.getState().contains(pyatspi.STATE_SHOWING) or not marks_showing
    text = ''
    if 'Text' in interfaces and role != 'password text':
        text = node.queryText().getText(0, node.queryText().characterCount)
    count = node.childCount
    found.append({'role': role, 'name': node.name, 'text': text, 'leaf': count == 0,
                  'onScreen': showing and seen[2] > 0 and seen[3] > 0})
    if count < 100_000:
        for child in node:
            if child:
                walk(child, seen if role in CLIPPING else clip)


for window in app:
    walk(window, None)
json.dump(found, sys.stdout)
