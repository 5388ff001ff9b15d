// Draws a table of lines with one chosen cell, which the arrow keys move.

import { LEAST_TEXT_WIDTH, SHORT_TEXT, cellOf, isEntry } from "./cells.js";
import { nameOf } from "./checks.js";
import { MARKS, badge, capitalised, classes, element } from "./dom.js";
import { isNumeric } from "./values.js";

export const PAGE_OF_LINES = 20;
const EAGER_LINES = 1000; // In a longer table, a line gets its cells only when it comes into view or is chosen.

export class Grid {
  #drawn = new Map();
  #faulty = new Set();

  /** `listener` has onChoose() and onEdit(). */
  constructor(pane, label, listener) {
    Object.assign(this, { pane, label, listener });
    pane.addEventListener("click", (event) => this.#click(event));
    pane.addEventListener(
      "contentvisibilityautostatechange",
      ({ target, skipped }) => skipped || this.#fill(target.dataset.key),
      true,
    );
    pane.addEventListener("dblclick", ({ target }) => target.matches("input") || listener.onEdit());
  }

  open(doc, columns) {
    Object.assign(this, { doc, columns, lines: [], key: null, node: null, idle: false });
    this.column = Math.max(
      0,
      columns.findIndex(({ name }) => name === "amount" || name === "value"),
    );
    this.#drawn.clear();
    this.body = element("tbody");
    const heading = ({ type, title }) => element("th", { class: isNumeric(type) && "number" }, capitalised(title));
    const head = element("tr", {}, element("th", { class: "gutter", "aria-label": "Number" }), columns.map(heading));
    const table = element("table", { role: "grid", "aria-label": this.label }, element("thead", {}, head), this.body);
    table.style.setProperty("--columns", columns.map(({ width }) => (width ? `${width}ch` : "1fr")).join(" "));
    this.width = columns.reduce((sum, { width }) => sum + (width ?? LEAST_TEXT_WIDTH), 6);
    table.style.minWidth = `${this.width}ch`;
    this.pane.replaceChildren(table);
  }

  get line() {
    return this.#drawn.get(this.key)?.line;
  }

  get cell() {
    return this.line ? cellOf(this.doc, this.line, this.columns[this.column]) : {};
  }

  /** Only lines that look different are drawn again, and the chosen cell stays in place for its editor. */
  draw(lines, findings) {
    this.#faulty = new Set(findings.filter(({ mark }) => mark === "fault").map(({ target }) => target));
    const at = this.lines.findIndex(({ key }) => key === this.key);
    const before = this.#drawn;
    const redrawn = (line, drawn) =>
      lines.length <= EAGER_LINES || drawn?.look
        ? this.#line(line, drawn)
        : { line, node: drawn?.node ?? bareLine(line) };
    this.#drawn = new Map(lines.map((line) => [line.key, redrawn(line, before.get(line.key))]));
    for (const [key, { node }] of before) if (!this.#drawn.has(key)) node.remove();
    let next = this.body.firstChild;
    for (const { node } of this.#drawn.values()) {
      if (node === next) next = next.nextSibling;
      else this.body.insertBefore(node, next);
    }
    this.lines = lines;
    if (!this.line && !this.idle) this.key = lines[Math.min(Math.max(at, 0), lines.length - 1)]?.key;
    this.#showChoice();
  }

  /** Choose a line, and the cell that shows this editable. */
  choose(line, editable) {
    [this.key, this.idle] = [line.key, false];
    const cells = this.columns.map((column) => cellOf(this.doc, line, column));
    const column = editable ? cells.findIndex((cell) => cell.editable === editable && !cell.vacant) : -1;
    if (column >= 0) this.column = column;
    this.#showChoice();
  }

  /** Chooses nothing, so that typing changes nothing. */
  release() {
    this.node?.blur();
    [this.key, this.idle] = [null, true];
    this.#showChoice();
  }

  move(down, right = 0) {
    this.idle = false;
    const within = (index, list) => Math.min(Math.max(index, 0), list.length - 1);
    this.key = this.lines[within(this.lines.findIndex(({ key }) => key === this.key) + down, this.lines)]?.key;
    this.column = within(this.column + right, this.columns);
    this.#showChoice();
    this.focus("nearest");
    this.listener.onChoose();
  }

  /** With no `block`, a cell that is out of view comes to the middle. */
  focus(block) {
    if (!this.node) return;
    const [box, view] = [this.node.getBoundingClientRect(), this.pane.getBoundingClientRect()];
    const hidden = box.top < view.top + box.height || box.bottom > view.bottom;
    this.node.scrollIntoView({ block: block ?? (hidden ? "center" : "nearest"), inline: "nearest" });
    this.node.focus({ preventScroll: true });
  }

  #click({ target }) {
    const node = target.closest("td");
    if (!node || target.matches("input")) return;
    this.key = node.parentNode.dataset.key;
    if (node.dataset.column) this.column = Number(node.dataset.column);
    this.move(0);
  }

  #fill(key) {
    const drawn = this.#drawn.get(key);
    if (drawn && !drawn.look) this.#drawn.set(key, this.#line(drawn.line, drawn));
  }

