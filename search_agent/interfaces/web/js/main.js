// Starts the page, and keeps the conversation that its address names.

import { get, post } from "./api.js";
import { Composer, trying } from "./composer.js";
import { byId, fill, icon } from "./dom.js";
import { closeEvidence } from "./evidence.js";
import { History } from "./history.js";
import { language, loadLabels, t } from "./labels.js";
import { reviewPlan } from "./plan.js";
import { recall, remember } from "./storage.js";
import { Turn } from "./turn.js";

let turns = [];
let starting = null;
let composer, info;
const history = new History(
  () => turns.map((turn) => turn.run.id),
  (id) => turns.some((turn) => turn.run.id === id) && go(turns.findLast((turn) => turn.run.id !== id)?.run.id),
);

function go(runId) {
  window.history.replaceState(null, "", runId ? `#/runs/${runId}` : "#/");
  return openAddress();
}

function draw() {
  const isEmpty = !turns.length && !starting;
  document.body.classList.toggle("empty", isEmpty);
  [byId("welcome").hidden, byId("thread-title").hidden] = [!isEmpty, isEmpty];
  document.title = [turns[0]?.run.subject, "search-agent"].filter(Boolean).join(" – ");
  byId("engine").textContent = info.model ?? t("embedded");
  composer.draw(Boolean(starting) || turns.some((turn) => turn.isLive), turns.length > 0);
  history.refresh();
}

function add(run) {
  const turn = new Turn(run, draw);
  turns.push(turn);
  byId("thread").append(turn.node);
}

async function openAddress() {
  const { hash } = location;
  starting?.abort();
  closeEvidence();
  showSide(false);
  const runs = [];
  await trying(async () => {
    const [, id] = hash.match(/^#\/runs\/([\w-]+)$/) ?? [];
    if (!id) return;
    const run = await get(`runs/${id}`);
    const earlier = await Promise.all(run.earlier.map((one) => get(`runs/${one}`).catch(() => null)));
    runs.push(...earlier.filter(Boolean), run);
  });
  if (hash !== location.hash) return;
  for (const turn of turns.splice(0)) turn.leave();
  fill(byId("thread"));
  runs.forEach(add);
  composer.sources.restore(runs.at(-1)?.sources);
  draw();
  if (turns.length) turns.at(-1).node.scrollIntoView();
  else byId("query").focus();
}

async function send(task, asked, isReviewed) {
  const follows = turns.at(-1)?.run.id;
  const { signal } = (starting = new AbortController());
  closeEvidence();
  draw();
  try {
    const start = (outline) => post("runs", { task, ...asked, follows, outline });
    const run = await (isReviewed ? reviewPlan({ ...asked, follows }, byId("thread"), signal, start) : start());
    if (!run) return false;
    if (signal.aborted) {
      await post(`runs/${run.id}/cancel`);
      return false;
    }
    window.history.pushState(null, "", `#/runs/${run.id}`);
    add(run);
    turns.at(-1).node.scrollIntoView();
    return true;
  } finally {
    starting = null;
    draw();
  }
}

function stop() {
  starting?.abort();
  for (const turn of turns) if (turn.isLive) turn.stop();
}

function showSide(isShown) {
  const wasShown = document.body.classList.contains("side-shown");
  document.body.classList.toggle("side-shown", isShown);
  byId("menu").ariaExpanded = String(isShown);
  byId("main").inert = isShown;
  if (isShown !== wasShown) byId(isShown ? "new" : "menu").focus();
}

function wire() {
  for (const node of document.querySelectorAll("[data-icon]")) node.prepend(icon(node.dataset.icon));
  byId("skip").onclick = () => byId("query").focus();
  byId("menu").onclick = () => showSide(!byId("main").inert);
  byId("veil").onclick = () => showSide(false);
  byId("side").onclick = ({ target }) => target.closest("a") && showSide(false);
  addEventListener("keydown", (event) => event.key === "Escape" && showSide(false));
  addEventListener("resize", () => byId("menu").offsetParent || showSide(false));
  byId("theme").value = recall("theme");
  byId("theme").onchange = ({ target }) => remember("theme", (document.documentElement.dataset.theme = target.value));
  byId("labels").value = language;
  byId("labels").onchange = async ({ target }) => {
    remember("labels", target.value);
    await loadLabels();
    composer.sources.draw();
    await openAddress();
  };
}

await loadLabels();
wire();
document.body.classList.add("ready", "empty");
await trying(async () => {
  info = await get("info");
  composer = new Composer(info, send, stop);
  addEventListener("hashchange", openAddress);
});
if (composer) await openAddress();
