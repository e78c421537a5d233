// What the page asks the engine, and what it gets back. A request is `{ op, ...arguments }` in JSON, and an
// answer is `{ ok: reply }` or `{ problems }`. Lengths are in mm, and messages in the language of `speak`.

/** A piece, by its place among all that its component declares, from 0. */
export type Address = { component: string; index: number };
export type Picture = { key: string; width: number; height: number };
/** Changes whenever what an edit would overwrite has changed. */
export type Stamp = string;

export type Problem = {
  isError: boolean;
  message: string;
  remedy: string;
  file: string | null;
  line: number | null;
  pieces: Address[];
  field: string | null;
  variable: string | null;
};

export type Piece = {
  /** `null` for one that has been removed since the baseline. */
  index: number | null;
  name: string;
  count: number;
  /** All its fields and all that is printed on it, for searching. */
  words: string;
  /** Its pages. With an error: its last good ones, or else what can be drawn of it, if anything. */
  front: Picture[];
  /** Whether or not backs are printed. */
  back: Picture | null;
  hasError: boolean;
  change: { kind: string; label: string; details: string[]; earlier: Picture[] } | null;
};
export type Component = {
  id: string;
  title: string;
  kind: "card" | "token" | "standee" | "board" | "sheet" | "box";
  total: number;
  pieces: Piece[];
};
export type View = {
  /** Without a game file, the page offers `start`. */
  hasGame: boolean;
  title: string;
  /** What changes are counted from: what was printed, a git revision, or else the state at the start. */
  baseline: { kind: "printed" | "revision" | "start"; name: string };
  changes: number;
  /** The last good ones, if the game cannot be read at all. */
  components: Component[];
  problems: Problem[];
};

/** A box of a template, as it lies on one side of a piece. */
export type Box = {
  name: string;
  /** The template that it is written in, or that a `use` names. */
  template: string;
  /** An index into the side's boxes. The face is box 0. */
  parent: number | null;
  /** Which of the side's pictures it starts on. Only a sheet that runs on has several. */
  page: number;
  x: number;
  y: number;
  width: number;
  height: number;
  /** In degrees about its middle, with the turns of the boxes around it. */
  rotate: number;
  /** The thickness of its border, from which the boxes in it are placed. */
  border: number;
  isAbsolute: boolean;
  content: "text" | "art" | "boxes";
  /** The piece's fields behind what it shows, the likeliest first. */
  fields: string[];
};
export type Side = { pictures: Picture[]; boxes: Box[] };

/**
 * A value as it is written: text without its quotes and with its expressions, or else a number, a switch,
 * a list or a table as TOML. What is written back keeps its kind where it can.
 */
export type Written = { text: string; kind: "text" | "number" | "switch" | "toml" };
export type Cell = Written & {
  /** What it works out to, if that is something else. */
  value: string | null;
  /** Whether it comes from the component's defaults. */
  isInherited: boolean;
};
export type Row = {
  index: number;
  stamp: Stamp;
  /** A back's are `back.NAME`, and options are `options.NAME`. */
  cells: Record<string, Cell>;
  /** Why it cannot be edited here, and where it can. */
  readOnly: string | null;
};
export type Table = {
  /** Those that any piece has, and then those that its template could show. */
  columns: string[];
  /** Just the first of those. */
  written: string[];
  rows: Row[];
  /** The component's own keys, such as `title`, `size`, `look` and `back`. */
  settings: Record<string, Written>;
  stamp: Stamp;
  /** Why no piece can be added here. */
  readOnly: string | null;
};

/** In these, a `text` of `null` removes the key. */
export type Edit =
  | { kind: "field"; piece: Address; field: string; text: string | null }
  /** Appends rows; or, with `at`, writes them over those from there on. */
  | { kind: "rows"; component: string; at?: number; rows: Record<string, string>[] }
  /** Cells as a spreadsheet copies them, from `at` on or appended. A first row that names columns is a header. */
  | { kind: "paste"; component: string; at?: number; columns: string[]; text: string }
  | { kind: "duplicate"; piece: Address }
  | { kind: "remove"; piece: Address }
  | { kind: "addComponent"; of: Component["kind"]; id: string }
  /** A key of a component; or, without one, a dotted key of the game such as `vars.damage` or `game.look`. */
  | { kind: "setting"; component?: string; key: string; text: string | null }
  /** Stores the file in the game, and names it in the field. */
  | { kind: "picture"; piece: Address; field: string; name: string; base64: string }
  /** A built-in or a drawing is first extended by a file of the game's own. */
  | { kind: "box"; piece: Address; isBack: boolean; template: string; box: string; keys: Record<string, string | null> }
  /** Without a stamp it is a new file, and one that is there already is a conflict. */
  | { kind: "file"; path: string; text: string };

