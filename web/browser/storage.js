// Opening and saving.

import { MOST_BYTES, bytesOf, checkSize, gameIn, isKept } from "./files.js";
import { Folder } from "./folder.js";
import { Trouble } from "./words.js";

/** @typedef {import("./workspace.js").Workspace} Workspace */

/** @param {() => Promise<Trouble[] | void>} work @returns {Promise<import("../protocol").Answer<null>>} */
async function answer(work) {
  const troubles = await work().catch((error) => [Trouble.from(error, "folder")]);
  return troubles?.length
    ? { problems: troubles.map((trouble) => trouble.problem(trouble.why !== "keptBoth")) }
    : { ok: null };
}

/** @param {Map<string, Blob>} blobs */
async function contents(blobs) {
  checkSize(blobs.values());
  /** @type {import("./files.js").Files} */
  const files = new Map();
  for (const [path, blob] of blobs) files.set(path, await bytesOf(blob));
  return files;
}

/** @param {Workspace} workspace @param {File[]} chosen */
async function unpacked({ engine }, chosen) {
  if (chosen.length !== 1 || !/\.zip$/i.test(chosen[0].name)) {
    const all = new Map(chosen.map((file) => [file.webkitRelativePath || file.name, file]));
    return contents(gameIn(new Map([...all].filter(([path]) => isKept(path)))));
  }
  if (chosen[0].size > MOST_BYTES) throw new Trouble("tooLarge");
  const files = await engine.call("unzip", await bytesOf(chosen[0]));
  if (Array.isArray(files)) throw new Trouble(...files);
  return gameIn(files);
}

/** @param {Workspace} workspace @returns {NonNullable<import("../protocol").Backend["storage"]>} */
export function storage(workspace) {
  const { store } = workspace;
  return {
    canUseFolders: "showDirectoryPicker" in window,
    status: () =>
      workspace.inTurn(async () => {
        const { folder } = workspace;
        return {
          folder: folder && folder.handle.name,
          needsPermission: folder !== null && !(await folder.isAllowed()),
          isUnsaved: !store.state.hasCopy && (!folder || store.state.unsaved.size > 0),
        };
      }),
    openFolder: () =>
      answer(async () => {
        const folder = await Folder.pick();
        if (!folder) return;
        const files = await contents(await folder.list());
        await workspace.inTurn(() => workspace.open(files, folder));
      }),
    openFiles: (chosen) =>
      answer(async () => {
        const files = await unpacked(workspace, chosen);
        await workspace.inTurn(() => workspace.open(files, null));
      }),
    saveToFolder: () =>
      answer(async () => {
        // The browser asks the user only just after a click, so this does not wait for its turn.
        const known = workspace.folder;
        const folder = known && (await known.regain()) ? known : await (await Folder.pick())?.forGame();
        if (!folder) return;
        return workspace.inTurn(async () => {
          if (folder !== known) await workspace.attach(folder);
          return workspace.folder ? workspace.settle(workspace.folder) : [];
        });
      }),
    zip: () =>
      workspace.inTurn(async () => {
        const bytes = await workspace.engine.call("zip");
        store.state.hasCopy = true;
        await workspace.save();
        return new Blob([bytes], { type: "application/zip" });
      }),
    close: () => workspace.inTurn(() => workspace.open(new Map(), null)),
  };
}
