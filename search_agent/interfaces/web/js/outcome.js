// All that stands around a finished run's text: its status, its sources, its leads and its claims.

import { answerOf } from "./answer.js";
import { backingLine } from "./backing.js";
import { checkedText, footingOf, tallyOf } from "./checked.js";
import { badge } from "./citations.js";
import { el, icon, link, notice, placeOf } from "./dom.js";
import { number, t } from "./labels.js";

export function outcomeOf(result, layout, citations) {
  const isCheck = result.task === "check";
  const isReworded = result.task === "ask" && result.interpreted_query && !result.query.includes(result.interpreted_query);
  const status = isCheck ? tallyOf(result, layout) : [badge(result.status, t(result.status)), result.task === "ask" && result.claims.length === 1 && footingOf(result.claims[0])];
  return [
    el("p.verdict", {}, status, el("small.engine", {}, result.model && result.engine === "llm" ? result.model : t("embedded"))),
    isReworded && el("p.aside", { dir: "auto" }, t("understood", result.interpreted_query)),
    el("div.text", { lang: result.language, dir: "auto" }, (isCheck ? checkedText : answerOf)(result, layout, citations)),
    backingLine(layout.backing),
    result.detail && notice(result.status === "failed" ? "bad" : "open", result.detail),
    sourcesOf(result, citations),
    layout.shows_leads && result.leads.length > 0 && leadsOf(result),
    !isCheck && result.status !== "failed" && result.claims.length > 0 && reasoningOf(result, layout, citations),
  ];
}

function sourcesOf({ sources, evidence }, citations) {
  const card = (source) => {
    const names = evidence.filter((one) => one.source === source.id).map((one) => one.id);
    return el(
      "button",
      { "aria-haspopup": "dialog", onclick: (event) => citations.show(names, {}, event.currentTarget) },
      el("span.cite", {}, source.id.slice(1)),
      el("b", { dir: "auto" }, source.title || source.publisher),
      el("small", {}, source.paper?.retracted ? t("retracted") : citations.byline(source)),
    );
  };
  return sources.length > 0 && [el("h3.part", {}, t("sources")), el("ul.sources", {}, sources.map((one) => el("li", {}, card(one))))];
}

function leadsOf({ leads }) {
  const lead = ({ link: address, url, title, text, retracted, place, ocr, is_code }) => {
    const about = [retracted ? t("retracted") : placeOf(url), place, ocr && t("ocr")].filter(Boolean).join(" · ");
    return el("li", { dir: "auto" }, link(address, title || placeOf(url)), " ", el("small", {}, about), el(is_code ? "pre" : "p", {}, text));
  };
  return [el("h3.part", {}, t("leads")), el("ul.leads", {}, leads.map(lead))];
}

function reasoningOf({ claims }, layout, citations) {
  const line = (claim, index) =>
    el(
      "li",
      {},
      el("p.verdict", {}, badge(claim.verdict, t(claim.verdict)), footingOf(claim)),
      el("p", { dir: "auto" }, citations.cited("span", claim)),
      [...layout.notes[index], claim.rationale].map((words) => words && el("p.aside", { dir: "auto" }, words)),
      claim.missing_dimensions.length > 0 && el("p.aside", {}, t("missing", claim.missing_dimensions.join("; "))),
    );
  return el(
    "details.reasoning",
    {},
    el("summary", {}, t("claims", number(claims.length)), icon("right")),
    el("p.aside", {}, t("claims_hint")),
    el("ol", {}, claims.map(line)),
  );
}
