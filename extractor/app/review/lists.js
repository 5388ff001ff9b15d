// Builds the side lists of documents, findings, sums and corrections.

import { badge, element } from "./dom.js";

/** Returns one entry of a side list: a sign, a title with something set to its right, and a line of detail. */
export function listItem({ mark, title, aside, detail, current, onclick }) {
  return element(
    "button",
    { class: "item", "aria-current": Boolean(current) && "true", onclick },
    badge(mark),
    element("span", { class: "title", title }, title),
    element("span", { class: "aside" }, aside),
    detail && element("span", { class: "detail" }, detail),
  );
}

/** Replaces a list's entries, and keeps the keyboard where it was. Equal ones stay, or a click on one would be lost. */
export function refill(list, items, owner) {
  const isSame = list.owner === owner && items.length === list.children.length;
  if (isSame && items.every((item, index) => item.isEqualNode(list.children[index]))) return;
  list.owner = owner;
  const focused = [...list.children].indexOf(document.activeElement);
  list.replaceChildren(...items);
  list.children[Math.min(focused, items.length - 1)]?.focus();
}
