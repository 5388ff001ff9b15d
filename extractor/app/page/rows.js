// Draws a document's rows as a table in which any cell can be typed over.

import { badge, classes, element } from "./dom.js";
import { ask, menuButton, textField, textsOf } from "./popups.js";
import { categorise } from "./rules.js";
import { textBox } from "./text-box.js";

/** @typedef {import("./types").Actions} Actions */
/** @typedef {import("./types").Column} Column */
/** @typedef {import("./types").Doc} Doc */
/** @typedef {import("./types").Line} Line */

const MONEY_WIDTH = 6.6; // In ems. The columns of money stay in view at the right, however wide the table is.

/**
 * @param {Doc} doc
 * @param {Line[]} lines These are the lines to show.
 * @param {Actions} actions
 */
export function rowsTable(doc, lines, actions) {
  const hasRules = doc.lines.some(({ rule }) => rule);
  const heads = doc.columns.map((column) => sized(element("th", {}, column.label), column, doc));
  const rows = lines.map((line) => lineRow(doc, line, actions, hasRules));
  const head = element("tr", {}, element("td"), hasRules && element("th", {}, "Category"), heads);
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, rows));
  table.addEventListener("keydown", moveByArrows);
  return element("div", { id: "rows", "data-id": "rows" }, table);
}

/**
 * Returns the box for a cell of a row, or for a field.
 * @param {Doc} doc
 * @param {import("./types").Cell} cell
 * @param {{name: string, label: string}} column
 * @param {(text: string, id: string) => void} onKeep
 * @param {Actions} actions
 */
export function cellBox(doc, cell, { name, label }, onKeep, actions) {
  const id = `${cell.key}#${name}`;
  const isFailing = doc.findings.some(({ key, isWarning }) => key === cell.key && !isWarning);
  const isShown = Boolean(cell.text) || !name.startsWith("money_");
  const box = textBox({ ...cell, id, label, isDoubted: isFailing || cell.mark === "doubtful" }, (text) =>
    onKeep(text, id),
  );
  box.className = classes(cell.mark, isFailing && isShown && "failing");
  Object.assign(box.dataset, { key: isShown ? cell.key : "", name, value: cell.value ?? "" });
  if (cell.mark && cell.printed) box.title = `Read from the page as ${cell.printed}`;
  box.addEventListener("focus", () => actions.show(cell.place));
  return box;
}

/**
 * @param {Doc} doc
 * @param {Line} line
 * @param {Actions} actions
 * @param {boolean} hasRules
 */
function lineRow(doc, line, actions, hasRules) {
  const row = element("tr", { "data-kind": line.kind, "data-key": line.key });
  row.append(
    element("td", {}, line.kind !== "figure" && menuButton("More for this line", () => lineMenu(doc, line, actions))),
  );
  if (hasRules) row.append(element("td", { class: "quiet category" }, line.rule?.account || line.rule?.payee));
  if (line.kind === "unread" || line.kind === "struck") {
    const onclick = () => actions.show(line.place);
    row.append(
      element(
        "td",
        { colspan: doc.columns.length, class: "printed", onclick },
        badge(line.kind),
        element("span", {}, line.label),
      ),
    );
    return row;
  }
  for (const column of doc.columns) {
    const cell = line.cells[column.name];
    /** @type {(text: string, id: string) => void} */
    const onKeep = (text, id) => actions.change({ action: "type", key: cell.key, values: { [column.name]: text } }, id);
    const content = cell ? cellBox(doc, cell, column, onKeep, actions) : column.name === "description" && line.label;
    row.append(sized(element("td", {}, content), column, doc));
  }
  return row;
}

/**
 * @param {Doc} doc
 * @param {Line} line
 * @param {Actions} actions
 * @returns {(import("./popups.js").MenuItem | false)[]}
 */
function lineMenu(doc, line, actions) {
  const { key, kind } = line;
  const strike = () => actions.change({ action: "strike", key });
  if (kind === "struck") return [["Take it back", () => actions.change({ action: "revert", key })]];
  if (kind === "unread")
    return [
      ["Make it a row", () => addRow(doc, key, "", actions, line.draft)],
      ["It is no row", strike],
    ];
  const draft = { date: line.cells.date?.typed ?? "" };
  return [
    doc.kind === "statement" && [
      "Categorise",
      () => categorise(line.cells.description?.text ?? "", line.rule, () => actions.refresh()),
    ],
    ["Add a row above", () => addRow(doc, key, "before", actions, draft)],
    ["Add a row below", () => addRow(doc, key, "", actions, draft)],
    [kind === "added" ? "Remove it" : "It is no row", strike],
  ];
}

/**
 * @param {Doc} doc
 * @param {string} key This names the line at which the new row stands.
 * @param {"before" | ""} text
 * @param {Actions} actions
 * @param {Record<string, string>} [draft]
 */
function addRow(doc, key, text, actions, draft = {}) {
  const fields = doc.columns.map(({ name, label }) => textField(label, name, draft[name]));
  ask("Add a row as the page prints it", fields, "Add", (filled) =>
    actions.attempt({ action: "add", key, text, values: textsOf(filled) }),
  );
}

/**
 * @param {HTMLElement} node
 * @param {Column} column
 * @param {Doc} doc
 */
function sized(node, column, { columns }) {
  node.dataset.type = column.name === "description" ? "description" : column.type;
  if (!column.isMoney) return node;
  node.className = "money";
  node.style.right = `${(columns.length - 1 - columns.indexOf(column)) * MONEY_WIDTH}em`;
  node.style.minWidth = node.style.width = `${MONEY_WIDTH}em`;
  return node;
}

/** @param {KeyboardEvent} event */
function moveByArrows(event) {
  const { target, currentTarget } = event;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !(target instanceof HTMLInputElement && currentTarget instanceof Element)) return;
  event.preventDefault();
  const column = [...currentTarget.querySelectorAll("input")].filter(
    ({ dataset }) => dataset.name === target.dataset.name,
  );
  column[column.indexOf(target) + step]?.focus();
}
