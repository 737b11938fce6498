"""A GTK 3 window that records every key and pointer event, with the controls that are hard to act on rightly."""
import os

import gi
from fixture import AFTER_EVENTS, obey, options, record

gi.require_versions({'Gdk': '3.0', 'Gtk': '3.0'})
from gi.repository import GLib  # noqa: E402

if 'WAYLAND_DISPLAY' in os.environ:
    GLib.set_prgname(options.title)
from gi.repository import Gdk, Gtk  # noqa: E402

Gdk.set_program_class(options.title)


def button(label, tag=None, **properties):
    widget = Gtk.Button(label=label, **properties)
    widget.connect('clicked', lambda _: record(clicked=tag or label))
    return widget


def named(name, widget):
    widget.get_accessible().set_name(name)
    return widget


def pointer(_, event):
    where = {'x': event.x_root, 'y': event.y_root, 'shift': bool(event.state & Gdk.ModifierType.SHIFT_MASK)}
    kind = event.type.value_nick
    record(**{kind: {**where, 'button': event.button} if 'button' in kind else where})


pad = Gtk.EventBox(height_request=200)
pad.add(Gtk.Label(label='Target'))
pad.override_background_color(Gtk.StateFlags.NORMAL, Gdk.RGBA(0, 0.5, 1, 1))
pad.add_events(Gdk.EventMask.POINTER_MOTION_MASK | Gdk.EventMask.SCROLL_MASK)
for signal in ('button-press-event', 'button-release-event', 'motion-notify-event'):
    pad.connect(signal, pointer)
pad.connect('scroll-event', lambda _, event: record(scrolled=event.direction.value_nick))

body, code = named('Body', Gtk.TextView()), named('Code', Gtk.Entry(max_length=3))
secret, status, clock = named('Secret', Gtk.Entry(visibility=False)), Gtk.Label(label='Idle'), Gtk.Label(label='0')
pane = Gtk.ScrolledWindow(min_content_height=100)
pane.add(body)
save = button('Save')
save.connect('clicked', lambda _: status.set_text(f'Saved {GLib.get_monotonic_time()}'))
stubborn = Gtk.CheckButton(label='Stubborn')
stubborn.connect('toggled', lambda box: box.set_active(False))

box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
for widget in (pane, pad, code, named('Fixed', Gtk.Entry(text='kept', editable=False)), secret, save, button("Don't Save"),
               button('Twin', 'first twin'), button('Twin', 'second twin'), button('Off', sensitive=False), stubborn, status, clock):
    box.add(widget)
window = Gtk.Window(title=options.title, default_width=400)
for signal in ('key-press-event', 'key-release-event'):
    window.connect(signal, lambda _, event: record(**{event.type.value_nick: Gdk.keyval_name(event.keyval)}))
window.connect('destroy', Gtk.main_quit)
window.add(box)
window.show_all()

if options.ticking:
    GLib.timeout_add(10, lambda: clock.set_text(str(int(clock.get_text()) + 1)) or True)


def mark_secret():
    for target in ('UTF8_STRING', 'x-kde-passwordManagerHint'):
        Gtk.selection_add_target(pad, Gdk.SELECTION_CLIPBOARD, Gdk.Atom.intern(target, False), 0)
    pad.connect('selection-get', lambda _, data, *__: data.set_text('hunter2', -1))
    Gtk.selection_owner_set(pad, Gdk.SELECTION_CLIPBOARD, Gdk.CURRENT_TIME)


def suggest(ms):
    """Once Code is full, a popup shows for that long."""
    popup = Gtk.Window(type=Gtk.WindowType.POPUP, transient_for=window)
    popup.move(900, 900)

    def changed(_):
        if len(code.get_text()) == 3:
            popup.show()
            GLib.timeout_add(ms, popup.hide)
    code.connect('changed', changed)


COMMANDS = {
    'suggest': suggest,
    'report': lambda: record(report={'body': body.get_buffer().props.text, 'code': code.get_text(), 'secret': secret.get_text()}),
    'clear': lambda: body.get_buffer().set_text(''),
    'above': window.set_keep_above,
    'colour': lambda: pad.override_background_color(Gtk.StateFlags.NORMAL, Gdk.RGBA(1, 0, 0, 1)),
    'copy-secret': mark_secret,
}
GLib.io_add_watch(0, AFTER_EVENTS, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey(COMMANDS))
Gtk.main()
