// The panel that shows a quote where it stands, in the page's text as it was stored.

import { get } from "./api.js";
import { backingOf } from "./backing.js";
import { byId, el, fill, icon, iconButton, isWeb, link, notice } from "./dom.js";
import { day, moment, number, t } from "./labels.js";
import { CELL_BAR, layPage, rowsOf } from "./stored.js";

const KEPT_TEXTS = 12;
const panel = byId("evidence");
const hasRoom = matchMedia("(min-width: 1000px)");
const texts = new Map();
let shown = null;

export function showEvidence({ citations, names, said, opener, first }) {
  unmark();
  shown = { citations, names, said, opener };
  opener.closest(".backed")?.classList.add("examined");
  const before = opener.getBoundingClientRect().top;
  if (!panel.open) hasRoom.matches ? panel.show() : panel.showModal();
  // The text is set anew in a narrower column, and the reader's place must not move.
  scrollBy(0, opener.getBoundingClientRect().top - before);
  turnTo(Math.max(0, names.indexOf(first)));
  byId("evidence-title").focus({ preventScroll: true });
}

export function closeEvidence() {
  panel.close();
}

panel.addEventListener("close", () => {
  if (panel.open) return;
  unmark();
  if (document.activeElement === document.body || panel.contains(document.activeElement)) shown?.opener.focus();
});
addEventListener("keydown", (event) => event.key === "Escape" && closeEvidence());
hasRoom.addEventListener("change", closeEvidence);

function unmark() {
  document.querySelector(".examined")?.classList.remove("examined");
}

function turnTo(place, focused) {
  const { citations, names, said } = shown;
  const evidence = citations.evidence.get(names[place]);
  const step = (way, by) => {
    const button = iconButton(way, t(`quote_${way}`), () => turnTo((place + by + names.length) % names.length, way));
    return Object.assign(button, { id: `quote-${way}` });
  };
  fill(
    panel,
    el(
      "div.head",
      {},
      el("h2", { id: "evidence-title", tabindex: -1, "aria-describedby": said.backing && "evidence-backing" }, t("evidence")),
      names.length > 1 && [step("left", -1), el("span", { role: "status" }, t("n_of", place + 1, names.length)), step("right", 1)],
      iconButton("close", t("close"), closeEvidence),
    ),
    said.text && said.text !== evidence.quote && el("p.for", { dir: "auto" }, said.text),
    said.backing && backingOf(said),
    evidence.source ? quoted(evidence, citations) : computed(evidence, citations),
  );
  if (focused) byId(`quote-${focused}`).focus();
}

function quoted(evidence, citations) {
  const source = citations.sources.get(evidence.source);
  // The rows come with the names of their columns.
  const under = evidence.context.split(" — ").filter((part) => !(evidence.rows?.length && CELL_BAR.test(part))).join(" — ");
  const facts = [
    ["publisher", source.paper?.venue || source.publisher],
    ["published", source.published ? day(source.published) : String(source.paper?.year ?? t("undated"))],
    ["fetched", moment(source.fetched_at)],
    ["authors", source.paper?.authors.slice(0, 4).join(", ")],
    ["page", evidence.page && String(evidence.page)],
    ["place", evidence.place],
    ["under", !source.title.includes(under) && under],
  ].filter(([, value]) => value);
  const warnings = [
    source.paper?.retracted && "retracted",
    source.paper?.preprint && "preprint",
    evidence.kind === "snippet" && "snippet",
    evidence.ocr && "ocr",
    evidence.abstract_only && "abstract",
  ];
  const text = el("div.stored", { tabindex: 0, role: "document", "aria-label": t("stored"), dir: "auto" }, el("mark", {}, evidence.quote));
  const proof = el("p.proof", {}, t("loading"));
  textOf(citations.runId, source.sha256).then(
    (points) => {
      const stands = points.slice(evidence.start, evidence.end).join("") === evidence.quote;
      if (stands) layPage(text, points, evidence);
      fill(proof, icon(stands ? "supported" : "warning"), t(stands ? "stands" : "stands_not"), el("code", { title: source.sha256 }, source.sha256.slice(0, 10)));
    },
    () => fill(proof, icon("warning"), t("no_text")),
  );
  return [
    el(
      "div.origin",
      {},
      el("h3", { dir: "auto" }, el("span.cite", {}, source.id.slice(1)), source.title || source.publisher),
      el("dl", {}, facts.map(([key, value]) => el("div", {}, el("dt", {}, t(key)), el("dd", { dir: "auto" }, value)))),
      rowsOf(evidence),
      warnings.map((key) => key && notice(key === "retracted" ? "bad" : "open", t(key))),
      isWeb(evidence.link) && link(evidence.link, t("live_page"), icon("out")),
    ),
    text,
    proof,
  ];
}

/** Offsets count code points, which a string's own indices do not. */
function textOf(runId, sha256) {
  if (!texts.has(sha256)) {
    const loading = get(`runs/${runId}/texts/${sha256}`).then(({ text }) => Array.from(text));
    loading.catch(() => texts.delete(sha256));
    texts.set(sha256, loading);
    if (texts.size > KEPT_TEXTS) texts.delete(texts.keys().next().value);
  }
  return texts.get(sha256);
}

function queried(query, source) {
  const lines = [t("query_rows", number(query.rows), source.title || source.publisher), query.matched !== null && t("query_matched", number(query.matched)), ...query.notes];
  return [lines.map((line) => line && el("p", { dir: "auto" }, line)), el("pre", {}, `SHA-256 ${query.file_sha256 || query.sha256}`)];
}

function computed(evidence, citations) {
  const computation = citations.computations.get(evidence.computation);
  const query = computation?.query;
  const writer = query ? `query_by_${query.written_by}` : computation?.formula ? "by_formula" : "program";
  const inputs = evidence.inputs.filter((name) => citations.evidence.has(name));
  const showInputs = () => citations.show(inputs, { text: evidence.quote }, shown.opener);
  return el(
    "div.stored.worked",
    { tabindex: 0, role: "document", "aria-label": t("computation") },
    el("h3", {}, t(query ? "query_result" : writer === "program" ? "output" : "formula_result")),
    el("p", {}, el("mark", {}, evidence.quote)),
    computation && [el("h3", {}, t(writer, computation.runner)), el("pre", {}, computation.code)],
    query && queried(query, citations.sources.get(query.source)),
    inputs.length > 0 && el("button", { onclick: showInputs }, t("inputs", inputs.length)),
  );
}
