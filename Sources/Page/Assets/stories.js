// What is done to a story from its row, and how that is undone.
import { all, around, ask, complain, fieldsOf, one, parse, say } from "./common.js";
import { checkForNewsIn, update } from "./news.js";

/** @type {Map<string, HTMLElement>} The rows of this view that were acted on, by the tokens that undo that. */
const rows = new Map();
/** Actions go to the server in the order of the keys, however fast those come. */
let queue = Promise.resolve();

/** @returns {string[]} The tokens of what can be undone, the latest last. They outlast the view. */
const undoable = () => JSON.parse(sessionStorage.getItem("undo") || "[]");

/** @param {(tokens: string[]) => string[]} change */
const changeUndoable = (change) => sessionStorage.setItem("undo", JSON.stringify(change(undoable()).slice(-200)));

for (const button of all("#undo")) {
  const token = button.getAttribute("value") || "";
  changeUndoable((tokens) => [...tokens.filter((other) => other !== token), token]);
  button.addEventListener("click", () => changeUndoable((tokens) => tokens.filter((other) => other !== token)));
}

/** @param {() => Promise<void>} step */
function inTurn(step) {
  queue = queue.then(step).catch(complain);
}

/** @param {HTMLElement} story */
export function select(story) {
  const title = one(".title", story);
  if (title) title.focus({ preventScroll: true });
  story.scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLElement} story
 * @param {string} address
 * @param {string[][]} fields
 */
async function act(story, address, fields) {
  /** @type {{message: string, undo?: string}} */
  const outcome = JSON.parse(await ask(address, fields));
  const token = outcome.undo;
  if (token) {
    rows.set(token, story);
    changeUndoable((tokens) => [...tokens, token]);
  }
  // The button that had the focus is about to be hidden, in favour of its opposite.
  const button = story.contains(document.activeElement) && around(document.activeElement, "button");
  await update([story]);
  const opposites = button ? [button.nextElementSibling, button.previousElementSibling] : [];
  const opposite = opposites[button && (button.getAttribute("name") || "").startsWith("un") ? 1 : 0];
  if (button && !button.offsetParent && opposite instanceof HTMLElement) opposite.focus();
  say(outcome.message, { undo: outcome.undo ? undo : undefined });
  checkForNewsIn(150);
}

/**
 * @param {HTMLElement} story
 * @param {string | (() => string)} name A function is asked once the earlier actions are done.
 * @param {string} [id] That of a story which stands under it, if that one is meant.
 */
export function mark(story, name, id = story.dataset.id) {
  const more = all("#marks").flatMap(fieldsOf);
  inTurn(() => act(story, "/mark", [[typeof name === "string" ? name : name(), id || ""], ...more]));
}

export function undo() {
  inTurn(async () => {
    const token = undoable().pop();
    if (!token) return say("There is nothing to undo.");
    changeUndoable((tokens) => tokens.slice(0, -1));
    const story = rows.get(token);
    if (!story) {
      // It may have changed any of this view, so a form brings a new one.
      const form = Object.assign(document.createElement("form"), { method: "post", action: "/undo", hidden: true });
      form.append(Object.assign(document.createElement("input"), { name: "undo", value: token }));
      return document.body.appendChild(form).submit();
    }
    say(JSON.parse(await ask("/undo", [["undo", token]])).message);
    await update(all("li[data-id]"));
    select(story);
    checkForNewsIn(0);
  });
}

/**
 * Shows or hides a part of the story's own view, in its row.
 * @param {HTMLElement} story
 * @param {string} name
 */
export function togglePanel(story, name) {
  inTurn(async () => {
    const link = one(`[data-opens=${name}]`, story);
    if (!link) return say("This story has no text of its own.");
    const shown = one(`[data-panel=${name}]`, story);
    link.setAttribute("aria-expanded", String(!shown));
    if (shown) return shown.remove();
    const panel = one(`[data-panel=${name}]`, parse(await ask(link.getAttribute("href") || "")));
    if (!panel) return;
    panel.removeAttribute("id");
    story.append(panel);
    for (const button of all("button", panel).slice(0, 1)) button.focus();
  });
}

/** @param {MouseEvent} event */
export function onClick(event) {
  const story = around(event.target, "li[data-id]");
  if (!story || event.button > 1) return;
  const [button, opener] = [around(event.target, ".controls button"), around(event.target, "[data-opens]")];
  if (around(event.target, "a.title, a.comments, a.follower")) {
    const follower = around(event.target, "[data-follower]");
    mark(story, "open", follower ? follower.dataset.follower : story.dataset.id);
  } else if (event.button === 0 && (button || opener)) {
    event.preventDefault();
    if (button) mark(story, button.getAttribute("name") || "");
    if (opener) togglePanel(story, opener.dataset.opens || "");
  }
}

/** @param {SubmitEvent} event A form in a row mutes, and leaves the reader where they are. */
export function onSubmit(event) {
  const [story, form, button] = [around(event.target, "li[data-id]"), around(event.target, "form"), event.submitter];
  if (!story || !form) return;
  event.preventDefault();
  const choice = button instanceof HTMLButtonElement && button.name ? [[button.name, button.value]] : [];
  inTurn(() => act(story, form.getAttribute("action") || "", [...fieldsOf(form), ...choice]));
  togglePanel(story, "mute");
  select(story);
}
