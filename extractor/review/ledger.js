// One document with the user's corrections. A correction is kept as the entry that the file will hold.

class Ledger {
  #history = [];
  #added = 0;

  /** `number` counts the file's documents from 1. */
  constructor(file, data, number) {
    Object.assign(this, { lines: [], fields: [], columns: [], sums: [], faults: [], faultsAsRead: [] }, data);
    this.file = file;
    this.number = number;
    this.read = this.lines;
    for (const line of this.read) Object.setPrototypeOf(line.slots, null); // A column may be called "constructor".
    this.rowsAsRead = this.read.filter((line) => line.kind === "row");
    this.rowsAsRead.forEach((line, index) => (line.number = index + 1));
    this.stored = new Map((data.stored ?? []).map(({ key, list, entry }) => [key, { list, entry: tidied(entry) }]));
    this.corrections = new Map(this.stored);
    this.saved = this.stored;
    this.#arrange();
  }

  /** The slot's value now, as plain text. An unreadable or blank one is "". */
  text(slot) {
    const entry = this.corrections.get(slot.row ?? slot.key)?.entry;
    if (slot.row) return entry && Object.hasOwn(entry.values, slot.column) ? entry.values[slot.column] : "";
    const text = entry?.now ?? slot.value;
    return slot.sign && text ? Decimal.of(text).magnitude.times(slot.sign).toString() : (text ?? "");
  }

  value(slot) {
    return slot ? Decimal.of(this.text(slot)) : null;
  }

  /** A row that was added counts once it has a value. */
  isRow(line) {
    if (line.kind === "added") return Object.values(line.slots).some((slot) => this.text(slot));
    return line.kind === "row" && !this.isStruck(line);
  }

  isStruck(line) {
    return Boolean(this.corrections.get(line.key)?.list.startsWith("struck"));
  }

  /** The slot or line with this key, as {line, slot, column}. */
  find(key) {
    return this.index.get(key);
  }

  /** Has this key's correction, or any correction, changed since the command judged the document? */
  changed(key) {
    if (key) return !sameCorrection(this.corrections.get(key), this.stored.get(key));
    return [...this.entries(), ...this.stored].some(([one]) => this.changed(one));
  }

  get unsaved() {
    return JSON.stringify(this.entries()) !== JSON.stringify(this.entries(this.saved));
  }

  /** As [key, correction], without rows that were added and left blank. */
  entries(corrections = this.corrections) {
    return [...corrections].filter(([, { entry }]) => !entry.values || Object.keys(entry.values).length);
  }

  /** Call before a change, to make it one step of undoing. */
  checkpoint() {
    this.#history.push(new Map(this.corrections));
  }

