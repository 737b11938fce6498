"""What the GTK 3 and GTK 4 fixtures share. Import it once the version of GTK has been chosen."""
from fixture import AFTER_EVENTS, document, obey, record
from gi.repository import GLib, Gtk


def button(label, **properties):
    widget = Gtk.Button(label=label, **properties)
    widget.connect('clicked', lambda _: record(clicked=label))
    return widget


def take_commands(own, *, name, editor, agree, status, delete, item_pane):
    """Obeys the commands that are alike in both versions, and `own`."""

    def scroll_items(fraction):
        adjustment = item_pane.get_vadjustment()
        adjustment.set_value(adjustment.get_upper() * fraction)

    commands = {
        'report': lambda: record(report={'name': name.get_text(), 'body': editor.get_buffer().props.text, 'agree': agree.get_active()}),
        'status': status.set_text,
        'name': name.set_text,
        'enable': lambda: delete.set_sensitive(True),
        'document': lambda lines: editor.get_buffer().set_text(document(lines)),
        'scroll-items': scroll_items,
        **own,
    }
    GLib.io_add_watch(0, AFTER_EVENTS, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey(commands))
