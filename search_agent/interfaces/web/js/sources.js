// Where the next run looks: the profile, the backends, links, and the user's own documents.

import { get, post, remove } from "./api.js";
import { byId, confirmDeletion, el, fill, iconButton } from "./dom.js";
import { hasLabel, language, number, t } from "./labels.js";

const ANSWER_LANGUAGES = ["en", "ru", "pt", "es", "zh", "de", "fr", "it", "ja", "ko", "uk", "tr", "ar", "hi"];
const SERVER_DOCS = "server docs";
const EFFORTS = ["quick", "normal", "deep"];
const FIELDS = ["profile", "lang", "urls", "sites", "since"];
const isUpload = (key) => /^[0-9a-f]{32}$/.test(key);
const wordsIn = (id) => byId(id).value.split(id === "urls" ? /\s+/ : /[\s,;]+/).filter(Boolean);
const nameOf = ({ files }) => files[0].name + (files.length > 1 ? ` +${files.length - 1}` : "");

export class Sources {
  #ticked = new Set();
  #uploads = [];
  #uploading = 0;
  #areUnknown = false;
  textFile = null;

  /** `trying` runs a step, and shows its error. */
  constructor(info, trying) {
    this.info = info;
    this.trying = trying;
    for (const [button, input] of [["attach", "files"], ["pick-text", "text-file"]]) {
      byId(input).accept = info.file_endings.join(",");
      byId(button).onclick = () => byId(input).click();
      byId(input).onchange = ({ target }) => {
        this.upload([...target.files], input === "text-file");
        target.value = "";
      };
    }
    byId("options").onchange = () => this.drawChips();
    byId("options").onkeydown = (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault();
    this.draw();
    trying(async () => {
      this.#uploads = await get("uploads");
      this.draw();
    });
  }

  get isUploading() {
    return this.#uploading > 0;
  }

  /** Shows the sources of the run that the next one will follow. They are null if they cannot be used again. */
  restore(sources) {
    this.#areUnknown = sources === null;
    if (!sources) return;
    const { backend, uploads, server_docs: hasDocs } = sources;
    this.#ticked = new Set([...backend, ...uploads, ...(hasDocs ? [SERVER_DOCS] : [])]);
    for (const id of FIELDS) byId(id).value = [sources[id] ?? ""].flat().join(" ");
    this.draw();
  }

  /** A text's own links are the only sources of a check of its citations. */
  fields({ ownLinks }) {
    const profile = byId("profile").value || null;
    const chosen = (id) => byId(id).value || null;
    const fields = { profile, lang: chosen("lang"), sites: wordsIn("sites"), since: chosen("since"), effort: chosen("effort") };
    const ticked = [...this.#ticked].filter((key) => key !== SERVER_DOCS);
    // With no places named, the server refuses to guess those of such a run.
    if (ownLinks || (this.#areUnknown && !this.#ticked.size && !wordsIn("urls").length)) return fields;
    return {
      ...fields,
      backend: ticked.filter((key) => !isUpload(key)).flatMap((name) => (name === "web" && profile ? this.info.profiles[profile] : name)),
      urls: wordsIn("urls"),
      uploads: ticked.filter(isUpload),
      server_docs: this.#ticked.has(SERVER_DOCS),
    };
  }

  async upload(files, isText) {
    if (!files.length) return;
    this.#uploading += 1;
    this.drawChips();
    await this.trying(async () => {
      // A browser that is refused while it still sends shows no reason.
      if (files.reduce((sum, file) => sum + file.size, 0) > this.info.upload_bytes) {
        throw new Error(t("too_large", number(this.info.upload_bytes / 1e6, 2)));
      }
      const form = new FormData();
      for (const file of files) form.append("files", file);
      const upload = await post("uploads", form);
      this.#uploads.unshift(upload);
      if (isText) this.textFile = upload;
      else this.#ticked.add(upload.id);
    });
    this.#uploading -= 1;
    this.draw();
  }

  draw() {
    const choose = (id, options) => {
      const { value } = byId(id);
      fill(byId(id), options.map(([code, name]) => Object.assign(el("option", {}, name), { value: code }))).value = value;
    };
    const languages = new Intl.DisplayNames(language, { type: "language" });
    const profiles = Object.keys(this.info.profiles).map((name) => [name, hasLabel(`profile_${name}`) ? t(`profile_${name}`) : name]);
    choose("profile", [["", t("automatic")], ...profiles]);
    choose("lang", [["", t("as_asked")], ...ANSWER_LANGUAGES.map((code) => [code, languages.of(code)])]);
    choose("effort", [["", t("effort_default")], ...EFFORTS.map((name) => [name, t(`effort_${name}`)])]);
    fill(byId("backends"), this.#engines().map(([key, name]) => this.#tick(key, name)));
    const line = (upload) =>
      el("li", {}, this.#tick(upload.id, nameOf(upload)), iconButton("bin", `${t("delete")}: ${nameOf(upload)}`, () => this.#delete(upload)));
    fill(byId("uploads"), this.#uploads.map(line));
    this.drawChips();
  }

  /** Whatever is chosen stays in sight when the options are closed. */
  drawChips() {
    const chip = (name, drop) => {
      const onclick = () => {
        drop();
        this.draw();
        byId("query").focus();
      };
      return el("li", {}, el("span", {}, name), iconButton("close", `${t("remove")}: ${name}`, onclick));
    };
    const names = new Map([...this.#engines(), ...this.#uploads.map((upload) => [upload.id, nameOf(upload)])]);
    const fields = [...FIELDS, "effort"].map(byId).filter((field) => field.value.trim());
    fill(
      byId("chosen"),
      this.textFile && chip(t("file_to_check", nameOf(this.textFile)), () => (this.textFile = null)),
      [...this.#ticked].map((key) => chip(names.get(key) ?? (isUpload(key) ? t("deleted_upload") : key), () => this.#ticked.delete(key))),
      fields.map((field) => chip(field.selectedOptions?.[0].text ?? field.value, () => (field.value = ""))),
      this.isUploading && el("li", {}, el("span.pulse"), el("span", {}, t("uploading"))),
    );
  }

  #engines() {
    const own = this.info.has_docs ? [[SERVER_DOCS, t("server_docs")]] : [];
    return [...own, ["web", t("web")], ...this.info.backends.map((name) => [name, name])];
  }

  #tick(key, name) {
    const onchange = ({ target }) => (target.checked ? this.#ticked.add(key) : this.#ticked.delete(key));
    return el("label", {}, el("input", { type: "checkbox", checked: this.#ticked.has(key), onchange }), el("span", {}, name));
  }

  async #delete(upload) {
    if (!(await confirmDeletion(upload.files.map((file) => file.name).join(", ")))) return;
    await this.trying(async () => {
      await remove(`uploads/${upload.id}`).catch((error) => error.status === 404 || Promise.reject(error));
      this.#uploads = this.#uploads.filter((other) => other !== upload);
      if (this.textFile === upload) this.textFile = null;
      this.draw();
      byId("attach").focus();
    });
  }
}
