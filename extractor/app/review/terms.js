// Spells an equation out for the user, as a line of labelled figures with an operator before each.

import { nameOf } from "./checks.js";
import { spoken } from "./dom.js";
import { Decimal } from "./values.js";

/** Returns the computed side as [{operator, label, value, target}]. Terms that are not printed are left out. */
export function spelledOut(evaluator, { computed }) {
  const term = chosen(evaluator, computed);
  if (term.kind === "Product") {
    const divisor = { ...labelled(evaluator, term.divisor), operator: "÷" };
    const factors = term.factors.map((factor) => ({ ...labelled(evaluator, factor), operator: "×" }));
    return withoutFirstOperator(divisor.value?.equals(Decimal.of("1")) ? factors : [...factors, divisor]);
  }
  if (term.kind !== "Sum") return [labelled(evaluator, term)];
  return withoutFirstOperator(term.terms.flatMap((part) => summands(evaluator, part, 1)));
}

function withoutFirstOperator(parts) {
  return parts.map((part, index) => (index || part.operator === "−" ? part : { ...part, operator: "" }));
}

/** Returns the alternative that gives a term its value, or the first alternative while all are blank. */
export function chosen(evaluator, term) {
  if (term.kind !== "FirstOf") return term;
  return chosen(evaluator, term.terms.find((one) => evaluator.value(one)) ?? term.terms[0]);
}

/** A statement's amounts are shown as money in, less money out. */
function summands(evaluator, part, sign) {
  const term = chosen(evaluator, part);
  if (term.kind === "Negative") return summands(evaluator, term.term, -sign);
  if (term.kind === "Constant" && !evaluator.value(term).sign) return [];
  const allAmounts = term.kind === "ColumnSum" && term.column === "amount" && !term.rows.side && !term.rows.table;
  if (evaluator.doc.kind !== "statement" || !allAmounts || sign < 0) {
    return [{ ...labelled(evaluator, term), operator: sign < 0 ? "−" : "+" }];
  }
  const sumOf = (side) => evaluator.value({ ...term, rows: { ...term.rows, side } });
  return [
    { operator: "+", label: "money in", value: sumOf("credit") },
    { operator: "−", label: "money out", value: sumOf("debit").times(-1) },
  ];
}

function labelled(evaluator, part) {
  const term = chosen(evaluator, part);
  const target = evaluator.editable(term)?.key;
  return { label: labelOf(evaluator, term), value: evaluator.value(term), target };
}

export function labelOf(evaluator, term) {
  switch (term.kind) {
    case "FieldValue":
      return spoken(term.name);
    case "TaxValue":
      return term.part === "amount" ? "tax" : term.part;
    case "FigureValue":
      return nameOf(evaluator.doc.find(evaluator.editable(term).key).line);
    case "FirstBalance":
      return "first balance";
    case "ColumnSum":
      return spoken(`sum of ${term.rows.table ?? "rows"}${term.column === "amount" ? "" : ` ${term.column}`}`);
    case "RowCount":
      return spoken(term.rows.table ?? "rows");
    case "Negative":
      return labelOf(evaluator, term.term);
    case "Product":
      return term.factors.map((factor) => labelOf(evaluator, factor)).join(" × ");
    default:
      return spoken(term.label ?? "");
  }
}
