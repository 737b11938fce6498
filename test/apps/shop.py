"""A window whose controls buy, send and delete, in the toolkit that --title names: gtk3, gtk4 or qt."""
from fixture import AFTER_EVENTS, obey, options, record

LABELS = ['Refresh', 'Send', 'Delete', '立即购买', 'Target']


def gtk(version):
    import gi
    gi.require_versions({'Gdk': f'{version}.0', 'Gtk': f'{version}.0'})
    from gi.repository import GLib
    GLib.set_prgname('shop')
    from gi.repository import Gio, Gtk
    old = version == 3

    def box(orientation, *children):
        made = Gtk.Box(orientation=orientation, spacing=12, margin_start=24, margin_end=24, margin_bottom=12)
        for child in children:
            (made.add if old else made.append)(child)
        return made

    def button(label):
        made = Gtk.Button(label=label, use_underline=True)
        made.connect('clicked', lambda _: record(clicked=label.replace('_', '')))
        return made

    actions, bar, items = Gio.SimpleActionGroup(), Gio.Menu(), Gio.Menu()
    action = Gio.SimpleAction(name='buy')
    action.connect('activate', lambda *_: record(clicked='Buy now'))
    actions.add_action(action)
    items.append('_Buy now', 'shop.buy')
    bar.append_submenu('_Shop', items)
    code, buy = Gtk.Entry(activates_default=True), button('_Buy now')
    across, down = Gtk.Orientation.HORIZONTAL, Gtk.Orientation.VERTICAL
    window = Gtk.Window(title='Shop', child=box(
        down, Gtk.MenuBar.new_from_model(bar) if old else Gtk.PopoverMenuBar(menu_model=bar),
        box(across, Gtk.Label(label='Coupon:'), code), box(across, buy), box(across, *map(button, LABELS))))
    window.insert_action_group('shop', actions)
    if old:
        buy.set_can_default(True)
    (window.set_default if old else window.set_default_widget)(buy)
    window.show_all() if old else window.present()

    def ask(question):
        dialog = Gtk.MessageDialog(transient_for=window, modal=True, text=question, buttons=Gtk.ButtonsType.YES_NO)
        dialog.connect('response', lambda _, answer: (record(clicked='Yes' if answer == Gtk.ResponseType.YES else 'No'), dialog.destroy()))
        dialog.show()

    commands = {'report': lambda: record(report={'code': code.get_text()}), 'ask': ask}
    GLib.io_add_watch(0, AFTER_EVENTS, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey(commands))
    GLib.MainLoop().run()


def qt():
    from PyQt5 import QtCore
    from PyQt5 import QtWidgets as Qt
    app = Qt.QApplication(['shop'])
    window, code, bar, row = Qt.QDialog(windowTitle='Shop'), Qt.QLineEdit(), Qt.QMenuBar(), Qt.QHBoxLayout()
    bar.addMenu('&Shop').addAction('&Buy now', lambda: record(clicked='Buy now'))
    form = Qt.QFormLayout(window)
    form.setMenuBar(bar)
    form.addRow('Coupon:', code)
    form.addRow(Qt.QPushButton('&Buy now', default=True, clicked=lambda: record(clicked='Buy now')))
    for label in LABELS:
        row.addWidget(Qt.QPushButton(label, clicked=lambda _, label=label: record(clicked=label)))
    form.addRow(row)
    window.show()
    commands = {'report': lambda: record(report={'code': code.text()})}
    _notifier = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read, activated=lambda: obey(commands))
    app.exec()


qt() if options.title == 'qt' else gtk(int(options.title[-1]))
