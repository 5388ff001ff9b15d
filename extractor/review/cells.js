// Which columns a grid has, and what each of its cells shows.

// Widths are in `ch`, the width of a figure, so that they hold in any font.
const CELL_PADDING = 5; // with room for a mark
const DATE_WIDTH = 14;
const SHORT_TEXT = 14;

const isEntry = (line) => line.kind === "row" || line.kind === "added";
const markOf = (ledger, slot) => (ledger.corrections.has(slot.key) ? "corrected" : slot.mark);

/** Debits and credits that are printed apart are shown apart, so that the user types what is on the page. */
function rowColumns(ledger) {
  const filled = (slot) => slot && (slot.text || ledger.text(slot));
  const used = ({ name, required }) =>
    required || !ledger.rowsAsRead.length || ledger.lines.some(({ slots }) => filled(slots[name]));
  const columns = ledger.columns.filter(used).flatMap((column) => {
    if (column.name !== "amount" || !ledger.split) return [{ ...column, title: spoken(column.name) }];
    return ["debit", "credit"].map((side) => ({ ...column, side, title: side === "debit" ? "out" : "in" }));
  });
  return columns.map((column) => ({ ...column, width: widthOf(ledger, column) }));
}

const FIELD_COLUMNS = [
  { name: "label", title: "field", type: "text" },
  { name: "value", title: "value", type: "text", width: 28 },
  { name: "printed", title: "printed as", type: "text" },
];

/** Long text shares what the other columns leave. */
function widthOf(ledger, column) {
  const lengths = ledger.lines.map((line) => cellOf(ledger, line, column).text.length);
  const longest = lengths.reduce((a, b) => Math.max(a, b), column.title.length);
  if (column.type === "text" && (longest > SHORT_TEXT || column.name === "description")) return null;
  if (column.type === "date") return DATE_WIDTH;
  return Math.max(longest, column.type === "amount" ? 7 : 3) * (column.type === "text" ? 1.2 : 1) + CELL_PADDING;
}

/** Gives {text, slot, sign, mark, implied, vacant}. `slot` takes what is typed here, times `sign`. */
function cellOf(ledger, line, column) {
  if (line.kind === "field" && column.name !== "value") {
    return { text: (column.name === "label" ? capitalised(line.label) : line.slots.value.text) ?? "" };
  }
  const slot = slotOf(ledger, line, column);
  if (!slot) return { text: "" };
  const sign = column.side === "debit" ? -1 : 1;
  const value = ledger.text(slot);
  const vacant = column.side && isEntry(line) && sideOf(ledger, line) !== column.side;
  if (vacant) return { text: "", slot, sign, vacant };
  const mark = markOf(ledger, slot);
  const shown = value && isNumeric(slot.type) ? Decimal.of(value).times(sign).shown : value;
  const text = shown || (mark === "corrected" ? "" : (slot.text ?? ""));
  return { text, slot, sign, mark, implied: Boolean(value) && !slot.place && !slot.row && !mark };
}

/** A row's amount stays on the side that it is printed on. A figure goes to its own side, or else to `amount`. */
function slotOf(ledger, line, { name, side }) {
  const { slots } = line;
  if (name !== "amount" || ledger.kind !== "statement") return slots[name];
  if (isEntry(line)) return side && line.side && line.side !== side ? null : slots.amount;
  if (side) return slots[side] ?? (side === "credit" ? slots.amount : null);
  return slots.amount ?? slots.debit ?? slots.credit;
}
