// The engine in a worker, which holds only a copy of the files, and so can be started again at any time.

import { Trouble } from "./words.js";

/** @typedef {import("./worker.js").Calls} Calls */

export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #folder;
  #prelude;
  /** Called when the engine has stopped, and has forgotten its pictures and its history. */
  onStop = () => {};

  /**
   * @param {string} folder
   * @param {() => [keyof Calls, unknown[]][]} prelude The calls that bring a new worker up to date.
   */
  constructor(folder, prelude) {
    this.#folder = folder;
    this.#prelude = prelude;
  }

  /**
   * @template {keyof Calls} K
   * @param {K} name
   * @param {Parameters<Calls[K]>} values
   * @returns {Promise<Awaited<ReturnType<Calls[K]>>>}
   */
  call(name, ...values) {
    return this.#inTurn(async () => {
      if (!this.#worker) {
        this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
        await this.#send(this.#worker, "start", [this.#folder]);
        for (const call of this.#prelude()) await this.#send(this.#worker, ...call);
      }
      return this.#send(this.#worker, name, values);
    });
  }

  /** One that is not running gets them as it starts. @param {import("./files.js").Changes} changes */
  put(changes) {
    return this.#inTurn(async () => this.#worker && this.#send(this.#worker, "put", [changes])).catch(() => {});
  }

  /** For another game. */
  reset() {
    return this.#inTurn(async () => this.#stop());
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = null;
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  }

  /** @param {Worker} worker @param {keyof Calls} name @param {unknown[]} values @returns {Promise<any>} */
  #send(worker, name, values) {
    return new Promise((resolve, reject) => {
      const fail = (/** @type {[import("./words.js").Why, string]} */ [why, detail]) => {
        this.#stop();
        reject(new Trouble(why, detail));
        this.onStop();
      };
      worker.onmessage = ({ data }) => (data.failure ? fail(data.failure) : resolve(data.value));
      worker.onerror = ({ message }) => fail(message ? ["crashed", message] : ["offline", "worker.js"]);
      worker.postMessage([name, values]);
    });
  }
}
