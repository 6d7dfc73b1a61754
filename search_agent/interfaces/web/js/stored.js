// A page's stored text, one block a line, with a quote marked in it.

import { el, fill } from "./dom.js";
import { t } from "./labels.js";

export const CELL_BAR = /(?<![^ ])\|(?![^ ])/;

const SHOWN_ROWS = 3;

/** A quote's cells, each with the name of its column. */
export function rowsOf({ rows = [] }) {
  const named = ({ column, text }, place) => [place > 0 && " · ", column && `${column}: `, el("b", {}, text)];
  return rows.length <= SHOWN_ROWS && rows.map((cells) => el("small.cells", { dir: "auto" }, cells.map(named)));
}

/** A long page is shown `around` the quote, and more of it on request. */
export function layPage(box, points, { start, end, is_code }, around = 4000) {
  const [from, to] = [Math.max(0, start - around), Math.min(points.length, end + around)];
  // Each line is a list of cells, and each cell a list of elements.
  const lines = [[[]]];
  for (const [first, last, tag] of [[from, start, "span"], [start, end, "mark"], [end, to, "span"]]) {
    points.slice(first, last).join("").split("\n").forEach((line, lineNumber) => {
      if (lineNumber) lines.push([[]]);
      (is_code ? [line] : line.split(CELL_BAR)).forEach((words, cellNumber) => {
        if (cellNumber) lines.at(-1).push([]);
        if (words) lines.at(-1).at(-1).push(el(tag, {}, words));
      });
    });
  }
  box.classList.toggle("code", Boolean(is_code));
  const widen = () => {
    layPage(box, points, { start, end, is_code }, around * 8);
    box.focus();
  };
  const more = () => el("button.link", { onclick: widen }, t("more_text"));
  fill(box, from > 0 && more(), blocksOf(lines), to < points.length && more());
  const offset = box.querySelector("mark").getBoundingClientRect().top - box.getBoundingClientRect().top;
  box.scrollTop += offset - box.clientHeight / 3;
}

/** A bar in a line by itself is as likely to be code, and stays. */
function blocksOf(lines) {
  const blocks = [];
  lines.forEach((cells, index) => {
    const [continues, goesOn] = [-1, 1].map((by) => cells.length > 1 && lines[index + by]?.length > 1);
    if (!continues) blocks.push(el(goesOn ? "table" : "p"));
    if (continues || goesOn) blocks.at(-1).append(el("tr", {}, cells.map((cell) => el("td", {}, cell))));
    else fill(blocks.at(-1), cells.map((cell, place) => [place > 0 && "|", cell]));
  });
  return blocks;
}
