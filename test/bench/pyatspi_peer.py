"""pyatspi doing cwu's job with as few calls as it can.

The job: role, name, states and text or value of each node, and the bounds of those on screen.

    pyatspi_peer.py APP live|cached [JOB]

With JOB (default, search or all) it walks once. Without, it walks once for each job named on
standard input. `search` is the default job by way of Collection. `cached` lets libatspi reuse
names, roles, states and children from earlier walks, which may be out of date.
"""
import json
import sys
import time

import pyatspi
from gi.repository import Atspi

R = Atspi.Role
SHOWING = Atspi.StateType.SHOWING
FIELDS = {R.TEXT, R.ENTRY, R.SPIN_BUTTON}
LABELS = {R.LABEL, R.TABLE_CELL}
HYPERTEXT = {R.PARAGRAPH, R.SECTION, R.FORM, R.STATIC, R.DOCUMENT_WEB}
NUMBERS = {R.SLIDER, R.PROGRESS_BAR, R.LEVEL_BAR}

app = next(a for a in pyatspi.Registry.getDesktop(0) if a.name == sys.argv[1])
if sys.argv[2] == 'cached':
    app.set_cache_mask(Atspi.Cache.DEFAULT)
toolkit = app.get_toolkit_name()
gtk4 = toolkit == 'GTK' and app.get_toolkit_version().startswith('4')
END = 2**31 - 1 if gtk4 else -1


def extents(node):
    if 'Component' not in node.get_interfaces():
        return None
    box = Atspi.Component.get_extents(node, Atspi.CoordType.SCREEN)
    return box.x, box.y, box.width, box.height


def describe(node, states, box):
    role, name, text = node.get_role(), node.get_name(), None
    if role in FIELDS or (not name and role in LABELS) or (toolkit == 'Gecko' and role in HYPERTEXT):
        if 'Text' in node.get_interfaces():
            text = Atspi.Text.get_text(node, 0, END)
    elif role in NUMBERS:
        text = Atspi.Value.get_current_value(node)
    return [int(role), name, states.states, text, box]


def cells_in_view(table, box, out):
    def corner(x, y):
        cell = Atspi.Component.get_accessible_at_point(table, x, y, Atspi.CoordType.SCREEN)
        index = cell.get_index_in_parent()
        return Atspi.Table.get_row_at_index(table, index), Atspi.Table.get_column_at_index(table, index)

    x, y, width, height = box
    (top, left), (bottom, right) = corner(x + 2, y + 2), corner(x + width - 2, y + height - 2)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            cell = Atspi.Table.get_accessible_at(table, row, column)
            text = Atspi.Text.get_text(cell, 0, -1)
            if text:
                out.append([row, column, text, extents(cell)])


def walk(node, everything, out, shown=True):
    states = node.get_state_set()
    shown = shown and (gtk4 or states.contains(SHOWING))
    box = extents(node) if shown else None
    if gtk4 and box and box[2] * box[3] == 0:
        shown = False
    if not shown and not everything:
        return
    out.append(describe(node, states, box))
    count = node.get_child_count()
    if count > 100_000:
        cells_in_view(node, box, out)
        return
    for index in range(count):
        child = node.get_child_at_index(index)
        if child:
            walk(child, everything, out, shown)


def search(window, out):
    every = Atspi.CollectionMatchType.ALL
    rule = Atspi.MatchRule.new(Atspi.StateSet.new([SHOWING]), every, {}, every, [], every, [], every, False)
    for node in Atspi.Collection.get_matches(window, rule, Atspi.CollectionSortOrder.CANONICAL, 0, True):
        out.append(describe(node, node.get_state_set(), extents(node)) + [node.get_parent() is None])


def run(job):
    started, out = time.perf_counter(), []
    for window in app:
        if job == 'search':
            search(window, out)
        else:
            walk(window, job == 'all', out)
    print(json.dumps({'ms': (time.perf_counter() - started) * 1000, 'nodes': len(out)}), flush=True)


for line in sys.argv[3:] or sys.stdin:
    run(line.strip())
