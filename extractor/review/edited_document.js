// Holds one document with the user's corrections. A correction is kept as the entry that the file will hold.

class EditedDocument {
  #history = [];
  #added = 0;

  /** `number` counts the file's documents from 1. */
  constructor(file, data, number) {
    const empty = { lines: [], fields: [], columns: [], equations: [], chains: [], faults: [], faultsAsRead: [] };
    Object.assign(this, empty, data);
    this.file = file;
    this.number = number;
    this.read = this.lines;
    for (const line of this.read) Object.setPrototypeOf(line.editables, null); // A column may be called "constructor".
    this.rowsAsRead = this.read.filter((line) => line.kind === "row");
    this.rowsAsRead.forEach((line, index) => (line.number = index + 1));
    this.stored = new Map((data.stored ?? []).map(({ key, list, entry }) => [key, { list, entry: tidied(entry) }]));
    this.corrections = new Map(this.stored);
    this.saved = this.stored;
    this.#arrange();
  }

  /** Returns the value as it is now, in plain text. An unreadable or blank one is "". */
  text(editable) {
    const entry = this.corrections.get(editable.row ?? editable.key)?.entry;
    if (editable.row) return entry && Object.hasOwn(entry.values, editable.column) ? entry.values[editable.column] : "";
    const text = entry?.now ?? editable.value;
    return editable.sign && text ? Decimal.of(text).magnitude.times(editable.sign).toString() : (text ?? "");
  }

  value(editable) {
    return editable ? Decimal.of(this.text(editable)) : null;
  }

  /** A row that was added counts once it has a value. */
  isRow(line) {
    if (line.kind === "added") return Object.values(line.editables).some((editable) => this.text(editable));
    return line.kind === "row" && !this.isStruck(line);
  }

  isStruck(line) {
    return Boolean(this.corrections.get(line.key)?.list.startsWith("struck"));
  }

  /** Returns the value or line with this key, as {line, editable, column}. */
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

  /** Returns the corrections as [key, correction], without rows that were added and left blank. */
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

  /** Undoes the last step, and returns the key of a correction that it concerned. */
  undo() {
    const [now, before] = [this.corrections, this.#history.pop() ?? this.corrections];
    this.corrections = before;
    this.#arrange();
    return [...now.keys(), ...before.keys()].find((key) => now.get(key) !== before.get(key));
  }

  /** A value that is what was read is no correction, unless it confirms a cell that the command doubts. */
  set(editable, now, confirming = false) {
    if (editable.row) {
      const values = { ...this.corrections.get(editable.row).entry.values, [editable.column]: now };
      this.#amend(editable.row, { values: Object.fromEntries(Object.entries(values).filter(([, text]) => text)) });
    } else if (now === (editable.value ?? "") && !confirming) {
      this.corrections.delete(editable.key);
    } else {
      const entry = { ...editable.entry, ...this.corrections.get(editable.key)?.entry, now };
      this.corrections.set(editable.key, { list: editable.list, entry });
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
    for (const editable of Object.values(line.editables)) this.corrections.delete(editable.key);
    this.corrections.set(line.key, { list: line.kind === "row" ? "struck_rows" : "struck_lines", entry: line.entry });
  }

  /** Puts a row next to the line, or in place of an unread one, and returns its key. */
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
      for (const [column, editable] of Object.entries(line.editables)) {
        this.index.set(editable.key, { line, editable, column });
      }
    }
  }

  #newLine(key, { entry }) {
    const unread = this.read.find((line) => line.key === key);
    const row = this.rowsAsRead[(entry.after ?? entry.before) - 1];
    const alone = this.read[0]?.kind === "carried" ? 0.25 : -0.75;
    const like = unread ?? row ?? this;
    const editableOf = (column) => ({ ...column, key: `${key}/${column.name}`, row: key, column: column.name });
    return {
      kind: "added",
      key,
      at: unread?.at ?? (row ? row.at + (entry.before ? -0.25 : 0.25) : alone),
      place: unread?.place,
      near: row?.place,
      label: unread?.label,
      table: like.table,
      split: like.split,
      editables: Object.fromEntries(this.columns.map((column) => [column.name, editableOf(column)])),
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
