// Handles typing into the grid's chosen cell. Each key that leaves a valid value is applied at once.

import { element } from "./dom.js";
import { Decimal, isNumeric } from "./values.js";

export class Editor {
  /** `listener` has onChange(), onProblem(text), onEdit() and onClose(). If `first` is given, it replaces the value. */
  constructor(grid, listener, first) {
    const { doc, node } = grid;
    Object.assign(this, { grid, listener, doc, node, line: grid.line, cell: grid.cell });
    this.side = grid.columns[grid.column].side;
    const { editable, vacant } = this.cell;
    const asRead = doc.corrections.has(editable.key) ? "" : (editable.text ?? "");
    const value = this.#signed(doc.text(editable));
    this.was = vacant
      ? ""
      : (isNumeric(editable.type) ? value.replace(".", doc.notation.decimalMark) : value) || asRead;
    this.input = element("input", { "aria-label": "The right value", autocomplete: "off", spellcheck: "false" });
    this.input.value = first ?? this.was;
    this.input.oninput = () => this.input.setAttribute("aria-invalid", Boolean(this.#apply(false)));
    // Another window may be in front only for a look at the paper.
    this.input.onblur = () => document.activeElement === this.input || this.finish();
    this.input.onkeydown = (event) => this.#press(event);
    doc.checkpoint();
    node.toggleAttribute("data-editing", true);
    node.append(this.input);
    this.input.focus();
    if (!first) this.input.select();
  }

  static canEdit({ doc, line, cell }) {
    return Boolean(cell.editable) && !doc.isStruck(line);
  }

  /** Keeps the value and closes. A value that cannot be read stays in the open editor, and false is returned. */
  finish(entered = false) {
    const problem = this.#apply(entered);
    if (!problem) return this.#close(true);
    this.listener.onProblem(`${problem} Esc drops what you typed.`);
    this.input.focus();
    return false;
  }

  /** Entering a doubted value unchanged confirms it. Returns the problem, if there is one. */
  #apply(entered) {
    const { doc, input, line, side } = this;
    const { editable, vacant } = this.cell;
    doc.rollBack();
    doc.checkpoint();
    const doubted = [...doc.faults, ...doc.faultsAsRead].some((one) => one.confirmable && one.target === editable.key);
    const confirming = (entered && doubted && !vacant) || (editable.mark === "unreadable" && input.value !== this.was);
    const isUntouched = input.value === this.was && !confirming && !entered;
    const { value, problem } = isUntouched ? {} : doc.notation.read(input.value, editable);
    const moved = side && line.side && line.side !== side ? side : undefined;
    if (!problem && (input.value !== this.was || confirming)) {
      doc.set(editable, this.#signed(value), { confirming, side: moved });
    }
    this.listener.onChange();
    return problem;
  }

  #signed(text) {
    const { editable, sign } = this.cell;
    return text && isNumeric(editable.type) ? Decimal.of(text).times(sign).toString() : text;
  }

  #close(keep) {
    this.input.onblur = null;
    if (keep) this.doc.commit();
    else this.doc.rollBack();
    if (document.activeElement === this.input) this.node.focus();
    this.input.remove();
    this.node.toggleAttribute("data-editing", false);
    this.listener.onClose();
    return true;
  }

  #press(event) {
    const step = { Enter: [0, 0], Tab: [0, event.shiftKey ? -1 : 1], ArrowDown: [1, 0], ArrowUp: [-1, 0] }[event.key];
    if (event.isComposing || (!step && event.key !== "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) this.#close(false);
    else if (this.finish(event.key === "Enter")) {
      this.grid.move(...step);
      if (event.key === "Tab") this.listener.onEdit();
    }
  }
}
