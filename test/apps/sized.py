"""A GTK 3 window for the benchmark, with --widgets times as much of everything, all of it on screen but the table's rows."""
import gi
from fixture import AFTER_EVENTS, document, obey, options

gi.require_versions({'Gdk': '3.0', 'Gtk': '3.0'})
from gi.repository import GLib  # noqa: E402

GLib.set_prgname('sized')
from gi.repository import Gtk  # noqa: E402

scale = options.widgets
status = Gtk.Label(label='Target')


def flow(widgets, columns):
    grid = Gtk.Grid(column_spacing=2, row_spacing=2)
    for at, widget in enumerate(widgets):
        grid.attach(widget, at % columns, at // columns, 1, 1)
    return grid


def reporting(widget, signal):
    widget.connect(signal, lambda _: status.set_text(f'Target {GLib.get_monotonic_time()}'))
    return widget


bar, menu, top = Gtk.MenuBar(), Gtk.Menu(), Gtk.MenuItem(label='Places')
for number in range(1, 3 * scale + 1):
    menu.append(reporting(Gtk.MenuItem(label=f'Place {number}'), 'activate'))
top.set_submenu(menu)
bar.append(top)

buttons = [reporting(Gtk.Button(label=f'Seat {number}'), 'clicked') for number in range(1, 25 * scale + 1)]
fields = [widget for number in range(1, 2 * scale + 1) for widget in (Gtk.Label(label=f'Guest {number}:'), Gtk.Entry())]

store = Gtk.ListStore(str, str, str)
for number in range(1, 100 * scale + 1):
    store.append([f'Order {number}', str(number * 3), 'paid' if number % 3 else 'open'])
table = Gtk.TreeView(model=store)
for index, title in enumerate(('Order', 'Sum', 'State')):
    table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))

editor = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
editor.get_accessible().set_name('Notes')
editor.get_buffer().set_text(document(20 * scale))

box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=2)
panes = [Gtk.ScrolledWindow(child=child, min_content_height=120) for child in (table, editor)]
for widget in (bar, status, flow(buttons, 19), flow(fields, 14), *panes):
    box.add(widget)
Gtk.Window(title='Sized', child=box).show_all()


def more_windows():
    for number in range(1, 2 * scale):
        Gtk.Window(title=f'Extra {number}').show_all()


GLib.io_add_watch(0, AFTER_EVENTS, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey({'windows': more_windows}))
Gtk.main()
