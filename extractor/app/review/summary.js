// Draws what the page says about a document as a whole: its verdict, its sum, its findings and its corrections.

import { nameOf } from "./checks.js";
import { badge, byId, capitalised, counted, element, spoken } from "./dom.js";
import { listItem, refill } from "./lists.js";

const MAX_FINDINGS = 200; // More findings than this share a cause, and would slow the typing.

/** Only the command says "reconciled". Once the user has changed something, the page says what it can see. */
function verdictOf(doc) {
  if (!doc.changed() && !doc.unfinished) {
    return { mark: { reconciled: "holds", unchecked: "warning" }[doc.status] ?? "fault", text: doc.verdict };
  }
  if (doc.failing) return { mark: "fault", text: `${counted(doc.failing, "finding")} left` };
  return { mark: "corrected", text: `${counted(doc.entries().length, "correction")}, to be proved` };
}

export function drawHeader(doc) {
  const { mark, text } = verdictOf(doc);
  byId("name").textContent = doc.file.title;
  byId("name").title = doc.file.path;
  byId("verdict").className = mark;
  byId("verdict").replaceChildren(badge(mark), capitalised(text));
  byId("facts").textContent = [doc.title, doc.currency, doc.template].filter(Boolean).join(" · ");
  document.title = `${doc.file.name} · proofsum review`;
}

export function documentItem(doc, current, onclick) {
  const { mark, text } = verdictOf(doc);
  const detail = [capitalised(text), doc.file.documents.length > 1 && doc.title].filter(Boolean).join(" · ");
  const aside = doc.unsaved ? "unsaved" : "";
  const item = listItem({ mark, title: doc.file.title, aside, detail, current, onclick });
  item.querySelector(".title").title = doc.file.path;
  return item;
}

/** Draws the headline sum, term by term. `go` gets the key of a figure that is clicked. */
export function drawSum(doc, go) {
  const sum = doc.headline;
  byId("sum").hidden = !sum;
  if (!sum) return;
  const scale = sum.computed?.scale ?? 0;
  const tile = (label, number, target, id) =>
    element(
      target ? "button" : "div",
      { class: "tile", id, onclick: () => target && go(target) },
      element("span", { class: "label" }, capitalised(label)),
      element("span", { class: "figure" }, number ? doc.shown(number.padded(scale)) : "—"),
    );
  const operator = (sign) => element("span", { class: "operator" }, sign);
  const terms = sum.terms.flatMap((term) => [
    term.operator && operator(term.operator),
    tile(term.label, term.value, term.target),
  ]);
  const difference = tile("difference", sum.difference, null, "difference");
  difference.classList.add(sum.fails ? "fault" : sum.difference ? "holds" : "open");
  if (sum.difference) difference.lastChild.before(badge(sum.fails ? "fault" : "holds"));
  const printed = tile(`printed ${sum.label}`, sum.printed, sum.target);
  const relation = operator(sum.fails ? "≠" : sum.difference ? "=" : "");
  const result = sum.terms.length === 1 ? [] : [operator("="), tile("computed", sum.computed)];
  const parts = [...terms, ...result, relation, printed, difference];
  refill(byId("sum"), parts.filter(Boolean), doc);
}

export function sumItems(doc, go) {
  const made = doc.results.filter((sum) => sum.difference);
  return made.map((sum) => {
    const terms = sum.terms.map((term) => [term.operator, term.label, doc.shown(term.value)].filter(Boolean).join(" "));
    return listItem({
      mark: sum.fails ? "fault" : "holds",
      title: capitalised(spoken(sum.name)),
      aside: sum.difference.sign ? `off by ${doc.shown(sum.difference.magnitude)}` : doc.shown(sum.printed),
      detail: `${terms.join(" ")}${terms.length > 1 ? ` = ${doc.shown(sum.computed)}` : ""}; printed ${doc.shown(sum.printed)}`,
      onclick: () => go(sum.target),
    });
  });
}

export function findingItems(doc, current, choose) {
  const items = doc.findings.slice(0, MAX_FINDINGS).map((finding) => {
    const { line, editable } = doc.find(finding.target) ?? {};
    const page = (finding.place ?? editable?.place)?.[0];
    return listItem({
      mark: finding.mark,
      title: capitalised(spoken(finding.name)),
      aside: line?.number ? `row ${line.number}` : page && `page ${page}`,
      detail: finding.mark === "open" ? "Corrected. It will be checked again." : inWords(doc, finding.detail),
      current: sameFinding(finding, current),
      onclick: () => choose(finding),
    });
  });
  const more = doc.findings.length - items.length;
  if (more) items.push(element("p", { class: "empty" }, `And ${counted(more, "more finding")}.`));
  return items.length ? items : [element("p", { class: "empty" }, "Nothing needs attention.")];
}

/** Returns a message with the names of columns and fields, such as total_cost, written as words. */
function inWords(doc, message) {
  const names = [...doc.columns.map(({ name }) => name), ...doc.fields.map(({ key }) => key.split("/")[1])];
  return capitalised(
    message.replace(/\b[a-z0-9]+(_[a-z0-9]+)+\b/g, (word) => (names.includes(word) ? spoken(word) : word)),
  );
}

/** A finding's source is the equation that it comes from, or else the type of its check. */
export function sameFinding(one, other) {
  return one.source === other?.source && one.target === other.target && String(one.place) === String(other.place);
}

export function correctionItems(doc, go) {
  const items = doc.entries().map(([key, { list, entry }]) => {
    const { line, editable, column } = doc.find(key);
    const change = editable
      ? `${entry.was || "blank"} → ${entry.now || "blank"}`
      : Object.values(entry.values ?? [entry.was]).join(" · ");
    const mark = editable ? "corrected" : list === "added_rows" ? "added" : "struck";
    const detail = [change, entry.note].filter(Boolean).join(" — ");
    return listItem({ mark, title: placeName(line, column), aside: mark, detail, onclick: () => go(key) });
  });
  return items.length ? items : [element("p", { class: "empty" }, "No corrections. Choose a cell and type.")];
}

export function placeName(line, column) {
  return capitalised(column && line.kind !== "field" ? `${nameOf(line)}, ${spoken(column)}` : nameOf(line));
}
