// Elements are only ever built here, from nodes and strings, so printed text cannot become markup.

/** @typedef {Node | string | false | null | undefined} Content */
/** @typedef {Content | Content[] | (Content | Content[])[]} Child */

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const node = document.getElementById(id);
  if (!node || (type && !(node instanceof type))) throw new Error(`The page has no such element: ${id}`);
  return /** @type {T} */ (node);
}

/**
 * Attributes named on... are listeners. Attributes and children that are false or absent are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, String(value));
  }
  node.append(.../** @type {(Node | string)[]} */ (children.flat(3).filter(Boolean)));
  return node;
}

/** @param {unknown[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name */
export const spoken = (name) => name.replaceAll("_", " ");

/**
 * Every state has a sign of its own, so that none rests on colour.
 * @type {Record<string, [sign: string, meaning: string]>}
 */
export const MARKS = {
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

/** @param {string} mark */
export function badge(mark) {
  const [sign, meaning] = MARKS[mark];
  return element("span", { class: `badge ${mark}`, role: "img", "aria-label": mark, title: meaning }, sign);
}