export type History = { canUndo: boolean; canRedo: boolean };
export type Edited = History & {
  /** If set, nothing was written: ask, and send it again with `force`, or drop it. */
  conflict: { message: string; theirs: string | null } | null;
  /** For the next edit of the same thing. */
  stamp: Stamp | null;
  /** Something that the user must be told. */
  note?: string;
  /** The piece that was added. */
  piece: Address | null;
};

/** Flags of `cropmark build` without their dashes, such as `{ paper: "letter", "save-ink": "true" }`. */
export type Flags = Record<string, string>;
export type Upload = { path: string; base64: string };
export type Made = {
  /** Names it to `Backend.download` and to `printed`. */
  ticket: string;
  files: { name: string; description: string }[];
  /** The details of a line follow it, indented. */
  swaps: { heading: string; lines: string[] }[];
  problems: Problem[];
};

export type Operations = {
  speak: [{ language: "en" | "zh" }, null];
  view: [object, View];
  /** Quick, since it draws nothing else. */
  piece: [{ piece: Address }, { front: Side; back: Side | null; problems: Problem[] }];
  /** `flags` in the reply are all that apply: the given ones, the game's, and those of the last build. */
  sheets: [
    { flags: Flags; changed: boolean },
    { flags: Flags; files: { name: string; description: string; pages: (Picture & { pieces: Address[] })[] }[] },
  ];
  /** Each figure is there for now, and for the baseline if the deck is in that. */
  stats: [
    { component: string; by?: string; draw?: number; atLeast?: number; matching?: string },
    {
      curves: { field: string; points: { value: string; count: number; before: number | null }[] }[];
      odds: { chance: number; before: number | null } | null;
      /** Warnings, such as of a value in `matching` that no card has. */
      problems: Problem[];
    },
  ];
  /** `name` is what to write in a field. */
  icons: [{ words: string }, { name: string; label: string; picture: Picture }[]];
  /** The PDFs; only the changed pieces, with the swap list; or an export, as one zip. That takes the flags of `cropmark export`. */
  make: [{ flags: Flags; changed: boolean; export?: string }, Made];
  /** What can be marked as printed: the PDFs that were handed out, newest first. */
  handedOut: [object, { ticket: string; description: string; isCurrent: boolean; isMarked: boolean }[]];
  printed: [{ ticket: string }, { message: string }];
  choices: [object, { looks: string[]; exports: string[]; papers: string[]; sizes: string[]; fonts: string[] }];

  /** With `index`, only that row. */
  table: [{ component: string; index?: number }, Table];
  /** `order` has the names of `vars` as the file lists them. */
  settings: [
    object,
    History & { stamp: Stamp; vars: Record<string, Cell>; order: string[]; game: Record<string, Written> },
  ];
  /** `keys` are those that the box has, inherited ones included. */
  box: [{ piece: Address; isBack: boolean; template: string; box: string }, { stamp: Stamp; keys: Record<string, Cell>; file: string }];
  files: [object, { path: string; isText: boolean }[]];
  read: [{ path: string }, { text: string; stamp: Stamp }];
  /** Edits with the same `group`, one after the other, are undone as one. */
  edit: [{ edit: Edit; stamp?: Stamp; force?: boolean; group?: string }, Edited];
  undo: [{ force?: boolean }, Edited];
  redo: [{ force?: boolean }, Edited];
  /** A new game: in a look, around a spreadsheet or pictures, or as these files if one is a `cards.toml`. */
  start: [{ look?: string; files?: Upload[]; sheet?: string; encoding?: string }, { notes: string[] }];
};

export type Answer<T> = { ok: T; problems?: undefined } | { ok?: undefined; problems: Problem[] };

/** `local.js` asks the program, and `browser/backend.js` asks the engine in a worker. */
export interface Backend {
  isReadOnly: boolean;
  ask<K extends keyof Operations>(op: K, request: Operations[K][0]): Promise<Answer<Operations[K][1]>>;
  /** An address for an `<img>`. */
  picture(key: string): Promise<string>;
  download(ticket: string, name: string): Promise<Blob>;
  /** `changed`: a file changed outside, or the program is back. `lost`: it does not answer. */
  listen(listener: (event: "changed" | "lost") => void): void;
  /** Our own games, to `start` from. */
  examples(): Promise<{ id: string; title: string }[]>;
  example(id: string): Promise<Upload[]>;
  /** Only in the browser alone, where there is no folder to begin with. */
  storage?: {
    canUseFolders: boolean;
    /** The folder that changes are saved to, if any; and whether some are in no folder or zip yet. */
    status(): Promise<{ folder: string | null; needsPermission: boolean; isUnsaved: boolean }>;
    openFolder(): Promise<Answer<null>>;
    /** One zip, or the files of a folder from an `<input webkitdirectory>`. */
    openFiles(files: File[]): Promise<Answer<null>>;
    saveToFolder(): Promise<Answer<null>>;
    zip(): Promise<Blob>;
    /** Forgets the game, so that another can be started. */
    close(): Promise<void>;
  };
}
