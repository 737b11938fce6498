import { clickable } from './clickable.js';
import type { Query, Stream } from './define.js';
import { find } from './find.js';
import { list } from './list.js';
import { read } from './read.js';
import { stream } from './stream.js';
import { table } from './table.js';
import { wait } from './wait.js';
import { watch } from './watch.js';

/** Every operation, under the name of its method in the library. */
export const operations = { list, read, find, clickable, stream, watch, wait, table };

export const OPERATIONS: readonly (Query | Stream)[] = Object.values(operations);
