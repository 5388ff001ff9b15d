// Handles typing into the grid's chosen cell. Each key that leaves a valid value is applied at once.

/** `listener` has onChange() and onProblem(text). If `first` is given, it replaces the value. */
function edit(grid, listener, first) {
  const { doc, line, node } = grid;
  const { editable, sign, vacant } = grid.cell;
  if (!editable || doc.isStruck(line) || node.querySelector("input")) return;
  const signed = (text) => (text && isNumeric(editable.type) ? Decimal.of(text).times(sign).toString() : text);
  const asRead = doc.corrections.has(editable.key) ? "" : (editable.text ?? "");
  const was = vacant ? "" : signed(doc.text(editable)) || asRead;
  const doubted = [...doc.faults, ...doc.faultsAsRead].some((one) => one.confirmable && one.target === editable.key);
  const input = element("input", { "aria-label": "The right value", autocomplete: "off", spellcheck: "false" });
  input.value = first ?? was;
  input.placeholder = editable.type === "date" ? "YYYY-MM-DD" : "";

  /** Entering a doubted value unchanged confirms it. Returns the problem, if there is one. */
  const apply = (entered) => {
    doc.undo();
    doc.checkpoint();
    const { value, problem } = readTyped(input.value, editable);
    const confirming = (entered && doubted && !vacant) || (editable.mark === "unreadable" && input.value !== was);
    if (!problem && (input.value !== was || confirming)) doc.set(editable, signed(value), confirming);
    listener.onChange();
    return problem;
  };
  const close = (keep) => {
    input.onblur = null;
    if (keep) doc.forgetIdleStep();
    else doc.undo();
    if (document.activeElement === input) node.focus();
    input.remove();
    node.toggleAttribute("data-editing", false);
    listener.onChange();
  };
  input.oninput = () => input.setAttribute("aria-invalid", Boolean(apply(false)));
  // Another window may be in front only for a look at the paper.
  input.onblur = () => document.activeElement === input || close(!readTyped(input.value, editable).problem);
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    const step = { Enter: [0, 0], Tab: [0, event.shiftKey ? -1 : 1], ArrowDown: [1, 0], ArrowUp: [-1, 0] }[event.key];
    if (!step && event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) return close(false);
    const problem = apply(event.key === "Enter");
    if (problem) return listener.onProblem(problem);
    close(true);
    grid.move(...step);
    if (event.key === "Tab") edit(grid, listener);
  };

  doc.checkpoint();
  node.toggleAttribute("data-editing", true);
  node.append(input);
  input.focus();
  if (first) input.oninput();
  else input.select();
}
