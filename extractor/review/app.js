// Ties the panes together: which document is open, what is chosen in it, and what the user can do.

const ATTENTION = ["failed", "unchecked", "error", "reconciled"];

class App {
  constructor(files) {
    this.ledgers = files.flatMap((file) => file.documents.map((data, index) => new Ledger(file, data, index + 1)));
    this.ledgers.forEach(recheck);
    const rank = (ledger) => 2 * ATTENTION.indexOf(ledger.status) + !(ledger.findings.length || ledger.file.refusal);
    this.ledgers.sort((a, b) => rank(a) - rank(b));
    this.picture = new Picture((...point) => this.#point(...point));
    this.grids = { rows: new Grid(byId("rows"), "Rows", this), fields: new Grid(byId("fields"), "Fields", this) };
    this.grid = this.grids.rows;
  }

  get siblings() {
    return this.ledgers.filter(({ file }) => file === this.ledger.file).sort((a, b) => a.number - b.number);
  }

  /** Opens at the first fault. */
  open(ledger) {
    this.ledger = ledger;
    this.finding = null;
    byId("desk").hidden = byId("findings-pane").hidden = Boolean(ledger.error);
    byId("error").hidden = !ledger.error;
    byId("error-text").textContent = capitalised(ledger.error ?? "");
    this.picture.open(ledger.file);
    this.grids.rows.open(ledger, rowColumns(ledger));
    this.grids.fields.open(ledger, FIELD_COLUMNS);
    this.onChange();
    byId("documents").querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
    this.showTab("rows");
    if (ledger.findings.length) this.chooseFinding(ledger.findings[0]);
  }

  stepDocument(step) {
    this.open(this.ledgers.at((this.ledgers.indexOf(this.ledger) + step) % this.ledgers.length));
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

  /** Choose the slot or line with this key. */
  go(key) {
    const { line, slot } = this.ledger.find(key) ?? {};
    if (!line) return;
    const tab = line.kind === "field" ? "fields" : "rows";
    this.grids[tab].choose(line, slot);
    this.showTab(tab);
  }

  /** A finding may lie where no value does: at an unknown heading, or at a field's second printing. */
  chooseFinding(finding) {
    this.finding = finding;
    this.go(finding.target);
    const { line } = this.ledger.find(finding.target) ?? {};
    if (finding.place) this.picture.light(line && line.kind !== "field" ? line.place : null, finding.place);
    this.#drawFindings();
    byId("findings").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  stepFinding(step) {
    const waiting = this.ledger.findings.filter(({ mark }) => mark !== "open");
    const at = waiting.findIndex((finding) => sameFinding(finding, this.finding));
    if (waiting.length) this.chooseFinding(waiting.at(at < 0 ? Math.min(step, 0) : (at + step) % waiting.length));
  }

  onChoose() {
    const { line, cell } = this.grid;
    this.picture.light(line?.place ?? line?.near, cell.vacant ? null : cell.slot?.place);
    drawInspector(this.grid, this.picture);
  }

  onEdit(first) {
    edit(this.grid, this, first);
  }

  onProblem(text) {
    showRemark(text, true);
  }

  onChange() {
    const { ledger } = this;
    const go = (key) => this.go(key);
    recheck(ledger);
    this.grids.rows.draw(ledger.lines, ledger.findings);
    this.grids.fields.draw(ledger.fields, ledger.findings);
    this.picture.mark(marksOf(ledger, ledger.findings));
    drawHeader(ledger);
    drawNotice(ledger.file);
    drawSum(ledger, go);
    drawInspector(this.grid, this.picture);
    refill(byId("sums"), sumItems(ledger, go));
    refill(byId("corrections"), correctionItems(ledger, go));
    this.#drawFindings();
    this.#drawDocuments();
    this.#drawCounts();
  }

  add(above = false) {
    if (this.tab !== "rows" || this.ledger.error) return;
    const key = this.#change(() => this.ledger.add(this.grid.line, above));
    const slots = Object.values(this.ledger.find(key).line.slots);
    this.go((slots.find((slot) => !this.ledger.text(slot)) ?? slots[0]).key);
    this.onEdit();
  }

  strike() {
    const { line } = this.grid;
    if (!this.grids[this.tab] || !line) return;
    if (line.kind === "added" || this.ledger.isStruck(line)) this.#change(() => this.ledger.revert(line.key));
    else if (line.entry) this.#change(() => this.ledger.strike(line));
  }

  revert() {
    const key = correctionKey(this.grid);
    if (key && this.grids[this.tab]) this.#change(() => this.ledger.revert(key));
  }

  note(text) {
    this.ledger.setNote(correctionKey(this.grid), text);
    this.onChange();
  }

  undo() {
    const key = this.ledger.undo();
    this.onChange();
    this.showTab(this.tab);
    this.go(key);
  }

  save() {
    if (byId("save").disabled) return;
    save(this.ledger.file, this.siblings);
    this.onChange();
  }

  #change(act) {
    this.ledger.checkpoint();
    const result = act();
    this.onChange();
    this.showTab(this.tab);
    return result;
  }

  /** A page may hold parts of two documents. */
  #point(page, x, y) {
    for (const ledger of [this.ledger, ...this.siblings]) {
      const key = keyAt(ledger, page, x, y);
      if (!key) continue;
      if (ledger !== this.ledger) this.open(ledger);
      return this.go(key);
    }
  }

  #drawFindings() {
    const items = findingItems(this.ledger, this.finding, (finding) => this.chooseFinding(finding));
    refill(byId("findings"), items);
    byId("findings-count").textContent = this.ledger.failing || "";
  }

  #drawDocuments() {
    const items = this.ledgers.map((one) => documentItem(one, one === this.ledger, () => this.open(one)));
    refill(byId("documents"), items);
    byId("documents-count").textContent = items.length;
  }

  #drawCounts() {
    const { ledger, siblings } = this;
    const counts = {
      rows: ledger.lines.filter((line) => ledger.isRow(line)).length,
      fields: ledger.fields.length,
      sums: byId("sums").children.length,
      corrections: ledger.entries().length,
    };
    for (const [tab, count] of Object.entries(counts)) byId(`tab-${tab}`).lastChild.textContent = count || "";
    const total = siblings.reduce((sum, one) => sum + one.entries().length, 0);
    byId("save").textContent = total ? `Save ${counted(total, "correction")}` : "Save corrections";
    byId("save").disabled = !total && !ledger.file.refusal && !siblings.some((one) => one.unsaved);
  }
}

function recheck(ledger) {
  const { sums, findings, failing } = check(ledger);
  Object.assign(ledger, { results: sums, findings, failing });
}
