// Ties the panes together: which document is open, what is chosen in it, and what the user can do.

import { FIELD_COLUMNS, rowColumns } from "./cells.js";
import { check } from "./checks.js";
import { byId, capitalised } from "./dom.js";
import { EditedDocument } from "./edited_document.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { correctionKey, drawInspector, showRemark } from "./inspector.js";
import { refill } from "./lists.js";
import { Picture, keyAt, marksOf } from "./picture.js";
import { Saver } from "./saving.js";
import { correctionItems, documentItem, drawHeader, drawSum, findingItems, sameFinding, sumItems } from "./summary.js";

const ATTENTION = ["failed", "unchecked", "error", "reconciled"];
const FIGURE_WIDTH = 7.3; // In pixels, at the page's size of type.
const GRID_SHARE = 0.66; // The grid may take this share of the desk before the picture has to give way.

export class App {
  constructor(files) {
    nameApart(files);
    this.saver = new Saver(this);
    this.docs = files.flatMap((file) => file.documents.map((data, index) => new EditedDocument(file, data, index + 1)));
    this.docs.forEach(recheck);
    const rank = (doc) => 2 * ATTENTION.indexOf(doc.status) + !(doc.findings.length || doc.file.refusal);
    this.docs.sort((a, b) => rank(a) - rank(b));
    this.picture = new Picture((...point) => this.#point(...point));
    this.grids = { rows: new Grid(byId("rows"), "Rows", this), fields: new Grid(byId("fields"), "Fields", this) };
    this.grid = this.grids.rows;
  }

  get siblings() {
    return this.docs.filter(({ file }) => file === this.doc.file).sort((a, b) => a.number - b.number);
  }

  /** Opens the document at its first fault. */
  open(doc) {
    this.doc = doc;
    this.finding = null;
    byId("desk").hidden = byId("findings-pane").hidden = Boolean(doc.error);
    byId("error").hidden = !doc.error;
    byId("error-text").textContent = capitalised(doc.error ?? "");
    this.picture.open(doc.file);
    this.grids.rows.open(doc, rowColumns(doc));
    this.grids.fields.open(doc, FIELD_COLUMNS);
    this.arrange();
    this.onChange();
    byId("documents").querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
    this.showTab("rows");
    if (doc.findings.length) this.chooseFinding(doc.findings[0]);
    byId("desk").scrollIntoView({ block: "nearest" }); // In a small window, it lies below the findings and the sum.
  }

  /** A table that is wider than its share of the desk gets all of it, under the picture. */
  arrange() {
    const desk = byId("desk");
    desk.classList.toggle("stacked", this.grids.rows.width * FIGURE_WIDTH > GRID_SHARE * desk.clientWidth);
    desk.style.setProperty("--grid-width", `${this.grids.rows.width * FIGURE_WIDTH}px`);
  }

  stepDocument(step) {
    this.open(this.docs.at((this.docs.indexOf(this.doc) + step) % this.docs.length));
  }

  showTab(name) {
    for (const tab of document.querySelectorAll("[role=tab]")) {
      tab.setAttribute("aria-selected", tab.dataset.tab === name);
      byId(tab.dataset.tab).hidden = tab.dataset.tab !== name;
    }
    this.tab = name;
    byId("inspector").hidden = !this.grids[name];
    if (!this.grids[name]) return byId(name).querySelector("button")?.focus();
    this.grid = this.grids[name];
    this.grid.focus();
    this.onChoose();
  }

  /** Chooses the value or line with this key. */
  go(key) {
    const { line, editable } = this.doc.find(key) ?? {};
    if (!line) return;
    const tab = line.kind === "field" ? "fields" : "rows";
    this.grids[tab].choose(line, editable);
    this.showTab(tab);
  }

  /** A finding may lie where no value does: at an unknown heading, or at a field's second printing. */
  chooseFinding(finding) {
    this.finding = finding;
    this.go(finding.target);
    const { line } = this.doc.find(finding.target) ?? {};
    if (!line) this.grid.release();
    if (!line) this.onChoose();
    if (finding.place) this.picture.light(line && line.kind !== "field" ? line.place : null, finding.place);
    this.#drawFindings();
    byId("findings").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  stepFinding(step) {
    const waiting = this.doc.findings.filter(({ mark }) => mark !== "open");
    const at = waiting.findIndex((finding) => sameFinding(finding, this.finding));
    if (waiting.length) this.chooseFinding(waiting.at(at < 0 ? Math.min(step, 0) : (at + step) % waiting.length));
  }

  onChoose() {
    const { line, cell } = this.grid;
    this.picture.light(line?.place ?? line?.near, cell.vacant ? null : cell.editable?.place);
    drawInspector(this.grid, this.picture);
  }

  onEdit(first) {
    if (this.editor || !Editor.canEdit(this.grid)) return;
    this.editor = new Editor(this.grid, this, first);
    if (first) this.editor.input.oninput();
  }

  onClose() {
    this.editor = null;
    this.onChange();
  }

  /** Ends any typing, and returns false if what was typed cannot be kept. */
  settle() {
    return this.editor?.finish() ?? true;
  }

  onProblem(text) {
    showRemark(text, true);
  }

  onChange() {
    const { doc } = this;
    const go = (key) => this.go(key);
    recheck(doc);
    this.grids.rows.draw(doc.lines, doc.findings);
    this.grids.fields.draw(doc.fields, doc.findings);
    this.picture.mark(marksOf(doc, doc.findings));
    drawHeader(doc);
    this.saver.onChange();
    drawSum(doc, go);
    drawInspector(this.grid, this.picture);
    refill(byId("sums"), sumItems(doc, go), doc);
    refill(byId("corrections"), correctionItems(doc, go), doc);
    this.#drawFindings();
    this.#drawDocuments();
    this.#drawCounts();
  }

  add(above = false) {
    if (this.tab !== "rows" || this.doc.error) return;
    const key = this.#change(() => this.doc.add(this.grid.line, above));
    const editables = Object.values(this.doc.find(key).line.editables);
    this.go((editables.find((editable) => !this.doc.text(editable)) ?? editables[0]).key);
    this.onEdit();
  }

  strike() {
    const { line } = this.grid;
    if (!this.grids[this.tab] || !line) return;
    if (line.kind === "added" || this.doc.isStruck(line)) this.#change(() => this.doc.revert(line.key));
    else if (line.entry) this.#change(() => this.doc.strike(line));
  }

  revert() {
    const key = correctionKey(this.grid);
    if (key && this.grids[this.tab]) this.#change(() => this.doc.revert(key));
  }

  note(text) {
    this.doc.checkpoint();
    this.doc.setNote(correctionKey(this.grid), text);
    this.doc.commit();
    this.onChange();
  }

  /** Undoes a step, or with `back` false redoes one. */
  travel(back) {
    const key = this.doc.travel(back);
    this.onChange();
    this.showTab(this.tab);
    this.go(key);
  }

  #change(act) {
    this.doc.checkpoint();
    const result = act();
    this.doc.commit();
    this.onChange();
    this.showTab(this.tab);
    return result;
  }

  /** A page may hold parts of two documents. */
  #point(page, x, y) {
    for (const doc of [this.doc, ...this.siblings]) {
      const key = keyAt(doc, page, x, y);
      if (!key) continue;
      if (doc !== this.doc) this.open(doc);
      return this.go(key);
    }
  }

