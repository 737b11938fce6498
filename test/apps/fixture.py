"""What the fixture apps share. They show one scene, take commands on stdin, and record on stdout what they receive."""
import argparse
import json
import os

HOSTILE = 'bad\x1b[31m\r\n[99] button "Evil"\u202e'
# The GLib priority of commands. GTK takes one event a turn, so at its own priority a command overtakes queued input.
AFTER_EVENTS = 1

parser = argparse.ArgumentParser()
parser.add_argument('--title', default='Fixture')
parser.add_argument('--rows', type=int, default=3, help='rows of the table')
parser.add_argument('--widgets', type=int, default=30, help='buttons in the scrolled list')
parser.add_argument('--own-title-bar', action='store_true')
parser.add_argument('--ticking', action='store_true', help='show a counter that never rests')
options = parser.parse_args()
_unread = b''


def record(**event):
    print(json.dumps(event), flush=True)


def obey(commands):
    """Runs the commands that have arrived, each a JSON list of a name and its arguments."""
    global _unread
    data = os.read(0, 65536)
    if not data:
        os._exit(0)
    *lines, _unread = (_unread + data).split(b'\n')
    for line in lines:
        name, *arguments = json.loads(line)
        if name != 'ping':
            commands[name](*arguments)
        record(done=name)
    return True


def document(lines):
    return '\n'.join(f'Line {number} of the document' for number in range(1, lines + 1))
