import gi
from fixture import HOSTILE, options, record

gi.require_version('Gtk', '4.0')
from gi.repository import GLib  # noqa: E402

GLib.set_prgname('fixture-gtk4')
from gi.repository import Gio, Gtk  # noqa: E402
from gtk_scene import button, take_commands  # noqa: E402


def scrolled(child):
    return Gtk.ScrolledWindow(child=child, min_content_height=110)


file_menu, model = Gio.Menu(), Gio.Menu()
actions = Gio.SimpleActionGroup()
for text in ('Open', 'Quit'):
    action = Gio.SimpleAction(name=text)
    action.connect('activate', lambda chosen, _: record(clicked=chosen.get_name()))
    actions.add_action(action)
    file_menu.append(text, f'file.{text}')
model.append_submenu('File', file_menu)

# The fields have no names, and come before their labels. The last one hides its text with no mark of it.
form, name = Gtk.Grid(column_spacing=8), Gtk.Entry(text='Ann')
form.attach(Gtk.PasswordEntry(text='hunter2'), 1, 1, 1, 1)
form.attach(name, 1, 0, 1, 1)
form.attach(Gtk.Label(label='Secret:'), 0, 1, 1, 1)
form.attach(Gtk.Label(label='Name:'), 0, 0, 1, 1)
form.attach(Gtk.Label(label='PIN:'), 0, 2, 1, 1)
form.attach(Gtk.Entry(text='hunter3', visibility=False), 1, 2, 1, 1)

fruit = Gtk.DropDown.new_from_strings(['Apple', 'Pear'])
fruit.set_selected(1)

target, gesture = Gtk.Label(label='Target'), Gtk.GestureClick()
gesture.connect('pressed', lambda _, __, x, y: record(pressed=[x, y]))
target.add_controller(gesture)

items = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for number in range(1, options.widgets + 1):
    items.append(button(f'Item {number}'))
item_pane = scrolled(items)

store, factory = Gtk.StringList.new([f'Row {n}' for n in range(1, options.rows + 1)]), Gtk.SignalListItemFactory()
factory.connect('setup', lambda _, item: item.set_child(Gtk.Label()))
factory.connect('bind', lambda _, item: item.get_child().set_text(item.get_item().get_string()))
rows = Gtk.ListView(model=Gtk.NoSelection(model=store), factory=factory)

status, delete, editor = Gtk.Label(label='Idle'), button('Delete', sensitive=False), Gtk.TextView()
agree = Gtk.CheckButton(label='Agree', active=True)
name.connect('activate', lambda _: record(submitted=name.get_text()))
editor.update_property([Gtk.AccessibleProperty.LABEL], ['Body'])
pages = Gtk.Stack()
pages.add_child(Gtk.Box())
pages.add_child(Gtk.Label(label='Hidden treasure'))
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
for widget in (Gtk.PopoverMenuBar(menu_model=model), form, agree, fruit,
               button('Save'), delete, status, Gtk.Label(label=HOSTILE), target, pages, item_pane, scrolled(rows),
               scrolled(editor)):
    box.append(widget)

window = Gtk.Window(title=options.title, default_width=400, child=box)
if options.own_title_bar:
    window.set_titlebar(Gtk.HeaderBar())
window.insert_action_group('file', actions)
window.present()

dialog = Gtk.Window(title='Confirm', transient_for=window, modal=True, child=button('Proceed'))

COMMANDS = {
    'dialog': lambda shown: dialog.present() if shown else dialog.hide(),
    'scroll-table': lambda row: rows.activate_action('list.scroll-to-item', GLib.Variant('u', row - 1)),
    'rename-row': lambda row, text: store.splice(row - 1, 1, [text]),
}
take_commands(COMMANDS, name=name, editor=editor, agree=agree, status=status, delete=delete, item_pane=item_pane)
GLib.MainLoop().run()
