/**
 * Makes a task run once at a time. Calls during a run share one more run, after it.
 * @param {() => Promise<void>} task
 * @returns {() => Promise<void>}
 */
export function latest(task) {
  let running = Promise.resolve();
  /** @type {Promise<void> | null} */
  let waiting = null;
  return () => {
    waiting ??= running = running.then(() => {
      waiting = null;
      return task().catch(reportError);
    });
    return waiting;
  };
}
