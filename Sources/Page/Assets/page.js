// The page works without this. It adds keys, marks and news without a reload, and the live preview.
"use strict";

/** How often the server is asked for news, in milliseconds. Asking is also what tells it that a page is open. */
const pace = { visible: 2000, hidden: 60000 };
const gone = "The page is no longer served. To open it again, run: newsbell web";

/** @type {HTMLElement | null} The story that the keys act on. */
let current = null;
let toastTimer = 0;
let newsTimer = 0;

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement | null}
 */
const one = (selector, within = document) => within.querySelector(selector);

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
const around = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Shows a line, and has a screen reader say it.
 * @param {string} text
 * @param {boolean} isLasting
 */
function say(text, isLasting = false) {
  const toast = one("#toast");
  if (!toast) return;
  toast.textContent = text;
  clearTimeout(toastTimer);
  if (!isLasting) toastTimer = setTimeout(() => (toast.textContent = ""), 4000);
}

/**
 * @param {string} address
 * @param {RequestInit} options
 * @returns {Promise<string>}
 */
async function ask(address, options = {}) {
  const response = await fetch(address, { ...options, headers: { "X-Requested-With": "page" } }).catch(() => null);
  if (!response || response.status === 403) throw new Error(gone);
  const text = await response.text();
  if (!response.ok && (response.headers.get("Content-Type") || "").startsWith("text/plain")) throw new Error(text);
  return text;
}

/** @param {string} html */
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/** @param {Error} error */
const complain = (error) => say(error.message, true);

// Marks

/** @type {Record<string, Record<string, boolean>>} The attributes that each mark sets and clears. */
const effects = {
  open: { "data-read": true },
  read: { "data-read": true },
  unread: { "data-read": false },
  save: { "data-saved": true },
  unsave: { "data-saved": false },
  like: { "data-liked": true, "data-disliked": false },
  dislike: { "data-liked": false, "data-disliked": true },
  unlike: { "data-liked": false, "data-disliked": false },
};
const markAttributes = ["data-read", "data-saved", "data-liked", "data-disliked"];

/**
 * @param {HTMLElement} story
 * @param {string} name
 * @param {HTMLElement | null} follower One that stands under the story, if it is that one that is meant.
 */
async function mark(story, name, follower = null) {
  const body = new URLSearchParams({ [name]: (follower ? follower.dataset.follower : story.dataset.id) || "" });
  await ask("/mark", { method: "POST", body, keepalive: true });
  // The button that had the focus is about to be hidden, in favour of its opposite.
  const button = story.contains(document.activeElement) && around(document.activeElement, "button");
  for (const [attribute, isSet] of Object.entries(effects[name])) story.toggleAttribute(attribute, isSet);
  const opposite = button && (name.startsWith("un") ? button.previousElementSibling : button.nextElementSibling);
  if (button && !button.offsetParent && opposite instanceof HTMLElement) opposite.focus();
  await checkForNews();
}

/**
 * @param {HTMLElement} story
 * @param {string} opinion
 * @param {string} message
 */
async function toggleOpinion(story, opinion, message) {
  const wasSet = story.hasAttribute(`data-${opinion}d`);
  await mark(story, wasSet ? "unlike" : opinion);
  say(wasSet ? `No longer ${opinion}d` : message);
}

/** @param {HTMLElement} story */
async function toggleWhy(story) {
  const link = one("a.why", story);
  if (!link) return;
  const shown = one(".account", story);
  if (shown) {
    shown.remove();
  } else {
    const account = one(".account", parse(await ask(link.getAttribute("href") || "")));
    if (account && !one(".account", story)) story.append(account);
  }
  link.setAttribute("aria-expanded", String(!shown));
}

/** @param {MouseEvent} event */
function onClick(event) {
  const story = around(event.target, "li[data-id]");
  if (!story || event.button > 1) return;
  current = story;
  const button = around(event.target, "button");
  if (around(event.target, "a.title, a.comments, a.follower")) {
    mark(story, "open", around(event.target, "[data-follower]")).catch(complain);
  } else if (event.button === 0 && (button || around(event.target, "a.why"))) {
    event.preventDefault();
    (button ? mark(story, button.getAttribute("name") || "") : toggleWhy(story)).catch(complain);
  }
}

// News

/** @param {HTMLElement} story */
const placeOf = (story) => Number(story.dataset.place);

/**
 * Adds the stories that are new, and moves up those that have changed.
 * Those that have been read stay, dimmed, so that nothing moves under the reader.
 * @param {HTMLElement} list
 * @param {HTMLElement} fresh
 * @returns {number} How many it added.
 */
function merge(list, fresh) {
  const shown = new Map(all("li[data-id]", list).map((story) => [story.dataset.id, story]));
  const stories = all("li[data-id]", fresh);
  if (shown.size === 0) {
    list.replaceChildren(...Array.from(fresh.childNodes));
    return stories.length;
  }
  const oldest = one("a[rel=next]", fresh) ? placeOf(stories[stories.length - 1]) : 0;
  const newest = Math.max(...Array.from(shown.values(), placeOf));
  const added = stories.filter((story) => placeOf(story) > newest).length;
  for (const story of stories) {
    const twin = shown.get(story.dataset.id);
    shown.delete(story.dataset.id);
    if (twin && placeOf(twin) === placeOf(story)) {
      for (const name of markAttributes) twin.toggleAttribute(name, story.hasAttribute(name));
    } else if (twin && !around(story, "section")) {
      twin.replaceWith(story);
    } else {
      if (twin) twin.remove();
      insert(story, list);
    }
  }
  for (const day of all("section", list)) day.hidden = !one("li", day);
  for (const story of shown.values()) {
    if (placeOf(story) < oldest) continue;
    if (list.dataset.shelf === "unread") story.toggleAttribute("data-read", true);
    if (list.dataset.shelf === "saved") story.toggleAttribute("data-saved", false);
  }
  return added;
}

