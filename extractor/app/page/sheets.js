// Shows a document's pages, marks what was read on them, and lets the user point at any word.

import { byId, element } from "./dom.js";
import { openMenu } from "./popups.js";
import { addressOf, report, request } from "./server.js";

/** @typedef {import("./types").Page} Page */
/** @typedef {import("./types").Place} Place */
/** @typedef {import("./types").View} View */
/** @typedef {import("./types").Word} Word */

const ZOOMS = [1, 1.4, 2, 3];

export class Sheets {
  /** @type {Map<number, {page: Page, node: HTMLElement, marks: HTMLElement}>} */
  #sheets = new Map();
  /** @type {View | null} */
  #view = null;
  #zoom = 0;
  #light = element("div", { class: "light" });

  /**
   * @param {string} file
   * @param {import("./types").Actions} actions
   */
  constructor(file, actions) {
    this.file = file;
    this.actions = actions;
    byId("sheets").replaceChildren();
    byId("zoom-in").onclick = () => this.#zoomBy(1);
    byId("zoom-out").onclick = () => this.#zoomBy(-1);
    this.#zoomBy(0);
  }

  /** @param {View} view */
  draw(view) {
    this.#view = view;
    if (view.pages.map(({ number }) => number).join() !== [...this.#sheets.keys()].join()) this.#lay(view);
    for (const { marks } of this.#sheets.values()) marks.replaceChildren();
    for (const { lines, fields, findings } of view.documents) {
      for (const { kind, place } of lines) this.#mark(kind, place);
      for (const { place } of fields) this.#mark("field", place);
      for (const { place, isWarning } of findings) this.#mark(isWarning ? "doubt" : "finding", place);
    }
    for (const place of view.pins.flatMap(({ places }) => places)) this.#mark("pin", place);
  }

  /**
   * Lights a place. Only the pane of pages is scrolled, so nothing moves under the pointer.
   * @param {Place | null} place
   */
  show(place) {
    const sheet = place && this.#sheets.get(place[0]);
    this.#light.remove();
    if (!place || !sheet) return;
    sheet.node.append(placeOn(sheet.page, this.#light, place[1]));
    const pane = byId("sheets");
    const [own, seen] = [this.#light.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (own.top < seen.top || own.bottom > seen.bottom) pane.scrollTop += own.top - seen.top - seen.height / 2;
    if (own.left < seen.left || own.right > seen.right) pane.scrollLeft += own.left - seen.left - seen.width / 2;
  }

  /** @param {View} view */
  #lay({ pages, part }) {
    /** @type {Map<Element, Page>} */
    const waiting = new Map();
    const observer = new IntersectionObserver(
      (seen) => {
        for (const { target } of seen.filter(({ isIntersecting }) => isIntersecting)) {
          const page = waiting.get(target);
          if (page && waiting.delete(target)) this.#fill(page, part, target).catch(report);
        }
      },
      { root: byId("sheets"), rootMargin: "100%" },
    );
    this.#sheets.clear();
    for (const page of pages) {
      const marks = element("div", { class: "marks" });
      const node = element("div", { class: page.hasPicture ? "sheet" : "sheet cells" }, marks);
      node.style.aspectRatio = `${page.width} / ${page.height}`;
      this.#sheets.set(page.number, { page, node, marks });
      waiting.set(node, page);
      observer.observe(node);
    }
    byId("sheets").replaceChildren(...waiting.keys());
  }

  /**
   * A Word file or a spreadsheet has no picture, so its words are written out.
   * @param {Page} page
   * @param {number} part
   * @param {Element} node
   */
  async #fill(page, part, node) {
    const src = addressOf(`files/${this.file}/pages/${page.number}`);
    if (page.hasPicture) node.prepend(element("img", { alt: `Page ${page.number}`, src }));
    /** @type {Word[]} */
    const words = await (await request(`files/${this.file}/${part}/words/${page.number}`)).json();
    for (const word of words) {
      const button = element("button", { class: "word", "aria-label": word.text }, !page.hasPicture && word.text);
      button.addEventListener("click", () => this.#offer(page, word, button));
      if (!page.hasPicture) button.style.fontSize = `${(80 * (word.box[3] - word.box[1])) / page.width}cqw`;
      node.append(placeOn(page, button, word.box));
    }
  }

  /**
   * @param {Page} page
   * @param {Word} word
   * @param {HTMLElement} button
   */
  #offer(page, { text, kinds, box: [left, top, right, bottom] }, button) {
    /** @type {[number, number, number]} */
    const place = [page.number, (left + right) / 2, (top + bottom) / 2];
    const roles = this.#view?.roles.filter(({ takes }) => takes === "any" || kinds.includes(takes)) ?? [];
    /**
     * @param {import("./types").Role} role
     * @returns {import("./popups.js").MenuItem}
     */
    const item = ({ role, label }) => [label, () => this.actions.change({ action: "point", key: role, place })];
    const [single, alike] = [roles.filter(({ isColumn }) => !isColumn), roles.filter(({ isColumn }) => isColumn)];
    openMenu(button, [`“${text}” is`, ...single.map(item), "This and others like it", ...alike.map(item)]);
  }

  /**
   * @param {string} kind
   * @param {Place | null} place
   */
  #mark(kind, place) {
    const sheet = place && this.#sheets.get(place[0]);
    if (place?.[1].some(Boolean) && sheet)
      sheet.marks.append(placeOn(sheet.page, element("div", { "data-mark": kind }), place[1]));
  }

  /** @param {number} step */
  #zoomBy(step) {
    this.#zoom = Math.min(Math.max(this.#zoom + step, 0), ZOOMS.length - 1);
    byId("sheets").style.setProperty("--zoom", String(ZOOMS[this.#zoom]));
  }
}

/**
 * @param {Page} page
 * @param {HTMLElement} node
 * @param {import("./types").Box} box
 */
function placeOn({ width, height }, node, [left, top, right, bottom]) {
  const across = (/** @type {number} */ points) => `${(100 * points) / width}%`;
  const down = (/** @type {number} */ points) => `${(100 * points) / height}%`;
  Object.assign(node.style, {
    left: across(left - 1),
    top: down(top),
    width: across(right - left + 2),
    height: down(bottom - top),
  });
  return node;
}
