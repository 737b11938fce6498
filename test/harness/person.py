"""The person at an Xvfb desktop: person.py key KEYCODE [down|up] | move DX DY | state

Input comes from Xvfb's own keyboard and mouse, not from the XTEST devices that programs use.
"""
import ctypes as c
import sys

x11, xi, xtst = (c.CDLL(name) for name in ('libX11.so.6', 'libXi.so.6', 'libXtst.so.6'))
x11.XOpenDisplay.restype = xi.XOpenDevice.restype = c.c_void_p
x11.XDefaultRootWindow.restype = c.c_ulong
display = c.c_void_p(x11.XOpenDisplay(None))
XVFB_MOUSE, XVFB_KEYBOARD = 6, 7
command, *arguments = sys.argv[1:]


def device(number):
    return c.c_void_p(xi.XOpenDevice(display, c.c_ulong(number)))


if command == 'key':
    for down in {'down': [1], 'up': [0], 'both': [1, 0]}[(arguments + ['both'])[1]]:
        xtst.XTestFakeDeviceKeyEvent(display, device(XVFB_KEYBOARD), int(arguments[0]), down, None, 0, c.c_ulong(0))
elif command == 'move':
    xtst.XTestFakeDeviceMotionEvent(display, device(XVFB_MOUSE), 1, 0, (c.c_int * 2)(*map(int, arguments)), 2, c.c_ulong(0))
else:
    keys, mask = c.create_string_buffer(32), c.c_uint()
    x11.XQueryKeymap(display, keys)
    unused = [c.byref(c.c_ulong()) for _ in range(6)]
    x11.XQueryPointer(display, c.c_ulong(x11.XDefaultRootWindow(display)), *unused, c.byref(mask))
    held = [f'key{code}' for code in range(256) if keys.raw[code >> 3] & 1 << (code & 7)]
    held += [f'button{number}' for number in (1, 2, 3) if mask.value & 0x80 << number] + (['capslock'] if mask.value & 2 else [])
    print(' '.join(held) or 'nothing')
x11.XSync(display, 0)