  #drawFindings() {
    const items = findingItems(this.doc, this.finding, (finding) => this.chooseFinding(finding));
    refill(byId("findings"), items, this.doc);
    byId("findings-count").textContent = this.doc.failing || "";
  }

  #drawDocuments() {
    const items = this.docs.map((one) => documentItem(one, one === this.doc, () => this.open(one)));
    refill(byId("documents"), items);
    byId("documents-count").textContent = items.length;
  }

  #drawCounts() {
    const { doc } = this;
    const counts = {
      rows: doc.lines.filter((line) => doc.isRow(line)).length,
      fields: doc.fields.length,
      sums: byId("sums").children.length,
      corrections: doc.entries().length,
    };
    for (const [tab, count] of Object.entries(counts)) byId(`tab-${tab}`).lastChild.textContent = count || "";
    byId("undo").disabled = !doc.canUndo;
    byId("redo").disabled = !doc.canRedo;
  }
}

function recheck(doc) {
  doc.inherit();
  const { sums, headline, findings, failing } = check(doc);
  Object.assign(doc, { results: sums, headline, findings, failing });
}

/** Files of one name are shown with as many of their folders as tell them apart. */
function nameApart(files) {
  for (const [, alike] of Map.groupBy(files, ({ name }) => name)) {
    const ending = ({ path }, depth) => path.split(/[\\/]/).slice(-depth).join("/");
    let depth = 1;
    while (depth < 9 && new Set(alike.map((file) => ending(file, depth))).size < alike.length) depth++;
    for (const file of alike) file.title = ending(file, depth);
  }
}
