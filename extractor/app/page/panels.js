// Draws the parts of a document's screen that stand above its rows.

import { badge, capitalised, element } from "./dom.js";
import { cellBox } from "./rows.js";
import { textBox } from "./text-box.js";

/** @typedef {import("./types").Actions} Actions */
/** @typedef {import("./types").Doc} Doc */
/** @typedef {import("./types").View} View */

/** @type {Record<string, [label: string, choices?: Record<string, string>]>} */
const SETTINGS = {
  kind: ["These are", { statement: "statements", invoice: "invoices" }],
  currency: ["The currency's code"],
  signs: ["A balance without a sign is", { holder: "money that you have", card: "money that you owe" }],
  dates: ["In a date such as 03/04", { "day-first": "the day comes first", "month-first": "the month comes first" }],
  booking_date: ["The booking date is", { first: "the first date", second: "the second date" }],
  calendar: ["The calendar", { gregorian: "Gregorian", buddhist: "Buddhist", japanese: "Japanese" }],
  year: ["The year of the newest row"],
  supplier: ["Who issues them"],
};
const TYPES = {
  invoice: "Invoice",
  credit_note: "Credit note",
  receipt: "Receipt",
  pro_forma: "Pro forma",
  other: "No purchase",
};
const MOST_FINDINGS = 6;

/**
 * @param {import("./types").Question} question
 * @param {Actions} actions
 */
export function questionPanel({ topic, doubt, choices, isOpen }, actions) {
  const buttons = choices.map(({ value, meaning, rows }) => {
    const lines = rows.map((row) =>
      element(
        "span",
        { class: "sample" },
        row.map((text) => element("span", {}, text)),
      ),
    );
    const onclick = () => actions.change({ action: "answer", key: topic, text: value });
    return element("button", { class: "choice", onclick }, element("strong", {}, capitalised(meaning)), lines);
  });
  const advice = element("p", { class: "quiet" }, "Choose the one whose rows are right. Money out has a minus.");
  return element(
    "section",
    { id: "question" },
    element("h2", {}, capitalised(doubt)),
    advice,
    buttons,
    isOpen && setting(topic, "", actions, "Another"),
  );
}

/**
 * @param {Doc} doc
 * @param {(finding: import("./types").Finding) => void} goTo
 */
export function findingsPanel({ findings }, goTo) {
  const buttons = findings.map((finding) => {
    const mark = finding.isWarning ? "warning" : "fault";
    return element("button", { class: `finding ${mark}`, onclick: () => goTo(finding) }, badge(mark), finding.text);
  });
  const rest = buttons.splice(MOST_FINDINGS);
  const more =
    rest.length > 0 &&
    element("details", { "data-id": "findings" }, element("summary", {}, `${rest.length} more`), rest);
  return buttons.length > 0 && element("section", { id: "findings" }, buttons, more);
}

/**
 * @param {Doc} doc
 * @param {Actions} actions
 */
export function fieldsPanel(doc, actions) {
  const labels = doc.fields.map((field) => {
    /** @type {import("./types").Change} */
    const target = field.isOfSeries ? { action: "answer", key: field.name } : { action: "type", key: field.key };
    /** @type {(text: string, id?: string) => void} */
    const onKeep = (text, id) => actions.change({ ...target, text }, id);
    const isType = field.name === "type" && doc.kind === "invoice";
    const control = isType
      ? select(field.key, TYPES, field.value ?? "", onKeep)
      : cellBox(doc, field, field, onKeep, actions);
    return element("label", { "data-field": field.name }, element("span", { class: "quiet" }, field.label), control);
  });
  return element("section", { id: "fields" }, labels);
}

/**
 * @param {View} view
 * @param {Actions} actions
 */
export function seriesPanel({ pins, settings, documents }, actions) {
  const chips = pins.map(({ key, label, text, places }) =>
    element(
      "span",
      { class: "chip" },
      element("button", { onclick: () => actions.show(places[0] ?? null) }, `${label}: ${text}`),
      takeBack(label, () => actions.change({ action: "unpoint", key })),
    ),
  );
  const advice = "Click any word on the page to say what it is. That holds for the next document of this series too.";
  const summary = [SETTINGS.kind[1]?.[settings.kind], settings.currency || "no currency", settings.supplier]
    .filter(Boolean)
    .join(", ");
  const answers = element(
    "details",
    { "data-id": "series", open: !documents.length },
    element("summary", {}, `Series: ${summary}`),
    Object.entries(settings).map(([topic, value]) => setting(topic, value, actions)),
  );
  return element(
    "section",
    { id: "series" },
    element("p", { class: "quiet" }, advice),
    chips.length > 0 && element("div", { id: "pins" }, chips),
    answers,
  );
}

/**
 * @param {Doc} doc
 * @param {Actions} actions
 */
export function correctionsPanel({ corrections }, actions) {
  const lines = corrections.map(({ key, label, text, note }) => {
    const box = { id: `note/${key}`, label: `Note on ${label}`, text: note, placeholder: "Note: why" };
    return element(
      "li",
      {},
      element("span", {}, element("strong", {}, label), ` ${text}`),
      textBox(box, (typed) => actions.change({ action: "note", key, text: typed })),
      takeBack(label, () => actions.change({ action: "revert", key })),
    );
  });
  return (
    lines.length > 0 &&
    element(
      "section",
      { id: "corrections" },
      element("h2", {}, "Corrected on this document only"),
      element("ul", { class: "lines" }, lines),
    )
  );
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
const takeBack = (label, onclick) =>
  element("button", { class: "plain", "aria-label": `Take back: ${label}`, title: "Take this back", onclick }, "×");

/**
 * @param {string} topic
 * @param {string} value
 * @param {Actions} actions
 */
function setting(topic, value, actions, label = SETTINGS[topic][0]) {
  const [id, choices] = [`${label}/${topic}`, SETTINGS[topic][1]];
  const answer = (/** @type {string} */ text) => actions.change({ action: "answer", key: topic, text }, id);
  const placeholder = topic === "supplier" ? "As printed" : "";
  return element(
    "label",
    { class: "setting" },
    label,
    choices ? select(id, choices, value, answer) : textBox({ id, label, text: value, placeholder }, answer),
  );
}

/**
 * @param {string} id
 * @param {Record<string, string>} choices
 * @param {string} chosen
 * @param {(value: string) => void} onChoose
 */
function select(id, choices, chosen, onChoose) {
  const all = chosen in choices ? choices : { [chosen]: chosen, ...choices };
  const options = Object.entries(all).map(([value, text]) =>
    element("option", { value, selected: value === chosen }, text),
  );
  const node = element("select", { "data-id": id }, options);
  node.addEventListener("change", () => onChoose(node.value));
  return node;
}
