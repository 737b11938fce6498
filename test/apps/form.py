"""A form with every kind of field, and menus of every kind, in the toolkit that --title names: gtk3, gtk4 or qt."""
from fixture import AFTER_EVENTS, obey, options, record

COUNTRIES = ['France', 'Peru', 'Peru (north)'] + [f'Land {number}' for number in range(1, 81)]
CITIES = [f'City {number}' for number in range(1, 601)]
SIZES = ['Small', 'Large']


def gtk(version):
    import gi
    gi.require_versions({'Gdk': f'{version}.0', 'Gtk': f'{version}.0'})
    from gi.repository import GLib
    GLib.set_prgname('form')
    from gi.repository import Gio, Gtk
    old = version == 3

    name, secret, code = Gtk.Entry(text='Ann'), Gtk.Entry(visibility=False) if old else Gtk.PasswordEntry(), Gtk.Entry(max_length=3)
    count, volume = Gtk.SpinButton.new_with_range(0, 50, 1), Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
    agree, alerts, extra = Gtk.CheckButton(label='Agree'), Gtk.Switch(halign=Gtk.Align.START), Gtk.CheckButton(label='Extra')
    town = Gtk.ComboBoxText.new_with_entry()
    town.append_text('Lima')
    if old:
        small = Gtk.RadioButton(label='Small')
        large = Gtk.RadioButton(label='Large', group=small)
        country, cities = Gtk.ComboBoxText(), Gtk.ListStore(str)
        for text in COUNTRIES:
            country.append_text(text)
        country.set_active(0)
        for text in CITIES:
            cities.append([text])
        city = Gtk.TreeView(model=cities, headers_visible=False)
        city.append_column(Gtk.TreeViewColumn('', Gtk.CellRendererText(), text=0))
        city.connect('row-activated', lambda *_: record(opened=True))
        chosen = lambda: [country.get_active_text(), *[CITIES[path[0]] for path in city.get_selection().get_selected_rows()[1]]]
    else:
        small = Gtk.CheckButton(label='Small', active=True)
        large = Gtk.CheckButton(label='Large', group=small)
        country, factory = Gtk.DropDown.new_from_strings(COUNTRIES), Gtk.SignalListItemFactory()
        factory.connect('setup', lambda _, item: item.set_child(Gtk.Label()))
        factory.connect('bind', lambda _, item: item.get_child().set_text(item.get_item().get_string()))
        city = Gtk.ListView(model=Gtk.SingleSelection(model=Gtk.StringList.new(CITIES)), factory=factory)
        city.connect('activate', lambda *_: record(opened=True))
        chosen = lambda: [COUNTRIES[country.get_selected()], CITIES[city.get_model().get_selected()]]

    def box(orientation, *children):
        made = Gtk.Box(orientation=orientation, spacing=4)
        for child in children:
            (made.add if old else made.append)(child)
        return made

    grid, tabs = Gtk.Grid(column_spacing=8, row_spacing=4), Gtk.Notebook()
    fields = {'Name': name, 'Secret': secret, 'Code': code, 'Count': count, 'Volume': volume, 'Alerts': alerts,
              'Country': country, 'Town': town, 'Size': box(Gtk.Orientation.HORIZONTAL, small, large),
              'City': Gtk.ScrolledWindow(child=city, min_content_height=100, hexpand=True)}
    for row, (label, field) in enumerate(fields.items()):
        grid.attach(Gtk.Label(label=f'{label}:'), 0, row, 1, 1)
        grid.attach(field, 1, row, 1, 1)
    tabs.append_page(box(Gtk.Orientation.VERTICAL, grid, agree), Gtk.Label(label='Main'))
    tabs.append_page(box(Gtk.Orientation.VERTICAL, extra), Gtk.Label(label='More'))

    def state():
        return dict(zip(('country', 'city'), chosen()), name=name.get_text(), secret=secret.get_text(), code=code.get_text(),
                    count=count.get_value(), volume=volume.get_value(), alerts=alerts.get_active(), agree=agree.get_active(),
                    town=town.get_active_text(), size=SIZES[large.get_active()], extra=extra.get_active(),
                    tab=tabs.get_current_page())

    send = Gtk.Button(label='Send')
    send.connect('clicked', lambda _: record(sent=state()))

    actions, bar = Gio.SimpleActionGroup(), Gio.Menu()

    def menu(*items):
        made = Gio.Menu()
        for text in items:
            action = Gio.SimpleAction(name=text.strip('.'), enabled=text != 'Print')
            action.connect('activate', lambda action, _: record(clicked=action.get_name()))
            actions.add_action(action)
            made.append(text, f'form.{action.get_name()}')
        return made

    file_menu = menu('Open...', 'Print')
    file_menu.append_submenu('Export', menu('Text', 'Image'))
    bar.append_submenu('File', file_menu)
    bar.append_submenu('Help', menu('About'))
    target = Gtk.Label(label='Target')
    if old:
        target, context = Gtk.EventBox(child=target), Gtk.Menu.new_from_model(menu('Rename', 'Remove'))
        context.attach_to_widget(target)
        target.connect('button-press-event', lambda _, event: event.button == 3 and context.popup_at_pointer(event))
    else:
        context, gesture = Gtk.PopoverMenu.new_from_model(menu('Rename', 'Remove')), Gtk.GestureClick(button=3)
        context.set_parent(target)
        gesture.connect('pressed', lambda *_: context.popup())
        target.add_controller(gesture)
    menubar = Gtk.MenuBar.new_from_model(bar) if old else Gtk.PopoverMenuBar(menu_model=bar)
    window = Gtk.Window(title='Form', default_width=420, child=box(Gtk.Orientation.VERTICAL, menubar, tabs, target, send))
    window.insert_action_group('form', actions)
    window.show_all() if old else window.present()
    commands = {'report': lambda: record(report=state())}
    GLib.io_add_watch(0, AFTER_EVENTS, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey(commands))
    GLib.MainLoop().run()


