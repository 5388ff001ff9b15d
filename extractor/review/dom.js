// Elements are only ever built here, from nodes and strings, so printed text cannot become markup.

const byId = (id) => document.getElementById(id);

/** Attributes named on... are listeners. Attributes and children that are false or absent are left out. */
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

const classes = (...names) => names.filter(Boolean).join(" ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const spoken = (name) => name.replaceAll("_", " ");

/** Every state has a sign of its own, so that none rests on colour. */
const MARKS = {
  fault: ["!", "A check fails here"],
  unreadable: ["×", "The text is not a value of its kind"],
  unread: ["≡", "A line that was not read as a row"],
  doubtful: ["?", "The readings of a scan disagree"],
  repaired: ["↻", "Repaired by a second reading"],
  corrected: ["✎", "Corrected by you"],
  added: ["+", "A row that you added"],
  struck: ["−", "A line that you struck"],
  warning: ["△", "A warning, which fails nothing"],
  holds: ["✓", "The check holds"],
  open: ["…", "Left to be checked again"],
};

function badge(mark) {
  const [sign, meaning] = MARKS[mark];
  return element("span", { class: `badge ${mark}`, role: "img", "aria-label": mark, title: meaning }, sign);
}

/** Returns one entry of a side list: a sign, a title with something set to its right, and a line of detail. */
function listItem({ mark, title, aside, detail, current, onclick }) {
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
function refill(list, items, owner) {
  const isSame = list.owner === owner && items.length === list.children.length;
  if (isSame && items.every((item, index) => item.isEqualNode(list.children[index]))) return;
  list.owner = owner;
  const focused = [...list.children].indexOf(document.activeElement);
  list.replaceChildren(...items);
  list.children[Math.min(focused, items.length - 1)]?.focus();
}