/**
 * Puts a story of the fresh page in its place, and starts its day if need be.
 * @param {HTMLElement} story
 * @param {HTMLElement} list
 */
function insert(story, list) {
  const freshDay = around(story, "section");
  if (!freshDay) return;
  let day = one(`section[data-day="${freshDay.dataset.day}"]`, list);
  if (!day) {
    day = /** @type {HTMLElement} */ (freshDay.cloneNode(true));
    for (const other of all("li[data-id]", day)) other.remove();
    const earlier = all("section", list).find((other) => Number(other.dataset.day) < Number(freshDay.dataset.day));
    list.insertBefore(day, earlier || one(".more", list));
  }
  const next = all("li[data-id]", day).find((other) => placeOf(other) < placeOf(story));
  for (const stories of all("ol.stories", day)) stories.insertBefore(story, next || null);
}

/** @param {Document} fresh */
function takeIn(fresh) {
  document.title = fresh.title;
  document.body.dataset.stamp = fresh.body.dataset.stamp;
  const [list, freshList] = [one("#list"), one("#list", fresh)];
  for (const part of all("[data-live]", fresh).concat(all("section[data-day] > h2", fresh))) {
    const day = around(part, "section");
    const own = one(day ? `section[data-day="${day.dataset.day}"] > h2` : `#${part.id}`);
    if (own && !own.isEqualNode(part)) own.replaceWith(part.cloneNode(true));
  }
  const added = list && freshList ? merge(list, freshList) : 0;
  if (added > 0) say(added === 1 ? "1 new story" : `${added} new stories`);
}

async function checkForNews() {
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => checkForNews().catch(complain), document.hidden ? pace.hidden : pace.visible);
  const stamp = (await ask("/changes")).trim();
  if (all("#toast").some((toast) => toast.textContent === gone)) say("");
  if (stamp === document.body.dataset.stamp) return;
  if (one("#list")) takeIn(parse(await ask(location.pathname + location.search)));
  else recount(stamp);
}

/** @param {string} stamp The newest story's place, the unread count and the saved count. */
function recount(stamp) {
  const unread = Number(stamp.split(" ")[1]);
  for (const count of all("#unread")) count.textContent = unread > 0 ? unread.toLocaleString("en") : "";
  document.title = document.title.replace(/^(\(\d+\) )?/, unread > 0 ? `(${unread}) ` : "");
  document.body.dataset.stamp = stamp;
}

// Keys

/** @param {number} step */
function move(step) {
  const stories = all("li[data-id]");
  const index = current && current.isConnected ? stories.indexOf(current) + step : 0;
  const title = stories[index] && one(".title", stories[index]);
  if (!title) return;
  title.focus({ preventScroll: true });
  current = stories[index];
  current.scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLElement} story
 * @param {string} selector
 */
function follow(story, selector) {
  const link = one(selector, story);
  if (link) link.click();
  else say("This story has no such link.");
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
const pageKeys = { j: () => move(1), k: () => move(-1), "/": startSearch, "?": showKeys };

/** @type {Record<string, (story: HTMLElement) => Promise<void>>} */
const storyKeys = {
  o: async (story) => follow(story, "a.title"),
  c: async (story) => follow(story, "a.comments"),
  e: (story) => mark(story, "read").then(() => say("Marked read")),
  u: (story) => mark(story, "unread").then(() => say("Marked unread")),
  s: async (story) => {
    const wasSaved = story.hasAttribute("data-saved");
    await mark(story, wasSaved ? "unsave" : "save");
    say(wasSaved ? "No longer saved" : "Saved");
  },
  l: (story) => toggleOpinion(story, "like", "More like this"),
  d: (story) => toggleOpinion(story, "dislike", "Less like this"),
  w: toggleWhy,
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
    if (current) storyKeys[event.key](current).catch(complain);
  }
}

// Previews

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} preview
 */
function previewAsTyped(form, preview) {
  let timer = 0;
  const fields = () => Array.from(form.querySelectorAll("input"), (field) => [field.name, field.value]);
  const typed = () => String(new URLSearchParams(fields()));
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
document.addEventListener("keydown", onKey);
document.addEventListener("focusin", (event) => (current = around(event.target, "li[data-id]") || current));
document.addEventListener("visibilitychange", () => checkForNews().catch(complain));
for (const form of all("form[data-busy]")) form.addEventListener("submit", () => say(form.dataset.busy || "", true));
for (const button of all("#show-keys")) {
  button.hidden = false;
  button.addEventListener("click", showKeys);
}
if (one(".topics[data-incomplete]")) completeTopics().catch(complain);
const [draft, preview] = [one("form[data-preview]"), one("#preview")];
if (draft instanceof HTMLFormElement && preview) previewAsTyped(draft, preview);
newsTimer = setTimeout(() => checkForNews().catch(complain), pace.visible);
