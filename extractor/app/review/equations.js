// Works out the equations that the validators state. validators/equations.py says what each kind of term means.

import { isEntry } from "./cells.js";
import { spoken } from "./dom.js";
import { Decimal, isNumeric } from "./values.js";

/** An evaluator gives the values of terms for a document as the user has left it. A blank value is null. */
export class Evaluator {
  constructor(doc) {
    this.doc = doc;
    this.rows = doc.lines.filter((line) => doc.isRow(line));
  }

  /** Returns one result for the equation, or one for each row. It returns none if the equation does not apply. */
  results(equation) {
    if (equation.unless && this.value(equation.unless)) return [];
    return (equation.each_row ? this.rows : [null]).map((row) => {
      const printed = this.value(equation.printed, row);
      const computed = this.value(equation.computed, row)?.padded(printed?.scale ?? 0);
      const difference = printed && computed && printed.minus(computed);
      const fails = Boolean(difference) && difference.magnitude.minus(Decimal.of(equation.tolerance)).sign > 0;
      const name = equation.name ?? spoken(equation.check);
      return {
        equation,
        name: equation.named_by ? name.replace("{}", this.value(equation.named_by, row)) : name,
        target: (this.editable(equation.printed, row) ?? this.editable(equation.named_by ?? {}, row) ?? row)?.key,
        ...{ printed, computed, difference, fails },
      };
    });
  }

  value(term, row) {
    const values = (terms) => terms.map((one) => this.value(one, row));
    switch (term.kind) {
      case "Constant":
        return Decimal.of(term.value);
      case "FieldValue":
      case "TaxValue":
      case "FigureValue":
      case "CellValue":
      case "FirstBalance":
        return this.doc.value(this.editable(term, row));
      case "ColumnSum":
        return Decimal.sum(this.selected(term.rows).map((one) => this.doc.value(this.#cell(one, term.column))));
      case "RowCount":
        return Decimal.of(String(this.selected(term.rows).length));
      case "Negative":
        return this.value(term.term, row)?.times(-1) ?? null;
      case "Magnitude":
        return this.value(term.term, row)?.magnitude ?? null;
      case "FirstOf":
        return values(term.terms).find(Boolean) ?? null;
      case "Sum": {
        const parts = values(term.terms);
        return parts.every(Boolean) ? Decimal.sum(parts) : null;
      }
      case "Product": {
        const [divisor, like, ...factors] = values([term.divisor, term.like, ...term.factors]);
        if (!divisor?.sign || !like || !factors.every(Boolean)) return null;
        return Decimal.product(factors).dividedBy(divisor, like.scale, term.rounding);
      }
    }
    throw new Error(`The page cannot work out a term of the kind ${term.kind}.`);
  }

  /** Returns the editable value that a term points at, if it points at one. */
  editable(term, row) {
    switch (term.kind) {
      case "FieldValue":
        return this.doc.find(`field/${term.name}`)?.line.editables.value;
      case "TaxValue":
        return this.doc.find(`tax/${term.line}/${term.part}`)?.line.editables.value;
      case "FigureValue":
        return this.#figure(term.index).editable;
      case "CellValue":
        return this.#cell(row, term.column);
      case "FirstBalance":
        return this.#balances().find(({ editable }) => this.doc.value(editable))?.editable;
      case "Negative":
        return this.editable(term.term, row);
    }
  }

  selected({ table, side, after_figure, before_figure, after_first_balance }) {
    const start = after_figure === undefined ? -Infinity : this.#figure(after_figure).line.at;
    const end = before_figure === undefined ? Infinity : this.#figure(before_figure).line.at;
    const onSide = (row) => sideOf(this.doc, row) === side && this.doc.value(row.editables.amount)?.sign;
    return (after_first_balance ? this.#afterFirstBalance() : this.rows).filter(
      (row) => row.at > start && row.at < end && (!table || row.table === table) && (!side || onSide(row)),
    );
  }

  /** Yields a result for each break. Either a row or the balance was wrong, so the next may follow from either. */
  *breaks(chain) {
    let [balance, slip, rows] = [this.value(chain.opening), Decimal.ZERO, []];
    for (const { row, editable } of this.#balances()) {
      if (row) rows.push(row);
      const printed = this.doc.value(editable);
      if (!printed) continue;
      if (balance) {
        const computed = Decimal.sum([balance, ...rows.map((one) => this.doc.value(this.#cell(one, chain.column)))]);
        const difference = printed.minus(computed);
        const holds = difference.sign === 0 || difference.plus(slip).sign === 0;
        slip = holds ? Decimal.ZERO : difference;
        const name = row ? "running balance" : "carried figure";
        if (!holds) yield { equation: chain, name, target: editable.key, printed, computed, difference, rows };
      }
      [balance, rows] = [printed, []];
    }
  }

  #figure(index) {
    return this.doc.find(this.doc.figureKeys[index]);
  }

  /** A statement's row has one amount on the page, which stands for its debit or its credit. */
  #cell(row, column) {
    if (this.doc.kind !== "statement" || !["debit", "credit"].includes(column)) return row.editables[column];
    return row.split && sideOf(this.doc, row) === column ? row.editables.amount : null;
  }

  /** Returns the rows and carried figures, oldest first, each with the editable value of its printed balance. */
  #balances() {
    const steps = this.doc.lines.flatMap((line) => {
      if (this.doc.isRow(line)) return [{ row: line, editable: line.editables.balance }];
      if (isEntry(line)) return [];
      if (line.editables.balance) return [{ editable: line.editables.balance }];
      const carried = Object.values(line.editables).filter(({ type }) => line.kind === "carried" && isNumeric(type));
      return carried.map((editable) => ({ editable }));
    });
    return this.doc.newestFirst ? steps.reverse() : steps;
  }

  #afterFirstBalance() {
    const steps = this.#balances();
    const first = steps.findIndex(({ editable }) => this.doc.value(editable));
    return first < 0 ? [] : steps.slice(first + 1).flatMap(({ row }) => row ?? []);
  }
}

/** An amount counts on the side that it is printed on, so a reversal among the debits lowers money out. */
export function sideOf(doc, row) {
  const moved = doc.corrections.get(row.editables.amount?.key)?.entry.side;
  return moved ?? row.side ?? (doc.value(row.editables.amount)?.sign < 0 ? "debit" : "credit");
}
