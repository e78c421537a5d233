/**
 * A text area turns every line end into `\n`. This gives its text with the original's line ends on all lines that were not touched.
 * @param {string} original
 * @param {string} edited
 */
export function withLineEnds(original, edited) {
  if (!original.includes("\r")) return edited;
  const ends = original.match(/\r\n?|\n/g) ?? [];
  const [before, after] = [original.split(/\r\n?|\n/), edited.split("\n")];
  const added = after.length - before.length;
  let same = 0;
  while (same < Math.min(before.length, after.length) && before[same] === after[same]) same++;
  // Lines come and go at the first one that differs, and new ones end like their neighbour.
  const endOf = (/** @type {number} */ line) => ends[line < same ? line : Math.max(same, line - added)] ?? ends.at(-1);
  return after.map((text, line) => (line < after.length - 1 ? text + endOf(line) : text)).join("");
}
