// The menu and the dialog, of which the page has one each.

import { byId, element } from "./dom.js";
import { messageOf, report } from "./server.js";

/** @typedef {[label: string, act: () => unknown]} MenuItem */

/** @type {HTMLElement | null} */
let opener = null;

/**
 * Opens the menu beside an element. An item that is only a text is a heading.
 * @param {HTMLElement} beside
 * @param {(MenuItem | string | false)[]} items
 */
export function openMenu(beside, items) {
  const menu = byId("menu");
  /** @param {MenuItem | string} item */
  const entry = (item) => {
    if (typeof item === "string") return element("span", { class: "quiet" }, item);
    const onclick = () => {
      closeMenu();
      Promise.resolve().then(item[1]).catch(report);
    };
    return element("button", { role: "menuitem", onclick }, item[0]);
  };
  menu.replaceChildren(...items.filter((item) => item !== false).map(entry));
  menu.hidden = false;
  opener = beside;
  const { left, top, bottom } = beside.getBoundingClientRect();
  const below = bottom + menu.offsetHeight + 8 < innerHeight ? bottom + 4 : top - menu.offsetHeight - 4;
  menu.style.left = `${Math.max(4, Math.min(left, innerWidth - menu.offsetWidth - 4))}px`;
  menu.style.top = `${Math.max(4, below)}px`;
  menu.querySelector("button")?.focus({ preventScroll: true });
}

export function closeMenu() {
  if (byId("menu").contains(document.activeElement)) opener?.focus({ preventScroll: true });
  byId("menu").hidden = true;
}

/**
 * Returns a button that opens the menu.
 * @param {string} label
 * @param {() => (MenuItem | string | false)[]} items
 */
export function menuButton(label, items) {
  const button = element("button", { class: "plain more", "aria-label": label, "aria-haspopup": "menu" }, "⋯");
  button.addEventListener("click", () => openMenu(button, items()));
  return button;
}

document.addEventListener("pointerdown", ({ target }) => {
  if (!(target instanceof Node && byId("menu").contains(target))) closeMenu();
});
byId("menu").addEventListener("keydown", (event) => {
  const buttons = [...byId("menu").querySelectorAll("button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step && !["Escape", "Tab"].includes(event.key)) return;
  event.preventDefault();
  const at = buttons.findIndex((button) => button === document.activeElement);
  if (step) buttons.at((at + step) % buttons.length)?.focus();
  else closeMenu();
});

/**
 * Shows a form. It stays open, with the reason, for as long as `submit` refuses what was filled in.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 * @param {string} button
 * @param {(filled: FormData) => unknown} submit
 * @param {MenuItem[]} [others] These are further buttons.
 */
export function ask(title, content, button, submit, others = []) {
  const dialog = byId("ask", HTMLDialogElement);
  const problem = element("p", { class: "problem fault", role: "alert" });
  /** @param {() => unknown} act */
  const attempt = async (act) => {
    try {
      await act();
      dialog.close();
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  };
  /** @param {MenuItem} item */
  const other = ([label, act]) => element("button", { type: "button", onclick: () => attempt(act) }, label);
  const buttons = [other(["Cancel", () => {}]), ...others.map(other), element("button", { class: "primary" }, button)];
  const form = element(
    "form",
    {},
    element("h2", {}, title),
    content,
    problem,
    element("div", { class: "actions" }, buttons),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(() => submit(new FormData(form)));
  });
  dialog.replaceChildren(form);
  dialog.showModal();
}

/**
 * @param {string} label
 * @param {string} name
 */
export function textField(label, name, value = "", placeholder = "") {
  return element(
    "label",
    { class: "setting" },
    label,
    element("input", { name, value, placeholder, autocomplete: "off" }),
  );
}

/**
 * @param {"radio" | "checkbox"} type
 * @param {string} name
 * @param {string} value
 * @param {string} label
 */
export function choiceField(type, name, value, label, checked = false) {
  return element("label", { class: "choice-field" }, element("input", { type, name, value, checked }), label);
}

/**
 * Returns a form's values as the server takes them, with a line for each of several that have one name.
 * @param {FormData} filled
 * @returns {Record<string, string>}
 */
export const textsOf = (filled) =>
  Object.fromEntries([...filled.keys()].map((name) => [name, filled.getAll(name).join("\n")]));
