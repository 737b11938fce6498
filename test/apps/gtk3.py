import gi
from fixture import HOSTILE, options, record

gi.require_versions({'Gdk': '3.0', 'Gtk': '3.0'})
from gi.repository import GLib  # noqa: E402

GLib.set_prgname('fixture-gtk3')
from gi.repository import Gdk, Gtk  # noqa: E402
from gtk_scene import button, take_commands  # noqa: E402

Gdk.set_program_class('fixture-gtk3')


def scrolled(child):
    pane = Gtk.ScrolledWindow(min_content_height=110)
    pane.add(child)
    return pane


menu, file_menu, file_item = Gtk.MenuBar(), Gtk.Menu(), Gtk.MenuItem(label='File')
for text in ('Open', 'Quit'):
    item = Gtk.MenuItem(label=text)
    item.connect('activate', lambda chosen: record(clicked=chosen.get_label()))
    file_menu.append(item)
file_item.set_submenu(file_menu)
menu.append(file_item)

# The fields have no names, and come before their labels.
form, name = Gtk.Grid(column_spacing=8), Gtk.Entry(text='Ann')
form.attach(Gtk.Entry(text='hunter2', visibility=False), 1, 1, 1, 1)
form.attach(name, 1, 0, 1, 1)
form.attach(Gtk.Label(label='Secret:'), 0, 1, 1, 1)
form.attach(Gtk.Label(label='Name:'), 0, 0, 1, 1)

fruit = Gtk.ComboBoxText()
for text in ('Apple', 'Pear'):
    fruit.append_text(text)
fruit.set_active(1)

target = Gtk.EventBox()
target.add(Gtk.Label(label='Target'))
target.connect('button-press-event', lambda _, event: record(pressed=[event.x, event.y]))

items = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for number in range(1, options.widgets + 1):
    items.add(button(f'Item {number}'))
item_pane = scrolled(items)

store = Gtk.ListStore(str, str)
for number in range(1, options.rows + 1):
    store.append([f'Row {number}', str(number * 2)])
table = Gtk.TreeView(model=store, fixed_height_mode=True)
for index, title in enumerate(('Label', 'Double')):
    column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
    column.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
    column.set_fixed_width(150)
    table.append_column(column)

status, delete, editor = Gtk.Label(label='Idle'), button('Delete', sensitive=False), Gtk.TextView()
agree = Gtk.CheckButton(label='Agree', active=True)
name.connect('activate', lambda _: record(submitted=name.get_text()))
editor.get_accessible().set_name('Body')
hidden = Gtk.Label(label='Hidden treasure', no_show_all=True)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
for widget in (menu, form, agree, fruit, button('Save'), delete, status,
               Gtk.Label(label=HOSTILE), target, hidden, item_pane, scrolled(table), scrolled(editor)):
    box.add(widget)

window = Gtk.Window(title=options.title, default_width=400)
if options.own_title_bar:
    window.set_titlebar(Gtk.HeaderBar(title=options.title))
window.add(box)
window.show_all()

dialog = Gtk.Dialog(title='Confirm', transient_for=window, modal=True)
dialog.add_button('Proceed', 1)

COMMANDS = {
    'dialog': lambda shown: dialog.show_all() if shown else dialog.hide(),
    'scroll-table': lambda row: table.scroll_to_cell(Gtk.TreePath(row - 1), None, True, 0, 0),
    'rename-row': lambda row, text: store.set_value(store.get_iter(row - 1), 0, text),
}
take_commands(COMMANDS, name=name, editor=editor, agree=agree, status=status, delete=delete, item_pane=item_pane)
Gtk.main()
