import { readFileSync, writeSync } from 'node:fs';
import { findSession } from './session.js';
import { holdClipboard } from './x11/selection.js';
import { XServer } from './x11/server.js';

// A program of its own: it owns the clipboard with the text on its standard input, until that is replaced or X ends.
XServer.open(findSession(process.env)).then((x) =>
  holdClipboard(x, readFileSync(0, 'utf8'), () => writeSync(1, 'owned\n')),
);
