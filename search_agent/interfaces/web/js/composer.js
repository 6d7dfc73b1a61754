// The box in which a question is written.

import { byId } from "./dom.js";
import { t } from "./labels.js";
import { Sources } from "./sources.js";

const form = byId("composer");
const query = byId("query");

/** Runs a step, and shows its error above the box. */
export async function trying(work) {
  byId("problem").hidden = true;
  try {
    await work();
  } catch (error) {
    Object.assign(byId("problem"), { textContent: error.message, hidden: false });
  }
}

export class Composer {
  #isBusy = false;
  #isFollowUp = false;

  /** `send` resolves to whether the run has started. Until then the words stay in the box. */
  constructor(info, send, stop) {
    this.sources = new Sources(info, trying);
    form.onsubmit = (event) => {
      event.preventDefault();
      trying(() => this.#submit(send));
    };
    form.onchange = ({ target }) => target.name === "task" && this.#changeTask();
    query.oninput = grow;
    query.onkeydown = (event) => {
      // Enter also ends the choice of a Chinese word, and starts a line of a text to check.
      const isMeant = this.task === "check" ? event.ctrlKey || event.metaKey : !event.shiftKey;
      if (event.key === "Enter" && isMeant && !event.isComposing && event.keyCode !== 229) form.onsubmit(event);
    };
    // It takes the place of Send, and so would get the second half of a double click.
    byId("stop").onclick = (event) => event.detail < 2 && stop();
    byId("show-options").onclick = () => showOptions(byId("options").hidden);
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      const files = [...event.dataTransfer.files];
      if (files.length) event.preventDefault();
      this.sources.upload(files, this.task === "check" && files.length === 1 && !query.value.trim());
    });
  }

  get task() {
    return form.elements.task.value;
  }

  draw(isBusy = this.#isBusy, isFollowUp = this.#isFollowUp) {
    const hadFocus = [byId("stop"), byId("send")].includes(document.activeElement);
    [this.#isBusy, this.#isFollowUp] = [isBusy, isFollowUp];
    [byId("stop").hidden, byId("send").hidden] = [!isBusy, isBusy];
    if (hadFocus) byId(isBusy ? "stop" : "send").focus({ preventScroll: true });
    form.dataset.task = this.task;
    query.placeholder = query.ariaLabel = t(isFollowUp && this.task === "ask" ? "write_follow_up" : `write_${this.task}`);
    grow();
  }

  #changeTask() {
    this.sources.textFile = null;
    this.sources.drawChips();
    this.draw();
  }

  async #submit(send) {
    const { task, sources } = this;
    const [text, file] = [query.value, sources.textFile];
    if (this.#isBusy || !(text.trim() || file)) return query.focus();
    if (sources.isUploading) throw new Error(t("wait_for_upload"));
    if (file && text.trim()) throw new Error(t("text_or_file"));
    const cited = task === "check" && byId("cited").checked;
    const asked = { query: text, ...sources.fields({ ownLinks: cited }), ...(task === "check" && { cited, file: file?.id }) };
    showOptions(false);
    if (await send(task, asked, task === "research" && byId("review").checked)) {
      if (query.value === asked.query) query.value = "";
      if (task === "research") form.elements.task.value = "ask";
      this.#changeTask();
    }
  }
}

function showOptions(isShown) {
  byId("options").hidden = !isShown;
  byId("show-options").ariaExpanded = String(isShown);
}

function grow() {
  query.style.height = "auto";
  query.style.height = `${query.scrollHeight}px`;
}
