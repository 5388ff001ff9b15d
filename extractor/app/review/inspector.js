// Draws the strip under the grid: the chosen place enlarged, what was read there, and what can be done with it.

import { markOf } from "./cells.js";
import { byId } from "./dom.js";
import { HALO } from "./picture.js";
import { placeName } from "./summary.js";

const BLANK = "Nothing was read. Press Enter to fill it in.";
const SIGNS = "Money out and debts are negative.";
const LOUPE_POINTS = 78; // The enlargement shows at least this width of the page.

/** Returns the key of the correction that applies to the chosen cell, if any. */
export function correctionKey({ doc, line, cell }) {
  if (line && doc.isStruck(line)) return line.key;
  return [cell.editable?.key, line?.key].find((key) => doc.corrections.has(key));
}

export function drawInspector(grid, picture) {
  const { doc, line } = grid;
  const { editable } = grid.cell;
  const key = correctionKey(grid);
  const chosen = line && placeName(line, editable && grid.columns[grid.column].name);
  byId("chosen").textContent = chosen ?? (grid.idle ? "No value is chosen" : "Nothing was read here");
  showRemark(line ? remarkOn(doc, line, editable) : "");
  drawLoupe(picture, editable?.place ?? line?.place);
  byId("add").textContent = line?.kind === "unread" ? "Make it a row" : "Add a row";
  byId("add").disabled = grid.label !== "Rows";
  byId("strike").disabled = !line?.entry || doc.isStruck(line);
  byId("revert").disabled = byId("note").disabled = !key;
  if (document.activeElement !== byId("note")) byId("note").value = doc.corrections.get(key)?.entry.note ?? "";
}

export function showRemark(text, isProblem = false) {
  byId("remark").textContent = text;
  byId("remark").className = isProblem ? "problem" : "";
}

function remarkOn(doc, line, editable) {
  if (doc.isStruck(line)) return "Struck. It counts in no sum, and is left out of the output.";
  if (line.kind === "unread") return "It was not read as a row. Make it one, or strike it.";
  if (line.kind === "added") return line.label ? `In place of “${line.label}”.` : "Type its values. Tab moves on.";
  if (!editable) return "";
  const read = editable.text ? `Read as “${editable.text}”.` : editable.value ? "Not printed here." : BLANK;
  const advice = {
    corrected: "You have corrected it.",
    unreadable: "Type what is printed.",
    doubtful: "Type what is printed, or press Enter twice to confirm it.",
  }[markOf(doc, editable)];
  const onOneSide = doc.split && editable === line.editables.amount;
  const signed = editable.type === "amount" && doc.kind === "statement" && !onOneSide;
  const remark = editable.remark && `It ${editable.remark}.`;
  return [read, remark, advice, signed && (advice || !editable.value) && SIGNS].filter(Boolean).join(" ");
}

function drawLoupe(picture, place) {
  const loupe = byId("loupe");
  const page = place && picture.page(place[0]);
  loupe.classList.toggle("absent", !page);
  if (!page) return;
  const [image, frame] = loupe.children;
  const [left, top, right, bottom] = place[1];
  const width = Math.max(right - left + 4 * HALO, LOUPE_POINTS);
  const height = bottom - top + 4 * HALO;
  const set = (node, attributes) => Object.entries(attributes).forEach((pair) => node.setAttribute(...pair));
  if (image.page !== page) set(image, { href: page.picture, width: page.width, height: page.height });
  image.page = page;
  set(frame, { x: left - HALO, y: top - HALO, width: right - left + 2 * HALO, height: bottom - top + 2 * HALO });
  set(loupe, { viewBox: `${(left + right - width) / 2} ${top - 2 * HALO} ${width} ${height}` });
}
