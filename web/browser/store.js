// The open game, which IndexedDB keeps across a reload and shares between tabs.

import { apply, isSame } from "./files.js";
import { Trouble } from "./words.js";

/** @typedef {import("./files.js").Changes} Changes */
/** @typedef {import("./files.js").Files} Files */

/** Several sites may share an origin. */
export const NAME = `cropmark ${new URL("..", import.meta.url).pathname}`;

const blank = () => ({
  /** Changes when another game is opened. */
  game: Math.random(),
  /** Changes whenever anything is stored. */
  revision: 0,
  folder: /** @type {FileSystemDirectoryHandle | null} */ (null),
  /** What the folder last had, for each file that is different here. */
  unsaved: /** @type {Changes} */ (new Map()),
  /** Whether the files are as they were opened, or as they were last saved in a zip. */
  hasCopy: true,
});

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  /** @type {Files} */
  files = new Map();
  state = blank();
  /** Set while the work is only in memory. @type {Trouble | null} */
  trouble = null;
  /** @type {IDBDatabase | undefined} */
  #database;
  /** The paths that the database is behind on. @type {Set<string>} */
  #behind = new Set();
  #isReplaced = false;
  /** The revision that the database had when it was last read or written. */
  #stored = 0;

  /** @param {IDBTransactionMode} mode */
  async #transaction(mode) {
    if (!this.#database) {
      const request = indexedDB.open(NAME, 1);
      request.onupgradeneeded = () => ["files", "state"].forEach((name) => request.result.createObjectStore(name));
      this.#database = await result(request);
    }
    return this.#database.transaction(["files", "state"], mode);
  }

  /** Takes up what was stored before a reload or by another tab, and says whether there was any. */
  async load() {
    try {
      const transaction = await this.#transaction("readonly");
      const state = await result(transaction.objectStore("state").get(0));
      if (!state || state.revision === this.#stored) return false;
      const files = transaction.objectStore("files");
      const [paths, contents] = await Promise.all([result(files.getAllKeys()), result(files.getAll())]);
      this.files = new Map(paths.map((path, at) => [String(path), contents[at]]));
      this.state = state;
      this.#stored = state.revision;
      return true;
    } catch (error) {
      this.trouble = Trouble.from(error, "notKept");
      return false;
    }
  }

  /** @param {Changes} changes Made here. */
  edit(changes) {
    const { folder, unsaved } = this.state;
    for (const [path, bytes] of folder ? changes : []) {
      if (!unsaved.has(path)) unsaved.set(path, this.files.get(path) ?? null);
      if (isSame(unsaved.get(path), bytes)) unsaved.delete(path);
    }
    this.state.hasCopy = false;
    this.take(changes);
  }

  /** @param {Changes} changes Found in the folder. */
  take(changes) {
    apply(this.files, changes);
    for (const path of changes.keys()) this.#behind.add(path);
  }

  /** @param {Files} files @param {FileSystemDirectoryHandle | null} folder */
  replace(files, folder) {
    this.files = files;
    this.state = { ...blank(), folder };
    this.#behind = new Set(files.keys());
    this.#isReplaced = true;
  }

  /** Stores all or nothing, and tries again with the next. */
  async save() {
    this.state.revision = Math.random();
    let transaction;
    try {
      const writing = (transaction = await this.#transaction("readwrite"));
      const files = writing.objectStore("files");
      if (this.#isReplaced) files.clear();
      for (const path of this.#behind) {
        if (this.files.has(path)) files.put(this.files.get(path), path);
        else files.delete(path);
      }
      writing.objectStore("state").put(this.state, 0);
      transaction = null;
      await new Promise((resolve, reject) => {
        writing.oncomplete = resolve;
        writing.onabort = () => reject(writing.error);
      });
      this.#behind.clear();
      this.#isReplaced = false;
      this.#stored = this.state.revision;
      this.trouble = null;
    } catch (error) {
      transaction?.abort();
      this.trouble = Trouble.from(error, "notKept");
    }
  }
}
