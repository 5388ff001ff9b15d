// Typing into the grid's chosen cell. Each key that leaves a valid value is applied at once.

/** `listener` has onChange() and onProblem(text). With `first`, that replaces the value. */
function edit(grid, listener, first) {
  const { ledger, line, node } = grid;
  const { slot, sign, vacant } = grid.cell;
  if (!slot || ledger.isStruck(line) || node.querySelector("input")) return;
  const signed = (text) => (text && isNumeric(slot.type) ? Decimal.of(text).times(sign).toString() : text);
  const was = vacant ? "" : signed(ledger.text(slot)) || (ledger.corrections.has(slot.key) ? "" : (slot.text ?? ""));
  const doubted = [...ledger.faults, ...ledger.faultsAsRead].some((one) => one.confirmable && one.target === slot.key);
  const input = element("input", { "aria-label": "The right value", autocomplete: "off", spellcheck: "false" });
  input.value = first ?? was;
  input.placeholder = slot.type === "date" ? "YYYY-MM-DD" : "";

  /** Entering a doubted value unchanged confirms it. Gives the problem, if there is one. */
  const apply = (entered) => {
    ledger.undo();
    ledger.checkpoint();
    const { value, problem } = readTyped(input.value, slot);
    const confirming = (entered && doubted && !vacant) || (slot.mark === "unreadable" && input.value !== was);
    if (!problem && (input.value !== was || confirming)) ledger.set(slot, signed(value), confirming);
    listener.onChange();
    return problem;
  };
  const close = (keep) => {
    input.onblur = null;
    if (keep) ledger.forgetIdleStep();
    else ledger.undo();
    if (document.activeElement === input) node.focus();
    input.remove();
    node.toggleAttribute("data-editing", false);
    listener.onChange();
  };
  input.oninput = () => input.setAttribute("aria-invalid", Boolean(apply(false)));
  // Another window may be in front only for a look at the paper.
  input.onblur = () => document.activeElement === input || close(!readTyped(input.value, slot).problem);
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

  ledger.checkpoint();
  node.toggleAttribute("data-editing", true);
  node.append(input);
  input.focus();
  if (first) input.oninput();
  else input.select();
}
