// What all of the script needs: finding elements, asking the server, and telling the user.

export const gone = "The page cannot be reached. If that lasts, run: newsbell web";
let toastTimer = 0;

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
export const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement | null}
 */
export const one = (selector, within = document) => within.querySelector(selector);

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const around = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Shows a line, and has a screen reader say it.
 * @param {string} text
 * @param {{isLasting?: boolean, undo?: () => void}} options
 */
export function say(text, { isLasting = false, undo } = {}) {
  const toast = one("#toast");
  if (!toast) return;
  const line = Object.assign(document.createElement("span"), { textContent: text });
  const button = Object.assign(document.createElement("button"), { textContent: "Undo", onclick: undo });
  toast.replaceChildren(...(text ? [line] : []), ...(undo ? [button] : []));
  clearTimeout(toastTimer);
  if (!isLasting) toastTimer = setTimeout(() => say("", { isLasting: true }), undo ? 8000 : 4000);
}

/**
 * With `fields` it posts them.
 * @param {string} address
 * @param {string[][]} [fields]
 * @returns {Promise<string>}
 */
export async function ask(address, fields) {
  const post = fields ? { method: "POST", body: new URLSearchParams(fields), keepalive: fields.length < 10 } : {};
  const response = await fetch(address, { ...post, headers: { "X-Requested-With": "page" } }).catch(() => null);
  if (!response || response.status > 500) throw new Error(gone);
  const text = await response.text();
  if (!response.ok && (response.headers.get("Content-Type") || "").startsWith("text/plain")) throw new Error(text);
  return text;
}

/** @param {string} html */
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/** @param {Error} error */
export const complain = (error) => say(error.message, { isLasting: true });

/** @param {ParentNode} form The names and values of its input fields are returned. */
export const fieldsOf = (form) => Array.from(form.querySelectorAll("input"), (field) => [field.name, field.value]);
