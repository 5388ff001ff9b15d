// The period that the first page shows and that the export is for.

import { byId, element } from "./dom.js";
import { ask, textField } from "./popups.js";
import { folder, request } from "./server.js";

const STORED = "period";
const OTHER = "other";

export const period = () => sessionStorage.getItem(STORED) ?? "";

/** @param {number[]} years These are the years that the folder's documents have. */
export function drawPeriods(years) {
  const select = byId("period", HTMLSelectElement);
  const listed = years.flatMap((year) => [`${year}`, ...[1, 2, 3, 4].map((quarter) => `${year}-Q${quarter}`)]);
  const values = [...new Set(["", ...listed, period(), OTHER])];
  select.hidden = !years.length;
  if (values.join() === [...select.options].map(({ value }) => value).join()) return;
  /** @param {string} value */
  const label = (value) =>
    ({ "": "All dates", [OTHER]: "Other dates…" })[value] ?? value.replace("-Q", " Q").replace("..", " to ");
  select.replaceChildren(
    ...values.map((value) => element("option", { value, selected: value === period() }, label(value))),
  );
}

/** @param {string} text */
function choose(text) {
  sessionStorage.setItem(STORED, text);
  byId("period", HTMLSelectElement).value = text;
  folder.dispatchEvent(new Event("change"));
}

byId("period").addEventListener("change", () => {
  const select = byId("period", HTMLSelectElement);
  if (select.value !== OTHER) return choose(select.value);
  select.value = period();
  const fields = [textField("First day", "first"), textField("Last day", "last")];
  for (const field of fields) Object.assign(field.lastChild ?? {}, { type: "date", required: true });
  ask("Choose a period", fields, "Show it", async (filled) => {
    const text = `${filled.get("first")}..${filled.get("last")}`;
    await request(`overview?period=${encodeURIComponent(text)}`);
    choose(text);
  });
});