def qt():
    from PyQt5 import QtCore
    from PyQt5 import QtWidgets as Qt
    app = Qt.QApplication(['form'])
    name, secret, code = Qt.QLineEdit('Ann'), Qt.QLineEdit(echoMode=Qt.QLineEdit.Password), Qt.QLineEdit(maxLength=3)
    count, volume = Qt.QSpinBox(maximum=50), Qt.QSlider(QtCore.Qt.Horizontal, maximum=100)
    agree, alerts, extra = Qt.QCheckBox('Agree'), Qt.QCheckBox('Alerts'), Qt.QCheckBox('Extra')
    country, town, city = Qt.QComboBox(), Qt.QComboBox(editable=True), Qt.QListWidget()
    day = Qt.QDateEdit(displayFormat='dd.MM.yyyy')
    for widget, items in ((country, COUNTRIES), (town, ['Lima']), (city, CITIES)):
        widget.addItems(items)
    city.itemDoubleClicked.connect(lambda _: record(opened=True))
    small, large, size = Qt.QRadioButton('Small', checked=True), Qt.QRadioButton('Large'), Qt.QHBoxLayout()
    size.addWidget(small)
    size.addWidget(large)
    page, tabs, central = Qt.QWidget(), Qt.QTabWidget(), Qt.QWidget()
    form = Qt.QFormLayout(page)
    fields = {'Name': name, 'Secret': secret, 'Code': code, 'Count': count, 'Volume': volume, 'Country': country,
              'Town': town, 'Size': size, 'City': city, 'Day': day}
    for label, field in fields.items():
        form.addRow(f'{label}:', field)
    form.addRow(alerts)
    form.addRow(agree)
    tabs.addTab(page, 'Main')
    tabs.addTab(extra, 'More')

    def state():
        return dict(name=name.text(), secret=secret.text(), code=code.text(), count=count.value(), volume=volume.value(),
                    alerts=alerts.isChecked(), agree=agree.isChecked(), country=country.currentText(),
                    town=town.currentText(), size=SIZES[large.isChecked()], extra=extra.isChecked(), tab=tabs.currentIndex(),
                    city=city.selectedItems()[0].text() if city.selectedItems() else None,
                    day=day.date().toString(QtCore.Qt.ISODate))

    def add(menu, *items):
        for text in items:
            action = Qt.QAction(text, menu, enabled=text != 'Print')
            action.triggered.connect(lambda _, text=text: record(clicked=text.strip('.')))
            menu.addAction(action)
        return menu

    window = Qt.QMainWindow(windowTitle='Form')
    add(add(window.menuBar().addMenu('File'), 'Open...', 'Print').addMenu('Export'), 'Text', 'Image')
    add(window.menuBar().addMenu('Help'), 'About')
    target = add(Qt.QLabel('Target', contextMenuPolicy=QtCore.Qt.ActionsContextMenu), 'Rename', 'Remove')
    layout = Qt.QVBoxLayout(central)
    for widget in (tabs, target, Qt.QPushButton('Send', clicked=lambda: record(sent=state()))):
        layout.addWidget(widget)
    window.setCentralWidget(central)
    window.show()
    commands = {'report': lambda: record(report=state())}
    _notifier = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read, activated=lambda: obey(commands))
    app.exec()


qt() if options.title == 'qt' else gtk(int(options.title[-1]))
