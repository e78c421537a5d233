// Runs the engine, one call at a time. `engine.js` is its other end.

import { MOST_BYTES, MOST_FILES, isKept } from "./files.js";

/** @typedef {import("./files.js").Changes} Changes */
/** @typedef {import("./files.js").Bytes} Bytes */
/** @typedef {import("./words.js").Why} Why */
/**
 * @typedef {object} Session As crates/web has it.
 * @property {(path: string, bytes: Bytes | null) => void} put
 * @property {(request: string) => [string, Changes]} ask
 * @property {() => void} writesFailed
 * @property {(key: string) => string | undefined} picture
 * @property {(ticket: string, name: string) => Bytes | undefined} download
 * @property {() => Bytes} zip
 */
/** @typedef {typeof calls} Calls */

const MOST_TRIES = 3;

let folder = "";
/** @type {Session} */
let session;
/** @type {(bytes: Bytes, mostFiles: number, mostBytes: number) => import("./files.js").Files | [Why, string]} */
let unzip;
/** @type {(xz: Bytes) => Bytes | undefined} */
let unpack;
/** @type {WebAssembly.Memory} */
let memory;
/** Why the engine is about to throw. @type {[Why, string] | null} */
let cause = null;

/** The engine cannot wait for a promise in the middle of a card. @param {string} part */
function download(part) {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const request = new XMLHttpRequest();
    request.open("GET", `${folder}${part}.xz`, false);
    request.responseType = "arraybuffer";
    try {
      request.send();
    } catch {
      continue;
    }
    const bytes = request.status === 200 && unpack(new Uint8Array(request.response));
    if (bytes) return bytes;
  }
  return unavailable(part);
}

/** @param {string} part @returns {never} */
function unavailable(part) {
  cause = ["offline", part];
  throw new Error(part);
}

/** @param {string} part */
function fetchForEngine(part) {
  const bytes = download(part);
  // Hyphenation patterns go back where `tools/site_parts.py` took them from.
  if (part.startsWith("patterns/"))
    new Uint8Array(memory.buffer).set(bytes.subarray(4), new DataView(bytes.buffer).getUint32(0, true));
  return bytes;
}

const panicked = (/** @type {string} */ message) => (cause = ["crashed", message]);
Object.assign(globalThis, { host: { fetch: fetchForEngine, isKept, panicked } });

async function loadUnpacker() {
  const unpacker = await import(`${folder}unpack.js`);
  await unpacker.default({ module_or_path: `${folder}unpack_bg.wasm` });
  unpack = unpacker.unpack;
}

/** A browser gives WebAssembly far fewer calls within calls than the program has. @param {unknown} error */
const isStackFull = (error) => /call stack|too much recursion/i.test(String(error));

const calls = {
  /** @param {string} address The engine's folder. */
  async start(address) {
    folder = address;
    const [engine] = await Promise.all([import(`${folder}engine.js`), loadUnpacker()]).catch(() =>
      unavailable("engine.js"),
    );
    ({ memory } = await engine.default({ module_or_path: download("engine.wasm") }));
    session = engine.Session.empty();
    unzip = engine.unzip;
  },
  /** @param {Changes} changes */
  put: (changes) => changes.forEach((bytes, path) => session.put(path, bytes)),
  /** @param {string} request */
  ask: (request) => session.ask(request),
  writesFailed: () => session.writesFailed(),
  /** @param {string} key */
  picture: (key) => session.picture(key),
  /** @param {string} ticket @param {string} name */
  download: (ticket, name) => session.download(ticket, name),
  zip: () => session.zip(),
  /** @param {Bytes} bytes */
  unzip: (bytes) => unzip(bytes, MOST_FILES, MOST_BYTES),
};

onmessage = async (/** @type {MessageEvent<[keyof Calls, unknown[]]>} */ { data: [name, values] }) => {
  try {
    postMessage({ value: await Reflect.apply(calls[name], null, values) });
  } catch (error) {
    postMessage({ failure: cause ?? [isStackFull(error) ? "tooDeep" : "crashed", String(error)] });
  }
};
