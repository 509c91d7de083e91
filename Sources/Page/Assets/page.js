// The page works without this. It adds keys, marks and news without a reload, and the live preview.
import { all, around, ask, complain, fieldsOf, one, parse, say } from "./common.js";
import { checkForNewsIn, watchPoints } from "./news.js";
import { mark, onClick, onSubmit, select, togglePanel, undo } from "./stories.js";

/** @type {HTMLElement | null} The story that the keys act on. */
let current = null;

// Keys

/** @param {number} step */
function move(step) {
  const stories = all("li[data-id]");
  const story = stories[current && current.isConnected ? stories.indexOf(current) + step : 0];
  if (!story) return;
  current = story;
  select(story);
}

/** @param {HTMLElement} story It is read, and the next unread one takes its place. */
function finish(story) {
  mark(story, "read");
  const stories = all("li[data-id]");
  const next = stories.slice(stories.indexOf(story) + 1).find((other) => !other.hasAttribute("data-read"));
  move(next ? stories.indexOf(next) - stories.indexOf(story) : 1);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @param {() => void} otherwise
 */
function press(selector, within = document, otherwise = () => say("There is no such thing here.")) {
  const control = one(selector, within);
  if (control) control.click();
  else otherwise();
}

function showKeys() {
  const dialog = one("#keys");
  if (!(dialog instanceof HTMLDialogElement)) return;
  if (dialog.open) dialog.close();
  else dialog.showModal();
}

function startSearch() {
  const field = one("#search, #draft");
  if (field) field.focus();
  else location.assign("/#search");
}

/** @type {Record<string, () => void>} */
const pageKeys = {
  j: () => move(1),
  k: () => move(-1),
  E: () => press(one("[rel=next]") ? "#read-page button" : "#read-page button, #read-all button"),
  A: () => press("#read-all button, #read-page button"),
  z: undo,
  b: () => press("#show-best", document, () => location.assign("/")),
  n: () => press("#show-newest", document, () => location.assign("/?show=newest")),
  f: () => location.assign("/now"),
  "/": startSearch,
  "?": showKeys,
};

/** @type {Record<string, (story: HTMLElement) => void>} */
const storyKeys = {
  o: (story) => press("a.title", story),
  c: (story) => press("a.comments", story),
  e: finish,
  u: (story) => mark(story, "unread"),
  s: (story) => mark(story, () => (story.hasAttribute("data-saved") ? "unsave" : "save")),
  l: (story) => mark(story, () => (story.hasAttribute("data-liked") ? "unlike" : "like")),
  d: (story) => mark(story, () => (story.hasAttribute("data-disliked") ? "unlike" : "dislike")),
  t: (story) => togglePanel(story, "text"),
  m: (story) => togglePanel(story, "mute"),
  w: (story) => togglePanel(story, "why"),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const field = around(event.target, "input, select, textarea");
  if (field && event.key === "Escape") field.blur();
  if (field || event.ctrlKey || event.metaKey || event.altKey) return;
  if (around(event.target, "dialog") && event.key !== "?") return;
  if (event.key in pageKeys) {
    event.preventDefault();
    pageKeys[event.key]();
  } else if (event.key in storyKeys) {
    event.preventDefault();
    if (!current) move(0);
    if (current) storyKeys[event.key](current);
  }
}

// Previews

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} preview
 */
function previewAsTyped(form, preview) {
  let timer = 0;
  const typed = () => String(new URLSearchParams(fieldsOf(form)));
  const show = async () => {
    const asked = typed();
    const html = await ask(`${form.dataset.preview}?${asked}`);
    if (asked === typed()) preview.replaceChildren(...Array.from(parse(html).body.childNodes));
  };
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => show().catch(complain), 200);
  });
  // The server did not wait long for the search service.
  if (preview.childElementCount > 0) show().catch(complain);
}

/** Fills in the topics' sample titles, which the search service was too slow for. */
async function completeTopics() {
  const fresh = parse(await ask("/topics"));
  for (const about of all(".about")) {
    const filled = one(`.about[data-topic="${about.dataset.topic}"]`, fresh);
    if (filled) about.replaceWith(filled);
  }
}

document.addEventListener("click", onClick);
document.addEventListener("auxclick", onClick);
document.addEventListener("submit", onSubmit);
document.addEventListener("keydown", onKey);
for (const type of ["focusin", "pointerdown"]) {
  document.addEventListener(type, (event) => (current = around(event.target, "li[data-id]") || current));
}
document.addEventListener("visibilitychange", () => checkForNewsIn(0));
for (const form of all("form[data-busy]")) {
  form.addEventListener("submit", () => say(form.dataset.busy || "", { isLasting: true }));
}
for (const button of all("#show-keys")) {
  button.hidden = false;
  button.addEventListener("click", showKeys);
}
for (const chosen of all(".filters [aria-current]")) chosen.scrollIntoView({ block: "nearest", inline: "center" });
if (one(".topics[data-incomplete]")) completeTopics().catch(complain);
const [draft, preview] = [one("form[data-preview]"), one("#preview")];
if (draft instanceof HTMLFormElement && preview) previewAsTyped(draft, preview);
watchPoints(document);
checkForNewsIn();
