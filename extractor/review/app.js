// Ties the panes together: which document is open, what is chosen in it, and what the user can do.

const ATTENTION = ["failed", "unchecked", "error", "reconciled"];

class App {
  constructor(files) {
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
    this.onChange();
    byId("documents").querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
    this.showTab("rows");
    if (doc.findings.length) this.chooseFinding(doc.findings[0]);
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
    edit(this.grid, this, first);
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
    drawNotice(doc.file);
    drawSum(doc, go);
    drawInspector(this.grid, this.picture);
    refill(byId("sums"), sumItems(doc, go));
    refill(byId("corrections"), correctionItems(doc, go));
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
    this.doc.setNote(correctionKey(this.grid), text);
    this.onChange();
  }

  undo() {
    const key = this.doc.undo();
    this.onChange();
    this.showTab(this.tab);
    this.go(key);
  }

  save() {
    if (byId("save").disabled) return;
    save(this.doc.file, this.siblings);
    this.onChange();
  }

  #change(act) {
    this.doc.checkpoint();
    const result = act();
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
    refill(byId("findings"), items);
    byId("findings-count").textContent = this.doc.failing || "";
  }

  #drawDocuments() {
    const items = this.docs.map((one) => documentItem(one, one === this.doc, () => this.open(one)));
    refill(byId("documents"), items);
    byId("documents-count").textContent = items.length;
  }

  #drawCounts() {
    const { doc, siblings } = this;
    const counts = {
      rows: doc.lines.filter((line) => doc.isRow(line)).length,
      fields: doc.fields.length,
      sums: byId("sums").children.length,
      corrections: doc.entries().length,
    };
    for (const [tab, count] of Object.entries(counts)) byId(`tab-${tab}`).lastChild.textContent = count || "";
    const total = siblings.reduce((sum, one) => sum + one.entries().length, 0);
    byId("save").textContent = total ? `Save ${counted(total, "correction")}` : "Save corrections";
    byId("save").disabled = !total && !doc.file.refusal && !siblings.some((one) => one.unsaved);
  }
}

function recheck(doc) {
  const { sums, findings, failing } = check(doc);
  Object.assign(doc, { results: sums, findings, failing });
}
