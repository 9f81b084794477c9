import { call, hasToken, keepToken, Refusal } from "./api.js";
import { h, replace } from "./dom.js";
import { showExperiment } from "./experiments/experiment-page.js";
import { showExperiments } from "./experiments/experiments-page.js";
import { field, input, messageOf, openForm } from "./form.js";
import { showImage } from "./images/image-page.js";
import { showImages } from "./images/images-page.js";
import { showJob } from "./jobs/job-page.js";
import { showJobs } from "./jobs/jobs-page.js";
import { heading, notice } from "./widgets.js";

/** @typedef {(page: HTMLElement, signal: AbortSignal, id: string) => Promise<unknown>} Page */

/** For `#/SECTION` and `#/SECTION/ID`. @type {Map<string, {list: Page, one: Page}>} */
const SECTIONS = new Map([
  ["images", { list: showImages, one: showImage }],
  ["jobs", { list: showJobs, one: showJob }],
  ["experiments", { list: showExperiments, one: showExperiment }],
]);
const THEME = "coldvac.theme";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const tokenButton = /** @type {HTMLButtonElement} */ (document.getElementById("token"));
const theme = /** @type {HTMLSelectElement} */ (document.getElementById("theme"));
let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [, section = "images", id] = location.hash.split("/").filter((part) => part);
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null;
  }
  tokenButton.hidden = !hasToken();
  // Each visit has an element of its own, so that a late reply to the last one cannot draw over this one.
  const page = h("div", { class: "stack" });
  replace(main, page);
  try {
    const pages = SECTIONS.get(section);
    if (!pages) throw new Error("The dashboard has no such page.");
    await (id ? pages.one : pages.list)(page, signal, decodeURIComponent(id ?? ""));
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Refusal && error.status === 401) {
      replace(page, heading("Token needed", "This service shows nothing without a token."));
      tokenButton.hidden = false;
      askForToken();
    } else {
      page.append(notice("bad", messageOf(error)));
    }
  }
}

function askForToken() {
  const token = input("token", { type: "password", required: true, pattern: "[ -~]+" });
  const hint = "The read token looks; the operate token also starts jobs. It is kept until this tab closes.";
  openForm("Enter a token", "Use token", [field("Token", token, hint)], async () => {
    await call("jobs?size=1", {}, token.value);
    keepToken(token.value);
    void route();
  });
}

function applyTheme() {
  document.documentElement.style.colorScheme = theme.value;
  localStorage.setItem(THEME, theme.value);
}

theme.value = localStorage.getItem(THEME) ?? theme.value;
applyTheme();
theme.addEventListener("change", applyTheme);
tokenButton.addEventListener("click", askForToken);
addEventListener("hashchange", () => {
  document.querySelector("dialog")?.close();
  void route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
void route();
