// Decides which columns a grid has, and what each of its cells shows.

import { capitalised, spoken } from "./dom.js";
import { sideOf } from "./equations.js";
import { Decimal, isNumeric } from "./values.js";

// Widths are in `ch`, the width of a figure, so that they hold in any font.
const CELL_PADDING = 5; // This leaves room for a mark.
const DATE_WIDTH = 16;
export const SHORT_TEXT = 14;
export const LEAST_TEXT_WIDTH = 24;

export const isEntry = (line) => line.kind === "row" || line.kind === "added";
export const markOf = (doc, editable) => (doc.corrections.has(editable.key) ? "corrected" : editable.mark);

/** Debits and credits that are printed apart are shown apart, so that the user types what is on the page. */
export function rowColumns(doc) {
  const filled = (editable) => editable && (editable.text || doc.text(editable));
  const used = ({ name, required }) =>
    required || !doc.rowsAsRead.length || doc.lines.some(({ editables }) => filled(editables[name]));
  const columns = doc.columns.filter(used).flatMap((column) => {
    if (column.name !== "amount" || !doc.split) return [{ ...column, title: spoken(column.name) }];
    return ["debit", "credit"].map((side) => ({ ...column, side, title: side === "debit" ? "out" : "in" }));
  });
  return columns.map((column) => ({ ...column, width: widthOf(doc, column) }));
}

export const FIELD_COLUMNS = [
  { name: "label", title: "field", type: "text" },
  { name: "value", title: "value", type: "text", width: 28 },
  { name: "printed", title: "printed as", type: "text" },
];

/** Long text shares what the other columns leave. */
function widthOf(doc, column) {
  const lengths = doc.lines.map((line) => cellOf(doc, line, column).text.length);
  const longest = lengths.reduce((a, b) => Math.max(a, b), column.title.length);
  if (column.type === "text" && (longest > SHORT_TEXT || column.name === "description")) return null;
  if (column.type === "date") return DATE_WIDTH;
  return Math.max(longest, column.type === "amount" ? 7 : 3) * (column.type === "text" ? 1.2 : 1) + CELL_PADDING;
}

/** Returns {text, editable, sign, mark, implied, vacant}. `editable` takes what is typed here, times `sign`. */
export function cellOf(doc, line, column) {
  if (line.kind === "field" && column.name !== "value") {
    return { text: (column.name === "label" ? capitalised(line.label) : line.editables.value.text) ?? "" };
  }
  const editable = editableOf(doc, line, column);
  if (!editable) return { text: "" };
  const sign = column.side === "debit" ? -1 : 1;
  const value = doc.text(editable);
  const vacant = column.side && isEntry(line) && sideOf(doc, line) !== column.side;
  if (vacant) return { text: "", editable, sign, vacant };
  const mark = markOf(doc, editable);
  const shown = value && isNumeric(editable.type) ? doc.shown(Decimal.of(value).times(sign)) : value;
  const text = shown || (mark === "corrected" ? "" : (editable.text ?? ""));
  return { text, editable, sign, mark, implied: Boolean(value) && !editable.place && !editable.row && !mark };
}

/** A row's amount can be typed on either side. A figure goes to its own side, or else to `amount`. */
export function editableOf(doc, line, { name, side }) {
  const { editables } = line;
  if (name !== "amount" || doc.kind !== "statement") return editables[name];
  if (isEntry(line)) return editables.amount;
  if (side) return editables[side] ?? (side === "credit" ? editables.amount : null);
  return editables.amount ?? editables.debit ?? editables.credit;
}
