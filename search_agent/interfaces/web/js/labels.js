// The page's own words. An answer's words come from the server, in the answer's language.

import { recall } from "./storage.js";

const LANGUAGES = ["en", "ru", "pt", "zh"];
let labels = {};
export let language = "en";

export async function loadLabels() {
  const wanted = [recall("labels"), ...navigator.languages].map((code) => code.slice(0, 2).toLowerCase());
  language = wanted.find((code) => LANGUAGES.includes(code)) ?? "en";
  labels = await (await fetch(`static/labels/${language}.json`)).json();
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-label]")) {
    const words = [...node.childNodes].find((child) => child.nodeType === Node.TEXT_NODE);
    (words ?? node.appendChild(new Text())).data = t(node.dataset.label);
  }
  for (const node of document.querySelectorAll("[data-name]")) {
    node.setAttribute("aria-label", t(node.dataset.name));
    if (node.tagName === "BUTTON") node.title = t(node.dataset.name);
  }
}

export const t = (key, ...values) => (labels[key] ?? key).replace(/\{(\d)\}/g, (_, place) => values[place]);

export const hasLabel = (key) => Object.hasOwn(labels, key);

export const number = (value, digits = 0) => value.toLocaleString(language, { maximumFractionDigits: digits });

export const percent = (share) => share.toLocaleString(language, { style: "percent" });

/** A page's date has no zone, and must not move with the reader's. */
export const day = (iso) => new Date(iso).toLocaleDateString(language, { dateStyle: "medium", timeZone: "UTC" });

export const moment = (iso) => new Date(iso).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
