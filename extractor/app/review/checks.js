// Lists the page's findings. The equations are worked out after every key, and all else is the command's to judge.

import { spoken } from "./dom.js";
import { Evaluator } from "./equations.js";
import { labelOf, spelledOut } from "./terms.js";

/** Returns {sums, headline, findings, failing}. A finding is a fault, a warning, a repair, or open once dealt with. */
export function check(doc) {
  const evaluator = new Evaluator(doc);
  const results = doc.equations.flatMap((equation) => evaluator.results(equation));
  const provedRows = ({ equation }) => equation.proves.flatMap(({ rows }) => evaluator.selected(rows));
  const breaks = doc.chains.flatMap((chain) => [...evaluator.breaks(chain)]);
  const findings = [
    ...reported(doc),
    ...blanks(doc, evaluator.rows),
    ...breaks.map((result) => offBy(doc, result, result.rows)),
    ...results.filter(({ fails }) => fails).map((result) => offBy(doc, result, provedRows(result))),
    ...repairs(doc),
  ];
  const sums = results
    .filter(({ equation, target, printed }) => !equation.each_row && (target || printed))
    .map((result) => ({
      ...result,
      terms: spelledOut(evaluator, result.equation),
      label: labelOf(evaluator, result.equation.printed),
    }));
  const rank = (finding) => ["fault", "warning", "repaired", "open"].indexOf(finding.mark);
  findings.sort((a, b) => rank(a) - rank(b));
  const headline = headlineOf(sums, [...breaks, ...results.filter(({ fails }) => fails)]);
  return { sums, headline, findings, failing: findings.filter((finding) => finding.mark === "fault").length };
}

/** Returns the sum to show above the rows: one that fails if any does, and otherwise the most telling one. */
function headlineOf(sums, [failure]) {
  const failing = sums.find(({ fails }) => fails);
  if (failing || !failure)
    return (
      failing ?? sums.find(({ equation, computed }) => computed && equation.check === sums[0].equation.check) ?? sums[0]
    );
  return {
    ...failure,
    fails: true,
    label: spoken(failure.name),
    terms: [{ label: "computed", value: failure.computed }],
  };
}

function offBy(doc, { equation, name, target, printed, computed, difference }, rows) {
  const figures = `Off by ${doc.shown(difference.magnitude)}: printed ${doc.shown(printed)}, computed ${doc.shown(computed)}.`;
  return { mark: "fault", source: equation, name, target, detail: `${figures} ${cause(doc, difference, rows)}`.trim() };
}

function cause(doc, difference, rows) {
  const withAmount = (factor) => rows.find((row) => doc.value(row.editables.amount)?.times(factor).equals(difference));
  const [flipped, extra] = doc.kind === "table" ? [] : [withAmount(-2), withAmount(-1)];
  if (flipped) return `That is twice ${nameOf(flipped)}. Is its sign right?`;
  return extra ? `That is the amount of ${nameOf(extra)}. Is it a row at all?` : "";
}

export function nameOf(line) {
  if (line.kind === "row") return `row ${line.number}`;
  return { added: "an added row", unread: "unread line", carried: "carried figure" }[line.kind] ?? line.label;
}

/** Yields what the command found, and what it would find again now that a stored correction is taken back. */
function* reported(doc) {
  const takenBack = ({ keys }) =>
    keys.some((key) => doc.stored.has(key)) && !keys.some((key) => doc.corrections.has(key));
  const gravity = (fault) => (fault.warning ? "warning" : "fault");
  for (const fault of doc.faults) {
    yield { ...fault, mark: fault.keys.some((key) => doc.changed(key)) ? "open" : gravity(fault) };
  }
  for (const fault of doc.faultsAsRead.filter(takenBack)) yield { ...fault, mark: gravity(fault) };
}

/** A repair fails nothing, and is worth a look. */
function* repairs(doc) {
  for (const [key, { editable, line }] of doc.index) {
    if (editable?.mark === "repaired" && !doc.corrections.has(key) && !doc.isStruck(line)) {
      const detail = `'${editable.text}' ${editable.remark}.`;
      yield { mark: "repaired", source: "repair", name: "repaired cell", target: key, detail };
    }
  }
}

/** Yields the values that the user has left out, and that the command will ask for. */
function* blanks(doc, rows) {
  for (const line of [...doc.fields, ...rows]) {
    for (const [column, editable] of Object.entries(line.editables)) {
      const key = editable.row ?? editable.key;
      if (editable.required && doc.corrections.has(key) && !doc.text(editable)) {
        const detail = `${nameOf(line)} has no ${column}.`;
        yield { mark: "fault", source: "blank", name: "blank value", target: editable.key, detail };
      }
    }
  }
}
