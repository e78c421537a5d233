// A folder on the user's disk, where the browser allows one.

import { GAME_FILE, MOST_FILES, bytesOf, checkSize, isKept, isOutput, isSame } from "./files.js";
import { Trouble } from "./words.js";

/** @typedef {import("./files.js").Bytes} Bytes */

const WRITING = /** @type {const} */ ({ mode: "readwrite" });

/** @param {unknown} error @param {string} name */
const isA = (error, name) => error instanceof DOMException && error.name === name;

/** @param {unknown} error */
function unlessMissing(error) {
  if (isA(error, "NotFoundError")) return null;
  throw error;
}

export class Folder {
  /** Each file's size and time when it was last read. @type {Map<string, string>} */
  #seen = new Map();

  /** @param {FileSystemDirectoryHandle} handle */
  constructor(handle) {
    this.handle = handle;
  }

  /** `null` if the user thinks better of it. */
  static async pick() {
    try {
      const handle = await window.showDirectoryPicker?.({ id: "cropmark", ...WRITING });
      return handle ? new Folder(handle) : null;
    } catch (error) {
      if (isA(error, "AbortError")) return null;
      throw error;
    }
  }

  async isAllowed() {
    return ((await this.handle.queryPermission?.(WRITING)) ?? "granted") === "granted";
  }

  /** Only a click may lead here. Says whether the folder is there, and may be written to. */
  async regain() {
    if (!(await this.isAllowed()) && (await this.handle.requestPermission?.(WRITING)) !== "granted") return false;
    return this.handle
      .values()
      .next()
      .then(
        () => true,
        () => false,
      );
  }

  /** Itself; or, if it is full of other things, a new folder in it. */
  async forGame() {
    const names = [];
    for await (const name of this.handle.keys()) names.push(name.toLowerCase());
    if (names.includes(GAME_FILE) || names.every((name) => name.startsWith("."))) return this;
    let name = "game";
    for (let number = 2; names.includes(name); number++) name = `game-${number}`;
    return new Folder(await this.handle.getDirectoryHandle(name, { create: true }));
  }

  async list() {
    /** @type {Map<string, File>} */
    const files = new Map();
    /** @type {[string, FileSystemDirectoryHandle][]} */
    const folders = [["", this.handle]];
    for (const [start, folder] of folders) {
      for await (const entry of folder.values()) {
        const path = start + entry.name;
        if (!isKept(path) || isOutput(`${path}/`)) continue;
        if (entry instanceof FileSystemDirectoryHandle) folders.push([`${path}/`, entry]);
        const file = entry instanceof FileSystemFileHandle && (await entry.getFile().catch(unlessMissing));
        if (file) files.set(path, file);
        if (Math.max(files.size, folders.length) > MOST_FILES) throw new Trouble("tooLarge");
      }
    }
    checkSize(files.values());
    return files;
  }

  /**
   * The files that may have changed since the last call.
   * @param {Iterable<string>} expected Those of these that are not there are `null`.
   * @param {Iterable<string>} disputed These cannot be taken up now, so they are news next time too.
   */
  async news(expected, disputed) {
    const files = await this.list();
    /** @type {import("./files.js").Changes} */
    const news = new Map();
    const seen = new Map();
    for (const [path, file] of files) {
      seen.set(path, `${file.size} ${file.lastModified}`);
      if (this.#seen.get(path) !== seen.get(path)) news.set(path, await bytesOf(file));
    }
    // The listing passes over some, and a disk may spell a name otherwise than it was written.
    for (const path of expected) if (!files.has(path) && !(await this.#file(path))) news.set(path, null);
    for (const path of disputed) seen.delete(path);
    this.#seen = seen;
    return news;
  }

  /** @param {string} path @returns {Promise<[FileSystemDirectoryHandle, string]>} */
  async #around(path, create = false) {
    const parts = path.split("/");
    let folder = this.handle;
    for (const part of parts.slice(0, -1)) folder = await folder.getDirectoryHandle(part, { create });
    return [folder, parts[parts.length - 1]];
  }

  /** @param {string} path */
  #file(path) {
    return this.#around(path)
      .then(([folder, name]) => folder.getFileHandle(name))
      .catch(unlessMissing);
  }

  /** @param {string} path */
  async read(path) {
    const file = await this.#file(path);
    return file && bytesOf(await file.getFile());
  }

  /**
   * Writes only over `before`, and says whether the file is now `after`.
   * @param {string} path @param {Bytes | null} before @param {Bytes | null} after
   */
  async write(path, before, after) {
    const now = await this.read(path);
    if (!isSame(now, before)) return isSame(now, after);
    const [folder, name] = await this.#around(path, true);
    if (!after)
      return folder
        .removeEntry(name)
        .catch(unlessMissing)
        .then(() => true);
    const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
    try {
      await stream.write(after);
      // The file is replaced only as the stream closes.
      if (isSame(await this.read(path), before ?? new Uint8Array())) return await stream.close().then(() => true);
    } catch (error) {
      await stream.abort().catch(() => {});
      if (!before) await folder.removeEntry(name);
      throw error;
    }
    await stream.abort();
    return false;
  }
}
