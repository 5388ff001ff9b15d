// The one screen for a document. It shows only what the server has read, and sums nothing up itself.

import { byId, element } from "./dom.js";
import { correctionsPanel, fieldsPanel, findingsPanel, questionPanel, seriesPanel } from "./panels.js";
import { afterClick, redraw } from "./redraw.js";
import { rowsTable } from "./rows.js";
import { Offline, report, showMessage } from "./server.js";
import { Sheets } from "./sheets.js";
import { drawEffects, drawVerdict } from "./status.js";
import { Unsaved } from "./unsaved.js";

/** @typedef {import("./types").Change} Change */
/** @typedef {import("./types").View} View */

const LINES_AT_ONCE = 200;
const RETRY_MILLISECONDS = 1000;

export class Screen {
  #isOpen = true;
  #firstLine = 0;
  #wasSaved = false;
  /** @type {View | null} */
  #drawn = null;
  /** @type {{view: View, found: import("./types").Effects | null} | null} */
  #effects = null;

  /**
   * @param {string} file
   * @param {number} part
   * @param {number} chosen This is the index of the document to show, among the part's.
   */
  constructor(file, part, chosen) {
    this.file = file;
    this.chosen = chosen;
    this.unsaved = new Unsaved(`files/${file}/${part}`);
    this.sheets = new Sheets(file, this);
    for (const id of ["title", "effects", "saved"]) byId(id).replaceChildren();
    byId("verdict").className = "open";
    byId("verdict").replaceChildren(element("progress"), "Reading the file…");
    byId("reading").replaceChildren();
    byId("undo").onclick = () => this.undo();
    byId("save").onclick = () => this.save().catch(report);
    this.refresh();
  }

  get hasUnsavedWork() {
    const active = document.activeElement;
    const isTyping =
      active instanceof HTMLInputElement && "kept" in active.dataset && active.value !== active.dataset.kept;
    const { changes, view, isBehind, waiting } = this.unsaved;
    return isTyping || (Boolean(view) && waiting > 0) || (changes.length > 0 && (isBehind || Boolean(view?.isChanged)));
  }

  close() {
    this.#isOpen = false;
  }

  /**
   * @param {Change} change
   * @param {string} [from]
   */
  change(change, from) {
    const typed = change.text ?? Object.values(change.values ?? {})[0];
    this.attempt(change).catch((error) => {
      report(error);
      const box = [...byId("reading").querySelectorAll("input")].find(({ dataset }) => dataset.id === from);
      if (!box || error instanceof Offline) return;
      box.focus({ preventScroll: true });
      box.value = box.dataset.kept = typed;
      box.setAttribute("aria-invalid", "true");
    });
  }

  /** @param {Change} change */
  attempt(change) {
    showMessage("");
    return this.#after(this.unsaved.add(change));
  }

  undo() {
    showMessage("");
    this.#after(this.unsaved.undo()).catch(report);
  }

  refresh() {
    this.#after(this.unsaved.refresh()).catch(report);
  }

  /** A template is saved only after the user has been shown what it changes in other files. */
  async save() {
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    const told = this.#effects?.found && this.#effects.view;
    const mayGoOn = async () => {
      const { view } = this.unsaved;
      if (byId("reading").querySelector("[aria-invalid]"))
        throw new Error("Mend what you typed in the marked box, or press Esc there.");
      const untold = view?.teaches && view !== told && !view.obstacle && (await this.unsaved.effects());
      if (untold && (untold.changes.length || untold.untried)) {
        throw new Error("Look at what this changes in other files, and save again.");
      }
      return Boolean(view?.isChanged);
    };
    try {
      await this.#after(this.unsaved.save(mayGoOn).then(() => void (this.#wasSaved = true)));
      showMessage("");
    } catch (error) {
      if (!byId("reading").querySelector("[aria-invalid]") && !(error instanceof Offline)) this.refresh();
      throw error;
    }
  }

  /** @param {import("./types").Place | null} place */
  show(place) {
    this.sheets.show(place);
  }

