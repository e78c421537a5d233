// The back end of `cropmark edit` and `cropmark watch`. Every address is relative, and so has the secret in it.

/** @typedef {import("./protocol.js").Backend} Backend */

const RETRY_MS = 500;
/** So that a page is not told of its own changes. */
const PAGE = crypto.randomUUID();

/**
 * @param {string[]} parts
 * @param {RequestInit} [options]
 */
async function get(parts, options) {
  const response = await fetch(parts.map(encodeURIComponent).join("/"), options);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {(event: "changed" | "lost") => void} listener */
async function follow(listener) {
  /** @type {number | "new" | "lost"} */
  let seen = "new";
  for (;;) {
    try {
      /** @type {number} */
      const count = await (await get(["changes", PAGE, String(seen)])).json();
      if (count !== seen && (seen !== "new" || count > 0)) listener("changed");
      seen = count;
    } catch {
      if (seen !== "lost") listener("lost");
      seen = "lost";
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @returns {Promise<Backend>} */
export async function connect() {
  const { isReadOnly } = await (await get(["about"])).json();
  return {
    isReadOnly,
    async ask(op, request) {
      try {
        return await (await get(["ask", PAGE], { method: "POST", body: JSON.stringify({ op, ...request }) })).json();
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        const nowhere = { file: null, line: null, pieces: [], field: null, variable: null };
        return { problems: [{ isError: true, message, remedy: "", ...nowhere }] };
      }
    },
    picture: async (key) => `pictures/${key}`,
    download: async (ticket, name) => (await get(["files", ticket, name])).blob(),
    listen: (listener) => void follow(listener),
    examples: async () => (await get(["examples"])).json(),
    example: async (id) => (await get(["examples", id])).json(),
  };
}
