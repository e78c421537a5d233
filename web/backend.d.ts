// Whoever serves the page supplies `backend.js`: the program its `local.js`, and the static site its own.

import type { Backend } from "./protocol.js";

export function connect(): Promise<Backend>;
