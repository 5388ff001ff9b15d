// The sums and the running balance, worked out again after every key. All else is the command's to judge.

/** Gives {sums, findings, failing}. A finding is a fault, a warning or a repair, or open once it is dealt with. */
function check(doc) {
  const rows = doc.lines.filter((line) => doc.isRow(line));
  const sums = doc.sums.map((sum) => addUp(doc, rows, sum));
  const findings = [
    ...reported(doc),
    ...blanks(doc, rows),
    ...(doc.kind === "statement" ? breaks(doc) : []),
    ...sums.filter((sum) => sum.fails).map((sum) => offBy(doc, sum.name, sum, sum.equals.editables[0], sum.rows)),
    ...repairs(doc),
  ];
  const rank = (finding) => ["fault", "warning", "repaired", "open"].indexOf(finding.mark);
  findings.sort((a, b) => rank(a) - rank(b));
  return { sums, findings, failing: findings.filter((finding) => finding.mark === "fault").length };
}

function addUp(doc, rows, sum) {
  const terms = sum.terms.map((term) => ({ ...term, ...valueOf(doc, rows, term) }));
  const printed = valueOf(doc, rows, sum.equals).value?.times(sum.equals.sign);
  const complete = terms.every((term) => term.value || !term.needed);
  const scale = printed?.scale ?? 0;
  const computed = complete ? Decimal.sum(terms.map((term) => term.value?.times(term.sign))).padded(scale) : null;
  const difference = printed && computed && printed.minus(computed);
  const fails = Boolean(difference) && difference.magnitude.minus(Decimal.of(sum.tolerance)).sign > 0;
  return { ...sum, terms, printed, computed, difference, fails, rows: terms.flatMap((term) => term.rows ?? []) };
}

function valueOf(doc, rows, term) {
  if (term.constant) return { value: Decimal.of(term.constant) };
  if (term.editables) {
    const values = term.editables.map((key) => doc.value(doc.find(key).editable)).filter(Boolean);
    return { value: values.length ? Decimal.sum(values) : term.opening ? impliedOpening(doc) : null };
  }
  const [from, to] = term.between ?? [-Infinity, Infinity];
  const own = rows.filter(
    (row) => row.at > from && row.at < to && (term.table ?? row.table) === row.table && inColumn(doc, row, term),
  );
  if (term.count) {
    const moving = term.column ? own.filter((row) => doc.value(row.editables.amount)?.sign) : own;
    return { value: Decimal.of(String(moving.length)) };
  }
  const column = Object.hasOwn(SIDES, term.column) && doc.kind === "statement" ? "amount" : term.column;
  return { value: Decimal.sum(own.map((row) => doc.value(row.editables[column]))), rows: own };
}

const SIDES = { in: "credit", out: "debit", credit: "credit", debit: "debit" };

function inColumn(doc, row, { column }) {
  return doc.kind !== "statement" || !Object.hasOwn(SIDES, column) || sideOf(doc, row) === SIDES[column];
}

/** An amount counts on the side that it is printed on, so a reversal among the debits lowers money out. */
function sideOf(doc, row) {
  return row.side ?? (doc.value(row.editables.amount)?.sign < 0 ? "debit" : "credit");
}

/** Rows and carried figures, oldest first, each with the editable of its printed balance. */
function steps(doc) {
  const all = doc.lines.flatMap((line) => {
    if (doc.isRow(line)) return [{ row: line, editable: line.editables.balance }];
    if (isEntry(line)) return [];
    if (line.editables.balance) return [{ editable: line.editables.balance }];
    const carried = Object.values(line.editables).filter((editable) => line.kind === "carried" && isNumeric(editable.type));
    return carried.map((editable) => ({ editable }));
  });
  return doc.newestFirst ? all.reverse() : all;
}

/** Where no opening balance is printed, the first balance in the table gives it. */
function impliedOpening(doc) {
  let moved = Decimal.ZERO;
  for (const { row, editable } of steps(doc)) {
    moved = Decimal.sum([moved, doc.value(row?.editables.amount)]);
    if (doc.value(editable)) return doc.value(editable).minus(moved);
  }
  return null;
}

/** After a break either a row or the balance was wrong, and the next balance may follow from either. */
function* breaks(doc) {
  const opening = doc.fields.find((line) => line.key === "field/opening_balance");
  let [balance, slip, since] = [doc.value(opening?.editables.value), Decimal.ZERO, []];
  for (const { row, editable } of steps(doc)) {
    if (row) since.push(row);
    const printed = doc.value(editable);
    if (!printed) continue;
    if (balance) {
      const computed = Decimal.sum([balance, ...since.map((one) => doc.value(one.editables.amount))]);
      const difference = printed.minus(computed);
      const holds = difference.sign === 0 || difference.plus(slip).sign === 0;
      slip = holds ? Decimal.ZERO : difference;
      const name = row ? "running balance" : "carried figure";
      if (!holds) yield offBy(doc, name, { printed, computed, difference }, editable.key, since);
    }
    [balance, since] = [printed, []];
  }
}

function offBy(doc, name, { printed, computed, difference }, target, rows) {
  const figures = `Off by ${difference.magnitude.shown}: printed ${printed.shown}, computed ${computed.shown}.`;
  return { mark: "fault", name, target, detail: `${figures} ${cause(doc, difference, rows)}`.trim() };
}

function cause(doc, difference, rows) {
  const withAmount = (factor) => rows.find((row) => doc.value(row.editables.amount)?.times(factor).equals(difference));
  const [flipped, extra] = doc.kind === "table" ? [] : [withAmount(-2), withAmount(-1)];
  if (flipped) return `That is twice ${nameOf(flipped)}. Is its sign right?`;
  return extra ? `That is the amount of ${nameOf(extra)}. Is it a row at all?` : "";
}

function nameOf(line) {
  if (line.kind === "row") return `row ${line.number}`;
  return { added: "an added row", unread: "unread line", carried: "carried figure" }[line.kind] ?? line.label;
}

/** What the command found, and what it would find again now that a stored correction is taken back. */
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
      yield { mark: "repaired", name: "repaired cell", target: key, detail: `'${editable.text}' ${editable.remark}.` };
    }
  }
}

/** Values that the user has left out, and that the command will ask for. */
function* blanks(doc, rows) {
  for (const line of [...doc.fields, ...rows]) {
    for (const [column, editable] of Object.entries(line.editables)) {
      const key = editable.row ?? editable.key;
      if (editable.required && doc.corrections.has(key) && doc.changed(key) && !doc.text(editable)) {
        yield { mark: "fault", name: "blank value", target: editable.key, detail: `${nameOf(line)} has no ${column}.` };
      }
    }
  }
}
