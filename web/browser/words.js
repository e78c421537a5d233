// What this back end has to say itself. Each message comes with its remedy.

const WORDS = {
  damaged: [
    ["the zip is damaged, has a password, or is packed in an unusual way", "unpack it, and open its folder"],
    ["这个 zip 已损坏、设有密码，或用了少见的压缩方式", "先解压，再打开解压出的文件夹"],
  ],
  outside: [
    ["`{}` in the zip leads outside the game's folder", "make the zip again, from the game's folder alone"],
    ["zip 中的 `{}` 指向游戏文件夹之外", "只用游戏文件夹重新打包"],
  ],
  link: [
    ["`{}` in the zip is a link", "make the zip again, with the file itself"],
    ["zip 中的 `{}` 是一个链接", "换成文件本身，再重新打包"],
  ],
  twice: [
    ["the zip has `{}` twice", "make the zip again, from the game's folder alone"],
    ["zip 中有两个 `{}`", "只用游戏文件夹重新打包"],
  ],
  bomb: [
    ["the zip would unpack to over 100 times its size", "if you trust it, unpack it and open its folder"],
    ["这个 zip 解压后会超过原大小的 100 倍", "如果信得过它，请先解压，再打开文件夹"],
  ],
  tooLarge: [
    [
      "a game in the browser may have at most 10,000 files and 500 MB",
      "open the game's own folder, or use `cropmark edit`",
    ],
    ["浏览器中的游戏最多只能有 10,000 个文件、500 MB", "只打开游戏自己的文件夹，或改用 `cropmark edit`"],
  ],
  noGame: [
    ["there is no cards.toml in it", "open a folder or a zip that has one, or start a new game"],
    ["其中没有 cards.toml", "打开含有该文件的文件夹或 zip，或新建一个游戏"],
  ],
  severalGames: [
    ["there are several games in it: {}", "open the folder of one"],
    ["其中有多个游戏：{}", "打开其中一个的文件夹"],
  ],
  taken: [
    ["that folder has another `{}`, so nothing was saved", "choose an empty folder"],
    ["该文件夹里已有另一个 `{}`，因此没有保存", "选一个空文件夹"],
  ],
  conflict: [
    [
      "`{}` was changed both here and in the folder, so it is not being saved",
      "save to the folder, which keeps both versions",
    ],
    ["`{}` 在这里和文件夹里都被改过，因此没有保存", "保存到文件夹，两个版本都会保留"],
  ],
  keptBoth: [
    [
      "the folder's version is now open, and yours is beside it as `{}`",
      "copy over what you need, and delete that file",
    ],
    ["现在打开的是文件夹里的版本，你的版本另存为 `{}`", "把需要的内容复制过来，再删除该文件"],
  ],
  folder: [
    ["the folder cannot be used: {}", "save to a folder again, or save a zip"],
    ["无法使用该文件夹：{}", "重新保存到文件夹，或保存为 zip"],
  ],
  busy: [
    ["a file keeps changing in the folder, so nothing was written", "try again"],
    ["文件夹里有文件在不断变化，因此没有写入", "请再试一次"],
  ],
  notKept: [
    ["this browser does not keep your work across a reload: {}", "save a zip before you leave"],
    ["此浏览器无法在刷新后保留你的工作：{}", "离开前请保存为 zip"],
  ],
  offline: [
    ["`{}` could not be downloaded; your files are unchanged", "check the connection, and reload the page"],
    ["无法下载 `{}`；你的文件没有变动", "检查网络连接，再刷新页面"],
  ],
  tooDeep: [
    [
      "a drawing or an expression nests too deeply for this browser; your files are unchanged",
      "ungroup or simplify it, or use `cropmark edit`",
    ],
    ["某个图形或表达式嵌套过深，此浏览器无法处理；你的文件没有变动", "取消编组或加以简化，或改用 `cropmark edit`"],
  ],
  crashed: [
    [
      "cropmark stopped ({}); your files are unchanged, but earlier edits can no longer be undone",
      "save a zip, and please report this",
    ],
    ["cropmark 意外停止（{}）；你的文件没有变动，但之前的修改无法再撤销", "请保存为 zip，并报告这个问题"],
  ],
};

/** @typedef {keyof typeof WORDS} Why */

let isChinese = navigator.language.startsWith("zh");

/** @param {string} language */
export function speak(language) {
  isChinese = language === "zh";
}

/** Something that the user is to be told. */
export class Trouble extends Error {
  /** @param {Why} why */
  constructor(why, detail = "") {
    super(WORDS[why][Number(isChinese)][0].replace("{}", () => detail));
    this.why = why;
    this.detail = detail;
  }

  /** @param {unknown} error @param {Why} otherwise */
  static from(error, otherwise) {
    return error instanceof Trouble
      ? error
      : new Trouble(otherwise, error instanceof Error ? error.message : String(error));
  }

  /** @returns {import("../protocol").Problem} */
  problem(isError = true) {
    const { message } = new Trouble(this.why, this.detail);
    const remedy = WORDS[this.why][Number(isChinese)][1];
    return { isError, message, remedy, file: null, line: null, pieces: [], field: null, variable: null };
  }
}
