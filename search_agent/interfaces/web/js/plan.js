// Lets the user edit a report's sub-questions before anything is spent on them.

import { post } from "./api.js";
import { announce, el, fill, icon, iconButton, notice } from "./dom.js";
import { t } from "./labels.js";

const MOST_QUESTIONS = 30;

/** Resolves to what `start` makes of the outline, or to null if the user gives it up. */
export async function reviewPlan(asked, thread, signal, start) {
  const body = el("div.planned", {}, el("p.aside", {}, el("span.pulse"), t("planning")));
  const card = thread.appendChild(el("article.turn", {}, el("h2", { dir: "auto" }, asked.query), body));
  card.scrollIntoView();
  announce(t("planning"));
  try {
    const { outline } = await post("plans", asked, signal);
    return await new Promise((resolve) => {
      signal.addEventListener("abort", () => resolve(null));
      fill(body, editor(outline, start, resolve));
      body.querySelector("textarea").focus();
    });
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  } finally {
    card.remove();
  }
}

function editor(outline, start, done) {
  const add = el("button", { onclick: () => list.children.length < MOST_QUESTIONS && list.appendChild(line("")).querySelector("textarea").focus() }, icon("plus"), t("plan_add"));
  const line = (question) => {
    const drop = () => {
      item.remove();
      add.focus();
    };
    const input = el("textarea", { rows: 2, maxlength: 400, dir: "auto", "aria-label": t("subquestion") }, question);
    const item = el("li", {}, el("div", {}, input, iconButton("close", t("remove"), drop)));
    return item;
  };
  const list = el("ol", {}, outline.map(line));
  const problem = el("div", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const questions = [...list.querySelectorAll("textarea")].map((input) => input.value.trim()).filter(Boolean);
    if (!questions.length) return add.click();
    submit.disabled = true;
    await start(questions).then(done, (error) => fill(problem, notice("bad", error.message)));
    submit.disabled = false;
  };
  const submit = el("button.primary", { type: "submit" }, t("plan_start"));
  const cancel = el("button", { onclick: () => done(null) }, t("cancel"));
  return el("form", { onsubmit }, el("h3", {}, t("plan_title")), list, problem, el("div.actions", {}, submit, add, cancel));
}
