// The sums and the running balance, worked out again after every key. All else is the command's to judge.

/** Gives {sums, findings, failing}. A finding is a fault, a warning or a repair, or open once it is dealt with. */
function check(ledger) {
  const rows = ledger.lines.filter((line) => ledger.isRow(line));
  const sums = ledger.sums.map((sum) => addUp(ledger, rows, sum));
  const findings = [
    ...reported(ledger),
    ...blanks(ledger, rows),
    ...(ledger.kind === "statement" ? breaks(ledger) : []),
    ...sums.filter((sum) => sum.fails).map((sum) => offBy(ledger, sum.name, sum, sum.equals.slots[0], sum.rows)),
    ...repairs(ledger),
  ];
  const rank = (finding) => ["fault", "warning", "repaired", "open"].indexOf(finding.mark);
  findings.sort((a, b) => rank(a) - rank(b));
  return { sums, findings, failing: findings.filter((finding) => finding.mark === "fault").length };
}

function addUp(ledger, rows, sum) {
  const terms = sum.terms.map((term) => ({ ...term, ...valueOf(ledger, rows, term) }));
  const printed = valueOf(ledger, rows, sum.equals).value?.times(sum.equals.sign);
  const complete = terms.every((term) => term.value || !term.needed);
  const scale = printed?.scale ?? 0;
  const computed = complete ? Decimal.sum(terms.map((term) => term.value?.times(term.sign))).padded(scale) : null;
  const difference = printed && computed && printed.minus(computed);
  const fails = Boolean(difference) && difference.magnitude.minus(Decimal.of(sum.tolerance)).sign > 0;
  return { ...sum, terms, printed, computed, difference, fails, rows: terms.flatMap((term) => term.rows ?? []) };
}

function valueOf(ledger, rows, term) {
  if (term.constant) return { value: Decimal.of(term.constant) };
  if (term.slots) {
    const values = term.slots.map((key) => ledger.value(ledger.find(key).slot)).filter(Boolean);
    return { value: values.length ? Decimal.sum(values) : term.opening ? impliedOpening(ledger) : null };
  }
  const [from, to] = term.between ?? [-Infinity, Infinity];
  const own = rows.filter(
    (row) => row.at > from && row.at < to && (term.table ?? row.table) === row.table && inColumn(ledger, row, term),
  );
  if (term.count) {
    const moving = term.column ? own.filter((row) => ledger.value(row.slots.amount)?.sign) : own;
    return { value: Decimal.of(String(moving.length)) };
  }
  const column = Object.hasOwn(SIDES, term.column) && ledger.kind === "statement" ? "amount" : term.column;
  return { value: Decimal.sum(own.map((row) => ledger.value(row.slots[column]))), rows: own };
}

const SIDES = { in: "credit", out: "debit", credit: "credit", debit: "debit" };

function inColumn(ledger, row, { column }) {
  return ledger.kind !== "statement" || !Object.hasOwn(SIDES, column) || sideOf(ledger, row) === SIDES[column];
}

/** An amount counts on the side that it is printed on, so a reversal among the debits lowers money out. */
function sideOf(ledger, row) {
  return row.side ?? (ledger.value(row.slots.amount)?.sign < 0 ? "debit" : "credit");
}

/** Rows and carried figures, oldest first, each with the slot of its printed balance. */
function steps(ledger) {
  const all = ledger.lines.flatMap((line) => {
    if (ledger.isRow(line)) return [{ row: line, slot: line.slots.balance }];
    if (isEntry(line)) return [];
    if (line.slots.balance) return [{ slot: line.slots.balance }];
    const carried = Object.values(line.slots).filter((slot) => line.kind === "carried" && isNumeric(slot.type));
    return carried.map((slot) => ({ slot }));
  });
  return ledger.newestFirst ? all.reverse() : all;
}

/** Where no opening balance is printed, the first balance in the table gives it. */
function impliedOpening(ledger) {
  let moved = Decimal.ZERO;
  for (const { row, slot } of steps(ledger)) {
    moved = Decimal.sum([moved, ledger.value(row?.slots.amount)]);
    if (ledger.value(slot)) return ledger.value(slot).minus(moved);
  }
  return null;
}

/** After a break either a row or the balance was wrong, and the next balance may follow from either. */
function* breaks(ledger) {
  const opening = ledger.fields.find((line) => line.key === "field/opening_balance");
  let [balance, slip, since] = [ledger.value(opening?.slots.value), Decimal.ZERO, []];
  for (const { row, slot } of steps(ledger)) {
    if (row) since.push(row);
    const printed = ledger.value(slot);
    if (!printed) continue;
    if (balance) {
      const computed = Decimal.sum([balance, ...since.map((one) => ledger.value(one.slots.amount))]);
      const difference = printed.minus(computed);
      const holds = difference.sign === 0 || difference.plus(slip).sign === 0;
      slip = holds ? Decimal.ZERO : difference;
      const name = row ? "running balance" : "carried figure";
      if (!holds) yield offBy(ledger, name, { printed, computed, difference }, slot.key, since);
    }
    [balance, since] = [printed, []];
  }
}

function offBy(ledger, name, { printed, computed, difference }, target, rows) {
  const figures = `Off by ${difference.magnitude.shown}: printed ${printed.shown}, computed ${computed.shown}.`;
  return { mark: "fault", name, target, detail: `${figures} ${cause(ledger, difference, rows)}`.trim() };
}

function cause(ledger, difference, rows) {
  const withAmount = (factor) => rows.find((row) => ledger.value(row.slots.amount)?.times(factor).equals(difference));
  const [flipped, extra] = ledger.kind === "table" ? [] : [withAmount(-2), withAmount(-1)];
  if (flipped) return `That is twice ${nameOf(flipped)}. Is its sign right?`;
  return extra ? `That is the amount of ${nameOf(extra)}. Is it a row at all?` : "";
}

function nameOf(line) {
  if (line.kind === "row") return `row ${line.number}`;
  return { added: "an added row", unread: "unread line", carried: "carried figure" }[line.kind] ?? line.label;
}

/** What the command found, and what it would find again now that a stored correction is taken back. */
function* reported(ledger) {
  const takenBack = ({ keys }) =>
    keys.some((key) => ledger.stored.has(key)) && !keys.some((key) => ledger.corrections.has(key));
  const gravity = (fault) => (fault.warning ? "warning" : "fault");
  for (const fault of ledger.faults) {
    yield { ...fault, mark: fault.keys.some((key) => ledger.changed(key)) ? "open" : gravity(fault) };
  }
  for (const fault of ledger.faultsAsRead.filter(takenBack)) yield { ...fault, mark: gravity(fault) };
}

/** A repair fails nothing, and is worth a look. */
function* repairs(ledger) {
  for (const [key, { slot, line }] of ledger.index) {
    if (slot?.mark === "repaired" && !ledger.corrections.has(key) && !ledger.isStruck(line)) {
      yield { mark: "repaired", name: "repaired cell", target: key, detail: `'${slot.text}' ${slot.remark}.` };
    }
  }
}

/** Values that the user has left out, and that the command will ask for. */
function* blanks(ledger, rows) {
  for (const line of [...ledger.fields, ...rows]) {
    for (const [column, slot] of Object.entries(line.slots)) {
      const key = slot.row ?? slot.key;
      if (slot.required && ledger.corrections.has(key) && ledger.changed(key) && !ledger.text(slot)) {
        yield { mark: "fault", name: "blank value", target: slot.key, detail: `${nameOf(line)} has no ${column}.` };
      }
    }
  }
}
