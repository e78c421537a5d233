// The back end of the static site: the engine runs in a worker, and nothing leaves the browser.

import { storage } from "./storage.js";
import { Trouble } from "./words.js";
import { Workspace } from "./workspace.js";

const SITE = new URL("..", import.meta.url);
const LOOK_AT_FOLDER_EVERY_MS = 1000;
const MOST_PICTURES = 4000;

/** @param {string} path */
async function json(path) {
  const response = await fetch(new URL(path, SITE), { cache: "no-cache" }).catch(() => null);
  if (!response?.ok) throw new Trouble("offline", path);
  return response.json();
}

/** @param {Workspace} workspace @returns {(key: string) => Promise<string>} */
function pictures({ engine }) {
  /** The most recently wanted comes last. @type {Map<string, Promise<string>>} */
  const addresses = new Map();
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  const draw = async (/** @type {string} */ key) => {
    const svg = await engine.call("picture", key);
    if (svg === undefined) throw new Error(`no picture ${key}`);
    return URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  };
  return (key) => {
    let address = addresses.get(key);
    if (!address) {
      // One at a time, so that a keystroke never waits for more than one.
      address = last.then(() => draw(key));
      last = address.catch(() => addresses.delete(key));
    }
    addresses.delete(key);
    addresses.set(key, address);
    if (addresses.size > MOST_PICTURES) {
      const [[oldest, unused]] = addresses;
      addresses.delete(oldest);
      unused.then(URL.revokeObjectURL, () => {});
    }
    return address;
  };
}

/** @param {Workspace} workspace */
async function watchFolder(workspace) {
  for (let wait = 0; ;) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    const start = performance.now();
    if (workspace.folder && !document.hidden) await workspace.inTurn(() => workspace.sync()).catch(reportError);
    // A large folder must leave time for edits.
    wait = Math.max(LOOK_AT_FOLDER_EVERY_MS, 5 * (performance.now() - start));
  }
}

/** @returns {Promise<import("../protocol").Backend>} */
export async function connect() {
  /** @type {{ engine: string, examples: { id: string, title: string }[] }} */
  const site = await json("site.json");
  const workspace = new Workspace(new URL(site.engine, SITE).href);
  await workspace.inTurn(() => workspace.sync());
  watchFolder(workspace);
  /** @type {((event: "changed") => void)[]} */
  const listeners = [];
  workspace.onChange = () => listeners.forEach((listener) => queueMicrotask(() => listener("changed")));
  addEventListener("beforeunload", (event) => {
    if (workspace.store.trouble && !workspace.store.state.hasCopy) event.preventDefault();
  });
  return {
    isReadOnly: false,
    async ask(op, request) {
      try {
        const answer = await workspace.inTurn(() => workspace.ask({ ...request, op }));
        if (op === "view") answer.ok?.problems.push(...workspace.warnings);
        return answer;
      } catch (error) {
        return { problems: [Trouble.from(error, "crashed").problem()] };
      }
    },
    picture: pictures(workspace),
    async download(ticket, name) {
      const bytes = await workspace.engine.call("download", ticket, name);
      if (!bytes) throw new Error(`no file ${name}`);
      return new Blob([bytes], { type: name.endsWith(".pdf") ? "application/pdf" : "application/octet-stream" });
    },
    listen: (listener) => void listeners.push(listener),
    examples: async () => site.examples,
    example: (id) => json(`examples/${encodeURIComponent(id)}.json`),
    storage: storage(workspace),
  };
}
