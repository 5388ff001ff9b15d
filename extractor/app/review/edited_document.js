// Holds one document with the user's corrections. A correction is kept as the entry that the file will hold.

import { isEntry } from "./cells.js";
import { Decimal, Notation } from "./values.js";

export class EditedDocument {
  #history = [];
  #future = [];
  #added = 0;

  /** `number` counts the file's documents from 1. */
  constructor(file, data, number) {
    const empty = { lines: [], fields: [], columns: [], equations: [], chains: [], faults: [], faultsAsRead: [] };
    Object.assign(this, empty, data);
    this.file = file;
    this.notation = new Notation(data.notation);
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
    return this.inherited.get(editable.key) ?? this.#ownText(editable);
  }

  shown(number) {
    return this.notation.shown(number);
  }

  /** Works out the values that rows take from the rows above them, as the command does. Call it after a change. */
  inherit() {
    this.inherited = new Map();
    for (const { name } of this.columns.filter((column) => column.inherit)) {
      let [before, handedOn] = [null, null];
      for (const line of this.lines.filter(isEntry)) {
        const editable = line.editables[name];
        if (this.isStruck(line)) {
          handedOn = (editable.place ? editable.value : editable.above) ?? handedOn;
          continue;
        }
        const typed = this.corrections.has(editable.row ?? editable.key);
        const own = typed || editable.place ? this.#ownText(editable) : "";
        const isUnreadable = editable.place && !typed;
        const struckAbove = line.kind === "row" && handedOn;
        const above =
          editable.above || struckAbove || (before?.table === line.table && this.text(before.editables[name]));
        if (!own && !isUnreadable && line.kind === "row") this.inherited.set(editable.key, above || "");
        if (line.kind === "row") handedOn = null;
        if (line.kind === "row" || this.#isFinished(this.corrections.get(line.key))) before = line;
      }
    }
  }

  #ownText(editable) {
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

  /** Has this key's correction, or any correction, changed since the checks judged the document? */
  changed(key) {
    if (key) return !sameCorrection(this.#inForce(key), this.stored.get(key));
    return [...this.entries(), ...this.stored].some(([one]) => this.changed(one));
  }

  get unsaved() {
    return JSON.stringify(this.entries()) !== JSON.stringify([...this.saved]);
  }

  /** Counts the added rows that cannot be saved until they have every value that a row needs. */
  get unfinished() {
    return [...this.corrections.values()].filter(
      (one) => Object.keys(one.entry.values ?? {}).length && !this.#isFinished(one),
    ).length;
  }

  /** Returns the corrections that count, as [key, correction]. */
  entries() {
    return [...this.corrections].filter(([key]) => this.#inForce(key));
  }

  /** A struck row's other corrections wait for it to come back, and an added row counts once it is finished. */
  #inForce(key) {
    const [correction, line] = [this.corrections.get(key), this.find(key)?.line];
    const waits = correction && (!this.#isFinished(correction) || (line && line.key !== key && this.isStruck(line)));
    return waits ? undefined : correction;
  }

  #isFinished({ entry: { values } }) {
    if (!values) return true;
    return Object.keys(values).length > 0 && this.columns.every(({ name, required }) => !required || values[name]);
  }

  /** Call before a change, to make it one step of undoing. */
  checkpoint() {
    this.#history.push(new Map(this.corrections));
  }

  /** Ends a step. One that changed nothing is dropped, and any other leaves nothing to redo. */
  commit() {
    if (JSON.stringify([...this.#history.at(-1)]) === JSON.stringify([...this.corrections])) this.#history.pop();
    else this.#future = [];
  }

  /** Takes back what has changed since the last checkpoint, and drops that checkpoint. */
  rollBack() {
    this.#restore(this.#history.pop());
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Undoes the last step, or with `back` false redoes it. Returns the key of a correction that it concerned. */
  travel(back) {
    const [from, to] = back ? [this.#history, this.#future] : [this.#future, this.#history];
    if (!from.length) return null;
    const now = this.corrections;
    to.push(now);
    this.#restore(from.pop());
    return [...now.keys(), ...this.corrections.keys()].find((key) => now.get(key) !== this.corrections.get(key));
  }

  #restore(corrections) {
    this.corrections = corrections;
    this.#arrange();
  }

  /** A value that is what was read is no correction, unless it confirms a cell that the command doubts. */
  set(editable, now, { confirming = false, side } = {}) {
    if (editable.row) {
      const values = { ...this.corrections.get(editable.row).entry.values, [editable.column]: now };
      this.#amend(editable.row, { values: Object.fromEntries(Object.entries(values).filter(([, text]) => text)) });
    } else if (now === (editable.value ?? "") && !confirming && !side && !this.#isMoved(editable)) {
      this.corrections.delete(editable.key);
    } else {
      const entry = { ...editable.entry, ...this.corrections.get(editable.key)?.entry, now, side };
      this.corrections.set(editable.key, { list: editable.list, entry });
    }
  }

  /** A value that a row inherited is no longer what was read, once a row above it has changed. */
  #isMoved(editable) {
    return this.inherited.has(editable.key) && this.inherited.get(editable.key) !== (editable.value ?? "");
  }

  setNote(key, note) {
    this.#amend(key, { note: note || undefined });
  }

  revert(key) {
    this.corrections.delete(key);
    this.#arrange();
  }

  strike(line) {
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
    this.inherit();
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
  const essence = ({ list, entry } = {}) => JSON.stringify([list, entry?.now, entry?.side, entry?.values]);
  return essence(one) === essence(other);
}