  /** Drop the last checkpoint if nothing has changed since. */
  forgetIdleStep() {
    if (JSON.stringify([...this.#history.at(-1)]) === JSON.stringify([...this.corrections])) this.#history.pop();
  }

  /** Gives the key of a correction that the step concerned. */
  undo() {
    const [now, before] = [this.corrections, this.#history.pop() ?? this.corrections];
    this.corrections = before;
    this.#arrange();
    return [...now.keys(), ...before.keys()].find((key) => now.get(key) !== before.get(key));
  }

  /** A value that is what was read is no correction, unless it confirms a cell that the command doubts. */
  set(slot, now, confirming = false) {
    if (slot.row) {
      const values = { ...this.corrections.get(slot.row).entry.values, [slot.column]: now };
      this.#amend(slot.row, { values: Object.fromEntries(Object.entries(values).filter(([, text]) => text)) });
    } else if (now === (slot.value ?? "") && !confirming) {
      this.corrections.delete(slot.key);
    } else {
      const entry = { ...slot.entry, ...this.corrections.get(slot.key)?.entry, now };
      this.corrections.set(slot.key, { list: slot.list, entry });
    }
  }

  setNote(key, note) {
    this.#amend(key, { note: note || undefined });
  }

  revert(key) {
    this.corrections.delete(key);
    this.#arrange();
  }

  /** A struck row can have no other correction. */
  strike(line) {
    for (const slot of Object.values(line.slots)) this.corrections.delete(slot.key);
    this.corrections.set(line.key, { list: line.kind === "row" ? "struck_rows" : "struck_lines", entry: line.entry });
  }

  /** Put a row next to the line, or in place of an unread one. Gives its key. */
  add(line, above = false) {
    const replaces = line?.kind === "unread";
    const key = replaces ? line.key : `new/${++this.#added}`;
    const entry = replaces ? { ...line.entry, values: line.draft } : { ...this.#anchor(line, above), values: {} };
    const all = [...this.corrections].filter(([other]) => other !== key);
    const neighbour = line?.kind === "added" ? all.findIndex(([other]) => other === line.key) : -1;
    all.splice(neighbour < 0 ? all.length : neighbour + Number(!above), 0, [key, { list: "added_rows", entry }]);
    this.corrections = new Map(all);
    this.#arrange();
    return key;
  }

  /** The file places a row by a row that was read. A row for a total goes above it, among those that it sums. */
  #anchor(line, above) {
    if (line?.kind === "row") return { [above ? "before" : "after"]: line.number };
    const { after, before } = this.corrections.get(line?.key)?.entry ?? {};
    if (after || before) return after ? { after } : { before };
    const previous = this.rowsAsRead.findLast((row) => row.at < line?.at);
    const next = this.rowsAsRead.find((row) => !(row.at < line?.at));
    if (previous && (above || !next || line.kind.endsWith("total"))) return { after: previous.number };
    return next ? { before: next.number } : {};
  }

  #amend(key, changes) {
    const { list, entry } = this.corrections.get(key);
    this.corrections.set(key, { list, entry: { ...entry, ...changes } });
  }

  #arrange() {
    const added = [...this.corrections].filter(([, { list }]) => list === "added_rows");
    const replaced = new Set(added.map(([key]) => key));
    const lines = [...this.read.filter(({ key }) => !replaced.has(key)), ...added.map((one) => this.#newLine(...one))];
    const top = (line) => (line.place ? line.place[0] * 1e6 + line.place[1][1] : 0);
    this.lines = lines.sort((a, b) => a.at - b.at || top(a) - top(b));
    this.index = new Map();
    for (const line of [...this.fields, ...this.lines]) {
      this.index.set(line.key, { line });
      for (const [column, slot] of Object.entries(line.slots)) this.index.set(slot.key, { line, slot, column });
    }
  }

  #newLine(key, { entry }) {
    const unread = this.read.find((line) => line.key === key);
    const row = this.rowsAsRead[(entry.after ?? entry.before) - 1];
    const alone = this.read[0]?.kind === "carried" ? 0.25 : -0.75;
    const like = unread ?? row ?? this;
    const slotOf = (column) => ({ ...column, key: `${key}/${column.name}`, row: key, column: column.name });
    return {
      kind: "added",
      key,
      at: unread?.at ?? (row ? row.at + (entry.before ? -0.25 : 0.25) : alone),
      place: unread?.place,
      near: row?.place,
      label: unread?.label,
      table: like.table,
      split: like.split,
      slots: Object.fromEntries(this.columns.map((column) => [column.name, slotOf(column)])),
    };
  }
}

/** A file written by hand may have spaces around a value. */
function tidied(entry) {
  if (entry.now) return { ...entry, now: entry.now.trim() };
  if (!entry.values) return entry;
  const values = Object.entries(entry.values).map(([name, text]) => [name, text.trim()]);
  return { ...entry, values: Object.fromEntries(values.filter(([, text]) => text)) };
}

function sameCorrection(one, other) {
  const essence = (correction) => JSON.stringify([correction?.list, correction?.entry.now, correction?.entry.values]);
  return essence(one) === essence(other);
}
