// Keeps a view up to date without a reload: its counts, its new stories, their marks and their points.
import { all, around, ask, complain, gone, one, parse, say } from "./common.js";

/**
 * @typedef {{read: boolean, saved: boolean, liked?: boolean}} Marks
 * @typedef {{marks: Marks, points?: string, comments?: string}} State
 */

/** How often the server is asked for news, in milliseconds. Asking is also what tells it that a page is open. */
const pace = { visible: 2000, hidden: 60000 };
let newsTimer = 0;

/** @param {HTMLElement} story */
const placeOf = (story) => Number(story.dataset.place);

/**
 * Shows the stories as the server has them. Those that are read stay, dimmed, so that nothing moves under the reader.
 * @param {HTMLElement[]} stories
 * @param {boolean} isFresh Whether the server is to fetch their points first.
 */
export async function update(stories, isFresh = false) {
  if (stories.length === 0) return;
  const fields = stories.map((story) => ["id", story.dataset.id || ""]).concat(isFresh ? [["fresh", "1"]] : []);
  /** @type {Record<string, State>} */
  const states = JSON.parse(await ask("/states", fields));
  for (const story of stories) {
    const state = states[story.dataset.id || ""];
    if (!state) continue;
    const { read, saved, liked } = state.marks;
    const flags = { read, saved, liked: liked === true, disliked: liked === false };
    for (const [name, isSet] of Object.entries(flags)) story.toggleAttribute(`data-${name}`, isSet);
    const [points, comments] = [one("article > .facts .points", story), one("article > .facts .comments", story)];
    if (points && state.points) points.textContent = state.points;
    if (comments && state.comments) comments.textContent = state.comments;
  }
}

/** Has points fetched for the rows that come into view. */
const pointsWatcher = new IntersectionObserver((entries) => {
  const stories = entries.filter((entry) => entry.isIntersecting).map((entry) => around(entry.target, "li[data-id]"));
  update(/** @type {HTMLElement[]} */ (stories), true).catch(complain);
});

/** @param {ParentNode} within */
export function watchPoints(within) {
  for (const points of all("article > .facts .points", within)) pointsWatcher.observe(points);
}

/**
 * Adds the stories that have come or moved up since the list was made, at the top of their sections.
 * @param {HTMLElement} list
 * @param {HTMLElement} fresh
 * @returns {number} How many.
 */
function merge(list, fresh) {
  const top = Number(list.dataset.top);
  const stories = all("li[data-id]", fresh).filter((story) => placeOf(story) > top);
  list.dataset.top = fresh.dataset.top;
  if (!one("li[data-id]", list)) {
    list.replaceChildren(...Array.from(fresh.childNodes));
    return stories.length;
  }
  const ids = stories.flatMap((story) => all("[data-follower]", story).map((other) => other.dataset.follower));
  ids.push(...stories.map((story) => story.dataset.id));
  for (const twin of all("li[data-id]", list).filter((story) => ids.includes(story.dataset.id))) twin.remove();
  for (const story of [...stories].reverse()) insert(story, list);
  for (const section of all("section", list)) section.hidden = !one("li", section);
  return stories.length;
}

/**
 * @param {HTMLElement} story One of the fresh page.
 * @param {HTMLElement} list
 */
function insert(story, list) {
  const model = around(story, "section");
  if (!model) return;
  let section = one(`section[data-order="${model.dataset.order}"]`, list);
  if (!section) {
    section = /** @type {HTMLElement} */ (model.cloneNode(true));
    for (const other of all("li[data-id]", section)) other.remove();
    const next = all("section", list).find((other) => Number(other.dataset.order) < Number(model.dataset.order));
    list.insertBefore(section, next || one(".more", list));
  }
  for (const stories of all("ol.stories", section)) stories.prepend(story);
}

/** @param {Document} fresh */
function takeIn(fresh) {
  document.title = fresh.title;
  document.body.dataset.stamp = fresh.body.dataset.stamp;
  for (const part of all("[data-live]", fresh).concat(all("section[data-order] > h2", fresh))) {
    const section = around(part, "section");
    const own = one(section ? `section[data-order="${section.dataset.order}"] > h2` : `#${part.id}`);
    // Only its content changes, so that it stays scrolled as it was.
    if (own && !own.isEqualNode(part)) own.replaceChildren(...Array.from(part.cloneNode(true).childNodes));
  }
  const [list, freshList] = [one("#list"), one("#list", fresh)];
  const added = list && freshList ? merge(list, freshList) : 0;
  if (added === 0) return;
  watchPoints(document);
  say(added === 1 ? "1 new story" : `${added} new stories`);
}

/** @param {string} stamp The newest story's place, the unread count and the saved count. */
function recount(stamp) {
  const unread = Number(stamp.split(" ")[1]);
  for (const count of all("#unread")) count.textContent = unread > 0 ? unread.toLocaleString("en") : "";
  document.title = document.title.replace(/^(\(\d+\) )?/, unread > 0 ? `(${unread}) ` : "");
  document.body.dataset.stamp = stamp;
}

/** @param {number} delay */
export function checkForNewsIn(delay = document.hidden ? pace.hidden : pace.visible) {
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => checkForNews().catch(complain), delay);
}

async function checkForNews() {
  checkForNewsIn();
  const stamp = (await ask("/changes")).trim();
  if (all("#toast").some((toast) => toast.textContent === gone)) say("");
  if (stamp === document.body.dataset.stamp) return;
  if (one("#list[data-top]")) takeIn(parse(await ask(location.pathname + location.search)));
  else recount(stamp);
  await update(all("li[data-id]"));
}
