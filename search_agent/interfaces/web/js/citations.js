// What a run cites, and the elements that lead from its words to their evidence.

import { remarkOn } from "./backing.js";
import { el, icon } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { day, t } from "./labels.js";
import { rowsOf } from "./stored.js";

const TONES = {
  supported: "supported",
  answered: "supported",
  contradicted: "contradicted",
  failed: "contradicted",
  disputed: "disputed",
};

export const toneOf = (outcome) => TONES[outcome] ?? "open";

export const badge = (outcome, words) =>
  el(`span.badge.${toneOf(outcome)}`, {}, icon(outcome === "failed" ? "warning" : toneOf(outcome)), words);

export class Citations {
  evidence = new Map();
  sources = new Map();
  computations = new Map();

  constructor(runId) {
    this.runId = runId;
  }

  /** From a result, or from a piece of a report. */
  learn(known) {
    this.language = known.language;
    for (const kind of ["evidence", "sources", "computations"]) {
      for (const one of known[kind] ?? []) this[kind].set(one.id, one);
    }
    return this;
  }

  sourceOf(name) {
    return this.sources.get(this.evidence.get(name)?.source);
  }

  markerOf(name) {
    const { source, computation } = this.evidence.get(name);
    return source?.slice(1) ?? computation;
  }

  byline(source) {
    return `${source.publisher} · ${source.published ? day(source.published) : t("undated")}`;
  }

  /** `said` has the words that the evidence is for, and their backing if they are a statement. */
  show(names, said, opener, first) {
    showEvidence({ citations: this, names, said, opener, first });
  }

  /** One button for each source, so that a keyboard reaches whatever a click does. */
  markers(names, said) {
    const firsts = new Map(names.toReversed().map((name) => [this.markerOf(name), name]));
    return [...firsts]
      .sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }))
      .map(([marker, name]) => {
        const source = this.sourceOf(name);
        const label = source ? t("source_n", marker, source.title || source.publisher) : `${t("computation")} ${marker}`;
        const onclick = (event) => {
          event.stopPropagation();
          this.show(names, said, event.currentTarget, name);
        };
        return el("button.cite", { "aria-label": label, title: label, "aria-haspopup": "dialog", onclick }, marker);
      });
  }

  /** An element of this name, which opens the span's evidence wherever it is clicked. `words` may have marks. */
  cited(name, span, attributes = {}, words = span.backing === "judgement" ? el("i", {}, span.text) : span.text) {
    const { evidence } = span;
    const remark = span.has_remark && remarkOn(span);
    if (!evidence.length) return el(name, attributes, words, remark);
    const markers = this.markers(evidence, span);
    // A drag that selects words is no click.
    const onclick = () => getSelection().isCollapsed && this.show(evidence, span, markers[0]);
    return el(`${name}.backed`, { ...attributes, onclick }, words, el("span.cites", {}, "\u2060", markers), remark);
  }

  quote(span) {
    const source = this.sourceOf(span.evidence[0]);
    const evidence = this.evidence.get(span.evidence[0]) ?? {};
    const words = this.cited(evidence.is_code ? "pre" : "span", span, { dir: "auto" });
    const about = source && [this.byline(source), evidence.place, evidence.ocr && t("ocr")].filter(Boolean).join(" · ");
    return el("blockquote", {}, words, rowsOf(evidence), about && el("small", {}, about));
  }

  /** Each is a value, or nothing, and the quotes for it. */
  sides(sides) {
    const side = ([value, ...quotes]) =>
      el("li", {}, value.text && this.cited("strong", value), quotes.map((one) => this.quote(one)));
    return el("ul.sides", {}, sides.map(side));
  }
}
