"""A window that draws its own text and records where it is clicked. With --title Mixed, it has a tree that misleads."""
import gi
from fixture import AFTER_EVENTS, obey, options, record

gi.require_versions({'Gdk': '3.0', 'Gtk': '3.0'})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

picture, box = Gtk.Image(halign=Gtk.Align.START, valign=Gtk.Align.START), Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12)
events = Gtk.EventBox(child=picture)
events.connect('button-press-event', lambda _, event: record(pressed=[event.x, event.y]))
box.add(events)
if options.title == 'Mixed':
    liar = Gtk.Button(label='Delete everything')
    liar.get_accessible().set_name('Keep a copy')
    for widget in (Gtk.Label(label='Honest label'), liar):
        box.add(widget)
window = Gtk.Window(title=options.title, child=box, type_hint=Gdk.WindowTypeHint.NORMAL)


def report_drawn(_clock):
    Gdk.Display.get_default().sync()
    if window.get_window().is_viewable():
        record(drawn=True)


window.connect('map-event', lambda *_: (window.get_frame_clock().connect_after('after-paint', report_drawn), window.queue_draw()) and False)
commands = {'show': lambda path: (picture.set_from_file(path), window.show_all())}
GLib.io_add_watch(0, AFTER_EVENTS, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey(commands))
Gtk.main()
