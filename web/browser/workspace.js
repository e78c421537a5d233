// Keeps the stored game, the engine's copy and the user's folder alike.

import { Engine } from "./engine.js";
import { difference, isSame } from "./files.js";
import { Folder } from "./folder.js";
import { NAME, Store } from "./store.js";
import { Trouble, speak } from "./words.js";

/** @typedef {import("./files.js").Changes} Changes */
/** @typedef {import("./files.js").Files} Files */

const MOST_TRIES = 3;

export class Workspace {
  store = new Store();
  /** @type {Folder | null} */
  folder = null;
  /** Called when the files change otherwise than by `ask`. */
  onChange = () => {};
  /** Why the folder is not up to date. @type {Trouble[]} */
  #troubles = [];
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #tabs = new BroadcastChannel(NAME);
  #speech = JSON.stringify({ op: "speak", language: "en" });

  /** @param {string} engineFolder */
  constructor(engineFolder) {
    this.engine = new Engine(engineFolder, () => [
      ["put", [this.store.files]],
      ["ask", [this.#speech]],
    ]);
    this.#tabs.onmessage = () => this.inTurn(async () => {});
    let stoppedAt = NaN;
    this.engine.onStop = () => {
      // Only once for the same files, since showing them may be what stops it.
      if (stoppedAt !== this.store.state.revision) setTimeout(() => this.onChange());
      stoppedAt = this.store.state.revision;
    };
  }

  get warnings() {
    return [this.store.trouble ?? [], this.#troubles].flat().map((trouble) => trouble.problem(false));
  }

  /**
   * One thing at a time, among all tabs. The methods below are called within this.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  inTurn(work) {
    const turn = () => this.#catchUp().then(work);
    const done = this.#last.then(async () => (navigator.locks ? await navigator.locks.request(NAME, turn) : turn()));
    this.#last = done.catch(() => {});
    return done;
  }

  async #catchUp() {
    const { files, state } = this.store;
    if (!(await this.store.load())) return;
    const { game, folder } = this.store.state;
    const isKnown = folder && game === state.game && (await this.folder?.handle.isSameEntry(folder));
    if (!isKnown) this.folder = folder && new Folder(folder);
    await (game === state.game ? this.engine.put(difference(files, this.store.files)) : this.engine.reset());
    this.onChange();
  }

  async save() {
    await this.store.save();
    this.#tabs.postMessage(null);
  }

  /** @param {Files} files @param {Folder | null} folder */
  async open(files, folder) {
    this.store.replace(files, folder && folder.handle);
    this.folder = folder;
    this.#troubles = [];
    await Promise.all([this.engine.reset(), this.save()]);
    this.onChange();
  }

  /** @param {{ op: string, language?: string }} request */
  async ask(request) {
    const text = JSON.stringify(request);
    if (request.op === "speak") {
      speak(request.language ?? "en");
      this.#speech = text;
    }
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const [answer, writes] = await this.engine.call("ask", text);
      if (writes.size === 0) return JSON.parse(answer);
      if (await this.#isOvertaken(writes)) {
        // The engine sees the other change on the next try, and asks the user if they collide.
        await this.engine.put(new Map([...writes.keys()].map((path) => [path, this.store.files.get(path) ?? null])));
        await this.engine.call("writesFailed");
        continue;
      }
      this.store.edit(writes);
      await this.save();
      await this.#withFolder((folder) => this.#push(folder));
      return JSON.parse(answer);
    }
    throw new Trouble("busy");
  }

  /** Whether any of these files has just changed in the folder, in which case that is taken up. @param {Changes} writes */
  async #isOvertaken(writes) {
    try {
      if (!this.folder || !(await this.folder.isAllowed())) return false;
      /** @type {Changes} */
      const found = new Map();
      for (const path of writes.keys()) found.set(path, await this.folder.read(path));
      return await this.#pull(found);
    } catch {
      // Writing will fail too, and say why.
      return false;
    }
  }

  /** Takes up what has changed in the folder, and writes what has changed here. */
  sync() {
    return this.#withFolder(async (folder) => {
      await this.#pull(await folder.news(this.store.files.keys(), this.store.state.unsaved.keys()));
      return this.#push(folder);
    });
  }

  /** @param {(folder: Folder) => Promise<Trouble[]>} work */
  async #withFolder(work) {
    const { folder } = this;
    if (!folder || !(await folder.isAllowed())) return;
    const before = String(this.#troubles);
    this.#troubles = await work(folder).catch((error) => [Trouble.from(error, "folder")]);
    if (String(this.#troubles) !== before) this.onChange();
  }

  /** @param {Changes} found In the folder. */
  async #pull(found) {
    const { files, state } = this.store;
    const changes = new Map(
      [...found].filter(([path, bytes]) => !state.unsaved.has(path) && !isSame(files.get(path), bytes)),
    );
    if (changes.size === 0) return false;
    this.store.take(changes);
    await Promise.all([this.engine.put(changes), this.save()]);
    this.onChange();
    return true;
  }

  /** @param {Folder} folder */
  async #push(folder) {
    const { files, state } = this.store;
    const count = state.unsaved.size;
    const troubles = [];
    for (const [path, before] of state.unsaved) {
      try {
        if (await folder.write(path, before, files.get(path) ?? null)) state.unsaved.delete(path);
        else troubles.push(new Trouble("conflict", path));
      } catch (error) {
        troubles.push(new Trouble("folder", `${path}: ${Trouble.from(error, "folder").detail}`));
      }
    }
    if (state.unsaved.size !== count) await this.save();
    return troubles;
  }

  /** From now on, changes are saved there. @param {Folder} folder */
  async attach(folder) {
    const { files, state } = this.store;
    await folder.list();
    for (const [path, bytes] of files) {
      if (!isSame((await folder.read(path)) ?? bytes, bytes)) throw new Trouble("taken", path);
    }
    this.folder = folder;
    state.folder = folder.handle;
    state.unsaved = new Map([...files.keys()].map((path) => [path, null]));
    await this.save();
  }

  /** Saves all. Of a file that changed on both sides, ours goes beside theirs. @param {Folder} folder */
  async settle(folder) {
    await this.sync();
    const kept = [];
    for (const { detail: path } of this.#troubles.filter(({ why }) => why === "conflict")) {
      const [ours, theirs] = [this.store.files.get(path), await folder.read(path)];
      if (ours && theirs) {
        let copy = `${path}.browser`;
        for (let number = 2; !(await folder.write(copy, null, ours)); number++) copy = `${path}.browser-${number}`;
        kept.push(new Trouble("keptBoth", copy));
      }
      if (theirs) {
        this.store.state.unsaved.delete(path);
        await this.#pull(new Map([[path, theirs]]));
      } else this.store.state.unsaved.set(path, null);
    }
    await this.sync();
    return [...kept, ...this.#troubles];
  }
}
