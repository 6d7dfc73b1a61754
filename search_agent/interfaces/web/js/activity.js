// What a run is doing: its stage, its queries and the pages that it reads. None of this is the answer.

import { badge } from "./citations.js";
import { announce, el, fill, icon, link, placeOf } from "./dom.js";
import { number, t } from "./labels.js";

const MOST_LINES = 150;
const SUBJECT_CHARS = 120;
const ACTION_ICONS = { search: "search", open: "out", find: "page", read: "page" };

export class Activity {
  #title = el("span.title");
  #counts = el("small");
  #bar = el("progress", { hidden: true, "aria-label": t("progress") });
  #lists = Object.fromEntries(["plan", "investigation", "queries", "pages", "verdicts"].map((key) => [key, new Lines(key)]));
  #stage = t("starting");

  constructor() {
    const summary = el("summary", {}, el("span.pulse"), this.#title, icon("right"), this.#counts);
    const lists = Object.values(this.#lists).map((lines) => lines.node);
    this.node = el("details.activity", {}, summary, el("div.steps", {}, this.#bar, lists));
  }

  begin() {
    this.node.classList.add("live");
    this.node.open = true;
    this.#say(this.#stage);
  }

  end(usage) {
    this.node.classList.remove("live");
    this.node.open = false;
    this.#bar.hidden = true;
    this.#title.textContent = t("steps");
    this.#counts.textContent = usage ? spent(usage) : "";
  }

  hear(event) {
    const { plan, investigation, queries, pages, verdicts } = this.#lists;
    switch (event.type) {
      case "queued":
        return this.#say((this.#stage = t("queued")));
      case "stage_started":
        return this.#say((this.#stage = t(event.stage)));
      case "connected":
        return this.#say(this.#stage);
      case "disconnected":
        return this.#say(t("reconnecting"));
      case "model_called":
        return this.#say(event.state === "queued" ? t("model_busy") : this.#stage, false);
      case "progressed":
        return this.#advance(event);
      case "planned":
        return event.plan.parts.forEach(({ text }) => plan.put(text, text));
      case "outlined":
        return event.topics.forEach(({ question }) => plan.put(question, question));
      case "acted": {
        const words = t(`action_${event.action}`, shortened(event.subject));
        this.#say(words);
        return investigation.put([event.claim, event.step, event.action, event.subject].join("\n"), icon(ACTION_ICONS[event.action] ?? "right"), el("span", {}, words));
      }
      case "searched": {
        const outcome = event.error ?? t("hits", event.urls.length);
        return queries.put(event.backend + event.query, icon("search"), el("span", {}, event.query), el("small", {}, `${event.backend} · ${outcome}`));
      }
      case "page_read":
        return pages.put(event.url, icon("page"), link(event.url, event.title || placeOf(event.url)), el("small", {}, placeOf(event.url)));
      case "page_skipped":
        return pages.put(event.url, icon("warning"), el("s", {}, placeOf(event.url)), el("small", {}, event.reason));
      case "judged":
        return verdicts.put(event.claim, badge(event.verdict, t(event.verdict)), el("span", {}, event.claim));
      case "gated":
        return verdicts.put(Symbol(), icon("warning"), el("span", {}, t(`gate_${event.outcome}`)));
    }
  }

  #say(words, aloud = true) {
    if (!this.node.classList.contains("live")) return;
    this.#title.textContent = words;
    if (aloud) announce(words);
  }

  #advance({ task, done, total, unit, seconds_left: left }) {
    // A wait with nothing to count, such as for a worker, is told in the server's own words.
    if (total === 1 && unit === "steps") return void (this.#counts.textContent = task);
    Object.assign(this.#bar, { max: total, value: done, hidden: done >= total });
    const count = unit === "bytes" ? t("megabytes", number(done / 1e6), number(total / 1e6)) : t("n_of", number(done), number(total));
    const words = [unit !== "steps" && t(`preparing_${unit}`), count, left >= 2 && t("time_left", number(left))];
    this.#counts.textContent = done < total ? words.filter(Boolean).join(" · ") : "";
  }
}

/** A titled list in which each key has one line. */
class Lines {
  #lines = new Map();
  #list = el("ul", { tabindex: 0 });
  #title = el("h3");

  constructor(name) {
    this.name = name;
    this.#list.setAttribute("aria-label", t(name));
    this.node = el(`div.${name}`, { hidden: true }, this.#title, this.#list);
  }

  put(key, ...children) {
    const isAtEnd = this.#list.scrollTop + this.#list.clientHeight >= this.#list.scrollHeight - 4;
    if (!this.#lines.has(key)) this.#lines.set(key, this.#list.appendChild(el("li", { dir: "auto" })));
    fill(this.#lines.get(key), children);
    if (this.#list.children.length > MOST_LINES) this.#list.firstChild.remove();
    this.#title.textContent = `${t(this.name)} · ${number(this.#lines.size)}`;
    this.node.hidden = false;
    if (isAtEnd) this.#list.scrollTop = this.#list.scrollHeight;
  }
}

/** On one line, and with no mark that could turn the words around it. */
function shortened(text) {
  const letters = [...text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  return letters.slice(0, SUBJECT_CHARS).join("") + (letters.length > SUBJECT_CHARS ? "…" : "");
}

function spent(usage) {
  const tokens = usage.prompt_tokens + usage.completion_tokens;
  const counts = { n_searches: usage.searches, n_pages: usage.fetches, n_tokens: tokens, n_cached: usage.cache_hits };
  return [
    ...Object.entries(counts).map(([key, count]) => count && t(key, number(count))),
    usage.cost && `$${number(usage.cost, 4)}`,
    t("seconds", number(usage.seconds, 1)),
  ].filter(Boolean).join(" · ");
}
