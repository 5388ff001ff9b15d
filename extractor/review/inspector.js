// The strip under the grid: the chosen place enlarged, what was read there, and what can be done with it.

const BLANK = "Nothing was read. Press Enter to fill it in.";
const SIGNS = "Money out and debts are negative.";
const LOUPE_POINTS = 78; // the least width of page that the enlargement shows

/** The key of the correction that the chosen cell is under, if any. */
function correctionKey({ ledger, line, cell }) {
  return [cell.slot?.key, line?.key].find((key) => ledger.corrections.has(key));
}

function drawInspector(grid, picture) {
  const { ledger, line } = grid;
  const { slot } = grid.cell;
  const key = correctionKey(grid);
  byId("chosen").textContent = line ? placeName(line, slot && grid.columns[grid.column].name) : "Nothing was read here";
  showRemark(line ? remarkOn(ledger, line, slot) : "");
  drawLoupe(picture, slot?.place ?? line?.place);
  byId("add").textContent = line?.kind === "unread" ? "Make it a row" : "Add a row";
  byId("add").disabled = grid.label !== "Rows";
  byId("strike").disabled = !line?.entry || ledger.isStruck(line);
  byId("revert").disabled = byId("note").disabled = !key;
  byId("note").value = ledger.corrections.get(key)?.entry.note ?? "";
}

function showRemark(text, isProblem = false) {
  byId("remark").textContent = text;
  byId("remark").className = isProblem ? "problem" : "";
}

function remarkOn(ledger, line, slot) {
  if (ledger.isStruck(line)) return "Struck. It counts in no sum, and is left out of the output.";
  if (line.kind === "unread") return "It was not read as a row. Make it one, or strike it.";
  if (line.kind === "added") return line.label ? `In place of “${line.label}”.` : "Type its values. Tab moves on.";
  if (!slot) return "";
  const read = slot.text ? `Read as “${slot.text}”.` : slot.value ? "Not printed here." : BLANK;
  const advice = {
    corrected: "You have corrected it.",
    unreadable: "Type what is printed.",
    doubtful: "Type what is printed, or press Enter twice to confirm it.",
  }[markOf(ledger, slot)];
  const signed = slot.type === "amount" && ledger.kind === "statement" && !(ledger.split && slot === line.slots.amount);
  const remark = slot.remark && `It ${slot.remark}.`;
  return [read, remark, advice, signed && (advice || !slot.value) && SIGNS].filter(Boolean).join(" ");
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