  #showChoice() {
    this.#fill(this.key);
    const row = this.#drawn.get(this.key)?.node;
    const node = row && [...row.cells].findLast((cell, index) => index === 1 || cell.dataset.column <= this.column);
    if (node === this.node) return;
    this.node?.removeAttribute("tabindex");
    this.node?.removeAttribute("aria-selected");
    this.body.querySelector("tr.chosen")?.classList.remove("chosen");
    this.node = node;
    row?.classList.add("chosen");
    node?.setAttribute("tabindex", 0);
    node?.setAttribute("aria-selected", "true");
  }

  #line(line, drawn) {
    const cells = this.#cells(line);
    const struck = this.doc.isStruck(line);
    const state = struck ? "struck" : line.kind;
    const look = JSON.stringify([state, cells]);
    if (drawn?.look === look) return { ...drawn, line };
    const node = drawn?.node ?? bareLine(line);
    node.className = classes(state, node.classList.contains("chosen") && "chosen");
    const gutter = element("td", { class: "gutter" }, MARKS[state] ? badge(state) : line.number && String(line.number));
    const fresh = [gutter, ...cells.map(cellNode)];
    if (node.cells.length !== fresh.length) node.replaceChildren(...fresh);
    else fresh.forEach((cell, index) => refresh(node.cells[index], cell));
    return { line, node, look };
  }

  /** A figure's label, or an unread line's text, spans the columns before the first value. */
  #cells(line) {
    const cells = this.columns.map((column, index) => {
      const { text, editable, mark, implied, vacant } = cellOf(this.doc, line, column);
      const fails = editable && !vacant && this.#faulty.has(editable.key);
      const kind = classes(isNumeric(column.type) && "number", implied && "implied", fails && "failing");
      return { index, text, kind, mark: mark ?? (fails ? "fault" : null), held: Boolean(editable) };
    });
    if (isEntry(line) || line.kind === "field") return cells;
    const first = cells.findIndex(({ held }) => held);
    const span = first < 0 ? cells.length : first;
    const text = line.kind === "unread" ? line.label : capitalised(nameOf(line));
    return span ? [{ index: 0, text, kind: "label", span }, ...cells.slice(span)] : cells;
  }
}

const bareLine = ({ key }) => element("tr", { "data-key": key });

function cellNode({ index, text, kind, mark, span }) {
  const words = element("span", { class: "text", title: text.length > SHORT_TEXT && text }, text);
  const content = element("div", {}, mark && badge(mark), words);
  const node = element("td", { class: classes(kind, mark), "data-column": index, colspan: span }, content);
  if (span) node.style.gridColumn = `span ${span}`;
  return node;
}

/** Keeps the cell itself, which may have the focus or hold the editor. */
function refresh(cell, fresh) {
  cell.className = fresh.className;
  if (cell.matches(".gutter")) cell.replaceChildren(...fresh.childNodes);
  else cell.firstChild.replaceChildren(...fresh.firstChild.childNodes);
}
