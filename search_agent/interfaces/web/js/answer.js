// An answer's or a report's text, from the blocks that the server laid out.

import { download, request } from "./api.js";
import { el, icon, notice } from "./dom.js";
import { language, t } from "./labels.js";

const FIGURE = /^\W{0,4}\d.{0,24}$/;
const LONGEST_LEAD = 120;

/** `result` is missing while a report is still being written. */
export function blocksOf(layout, citations, result) {
  const nodes = [];
  const tables = [...(result?.tables ?? [])];
  let parent = null;
  for (const block of layout.blocks) {
    if (!block.is_gap) parent = null;
    else if (!parent) nodes.push(el("div.gap", {}, icon("open"), (parent = el("div"))));
    const last = parent ? parent.lastChild : nodes.at(-1);
    const add = (node) => (parent ? parent.append(node) : nodes.push(node));
    const list = block.number ? "ol" : "ul";
    if (block.kind === "table") add(table(block, citations, tables.shift()));
    else if (block.kind === "chart") add(picture(result && citations.runId, `${block.name}.png`, block.spans[0].text));
    else if (block.kind !== "item") add(prose(block, citations));
    else if (last?.localName === list) last.append(prose(block, citations));
    else add(el(list, {}, prose(block, citations)));
  }
  return nodes;
}

export function answerOf(result, layout, citations) {
  const [first, ...rest] = layout.blocks;
  const short = result.task === "ask" && result.short_answer?.length <= LONGEST_LEAD && result.short_answer;
  const isLead = short && first.kind === "paragraph" && [short, `${short}.`].includes(first.spans[0].text);
  const lead = isLead && first.spans[0].evidence.length ? { ...first.spans[0], text: short } : layout.short_answer;
  const drawn = Object.values(layout.images).flat();
  return [
    short && el("p.lead", {}, citations.cited("span", lead)),
    blocksOf({ blocks: isLead ? rest : layout.blocks }, citations, result),
    drawn.map((name) => [picture(citations.runId, name, t("drawn")), el("p.aside", {}, t("drawn"))]),
  ];
}

function prose(block, citations) {
  const spans = () => block.spans.map((span) => [citations.cited("span", span), " "]);
  switch (block.kind) {
    case "heading":
      return el(`h${Math.min(block.level + 2, 6)}`, {}, citations.cited("span", block.spans[0]));
    case "quote":
      return citations.quote(block.spans[0]);
    case "code":
      return el("div.code", {}, el("pre", {}, block.spans[0].text), citations.cited("span", block.spans[0], {}, ""));
    case "item":
      return el("li", { value: block.number > 0 && block.number }, spans());
    case "unsourced":
      return el("p.unsourced", {}, el("b", {}, block.name), " ", spans());
    case "caution":
      return el("p.notice.open.caution", { lang: language }, icon("warning"), el("span", {}, t(block.name)));
    case "dispute":
      return el("div.dispute", {}, el("p", {}, icon("disputed"), spans()), citations.sides(block.rows));
    default:
      return el("p", {}, spans());
  }
}

function table({ rows: [header, ...rows] }, citations, data) {
  const isFigure = header.map((_, column) => column > 0 && rows.every(({ [column]: { text } }) => !text || FIGURE.test(text)));
  const kind = (tag, column) => (isFigure[column] ? `${tag}.figure` : tag);
  const cell = (span, column) =>
    span.text
      ? citations.cited(kind(column ? "td" : "th", column), span, { scope: !column && "row" })
      : el(`${kind("td", column)}.empty`, { title: t("not_established") }, icon("open"), el("span.unseen", {}, t("not_established")));
  const grid = el(
    "table",
    {},
    el("thead", {}, el("tr", {}, header.map((span, column) => el(span.text ? kind("th", column) : "td", { scope: span.text && "col" }, span.text)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, row.map(cell)))),
  );
  const save = (event) =>
    download(`runs/${citations.runId}/files/${data.id}.csv`, `${data.id}.csv`).catch((error) => event.target.after(notice("bad", error.message)));
  return el("div.table", {}, el("div.scrolls", {}, grid), data && el("button.link", { onclick: save }, icon("save"), "CSV"));
}

function picture(runId, name, alt) {
  const figure = el("figure.waiting", {}, el("figcaption", {}, alt));
  if (!runId) return figure;
  request("GET", `runs/${runId}/files/${name}`)
    .then(async (response) => {
      const image = el("img", { alt, src: URL.createObjectURL(await response.blob()) });
      figure.classList.remove("waiting");
      figure.replaceChildren(image);
    })
    .catch((error) => figure.replaceWith(notice("bad", error.message)));
  return figure;
}