  /** @param {Promise<void>} work */
  async #after(work) {
    this.#drawButtons();
    try {
      await work;
    } finally {
      await afterClick();
      if (this.#isOpen) this.#draw();
      if (this.unsaved.isBehind)
        setTimeout(() => this.#isOpen && !this.unsaved.waiting && this.refresh(), RETRY_MILLISECONDS);
    }
  }

  #draw() {
    const { view, waiting } = this.unsaved;
    if (view && view !== this.#drawn && !waiting) {
      const isFirst = !this.#drawn;
      this.#drawn = view;
      byId("title").textContent = view.name;
      this.sheets.draw(view);
      this.#drawReading(view);
      this.#tryOthers(view).catch(report);
      const fault = view.documents[this.chosen]?.findings.find(({ isWarning }) => !isWarning);
      if (isFirst && fault) this.show(fault.place);
    } else if (!view && !waiting) {
      byId("verdict").replaceChildren("This file cannot be shown.");
    }
    this.#drawButtons();
  }

  #drawButtons() {
    const { view, changes, waiting, isBehind } = this.unsaved;
    const isUnsaved = isBehind || (view?.isChanged && (changes.length > 0 || !view.obstacle));
    const state = waiting ? "Working…" : isUnsaved ? "Not saved" : this.#wasSaved ? "Saved" : "";
    byId("saved").textContent = state;
    byId("saved").className = state === "Saved" ? "holds" : "warning";
    byId("screen").setAttribute("aria-busy", String(waiting > 0));
    byId("undo", HTMLButtonElement).disabled = !changes.length;
    byId("save", HTMLButtonElement).disabled = !waiting && (!view || Boolean(view.obstacle));
  }

  /** @param {View} view */
  async #tryOthers(view) {
    /** @type {{view: View, found: import("./types").Effects | null}} */
    const effects = { view, found: null };
    this.#effects = effects;
    drawEffects(view, null);
    if (!view.teaches || view.obstacle) return;
    effects.found = (await this.unsaved.effects()) ?? { changes: [], same: 0, untried: 0 };
    if (!this.#isOpen || this.#effects !== effects) return;
    drawEffects(view, effects.found);
    this.#drawButtons();
  }

  /** @param {View} view */
  #drawReading(view) {
    const doc = view.documents[this.chosen] ?? view.documents[0];
    const shown = view.question ? undefined : doc;
    drawVerdict(view, doc);
    redraw(byId("reading"), [
      this.#tabs(view),
      view.question && questionPanel(view.question, this),
      seriesPanel(view, this),
      ...(shown ? this.#documentPanels(view, shown) : []),
    ]);
  }

  /**
   * @param {View} view
   * @param {import("./types").Doc} doc
   */
  #documentPanels(view, doc) {
    this.#firstLine = this.#firstLine < doc.lines.length ? this.#firstLine : 0;
    const lines = doc.lines.slice(this.#firstLine, this.#firstLine + LINES_AT_ONCE);
    const starts = doc.lines.map((_, index) => index).filter((index) => index % LINES_AT_ONCE === 0);
    const pager = starts.map((start) => {
      const onclick = () => {
        this.#firstLine = start;
        this.#drawReading(view);
      };
      return element(
        "button",
        { "aria-pressed": String(start === this.#firstLine), onclick },
        `From line ${start + 1}`,
      );
    });
    return [
      fieldsPanel(doc, this),
      starts.length > 1 && element("nav", { class: "tabs" }, pager),
      rowsTable(doc, lines, this),
      findingsPanel(doc, (finding) => this.#goTo(finding, view, doc)),
      correctionsPanel(doc, this),
    ];
  }

  /** @param {View} view */
  #tabs(view) {
    const parts = view.parts.map((label, part) =>
      element(
        "a",
        { class: "button", href: `#file/${this.file}/${part}/0`, "aria-pressed": String(part === view.part) },
        label,
      ),
    );
    const documents = view.documents.map(({ title, status }, index) => {
      const onclick = () => {
        this.chosen = index;
        this.#drawReading(view);
      };
      return element(
        "button",
        { "aria-pressed": String(index === this.chosen), onclick },
        `${status === "reconciled" ? "✓" : "!"} ${title}`,
      );
    });
    const tabs = [...(parts.length > 1 ? parts : []), ...(documents.length > 1 ? documents : [])];
    return tabs.length > 0 && element("nav", { class: "tabs" }, tabs);
  }

  /**
   * @param {import("./types").Finding} finding
   * @param {View} view
   * @param {import("./types").Doc} doc
   */
  #goTo({ key, place }, view, doc) {
    const at = doc.lines.findIndex((line) => key === line.key || key?.startsWith(`${line.key}/`));
    if (at >= 0) this.#firstLine = at - (at % LINES_AT_ONCE);
    this.#drawReading(view);
    const node = key && byId("reading").querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (node instanceof HTMLElement) (node.querySelector("button") ?? node).focus();
    this.show(place);
  }
}
