// A value that the user can type over. It is kept when the box is left, however it is left.

import { element } from "./dom.js";
import { redrawing } from "./redraw.js";

/**
 * @param {object} box
 * @param {string} box.id This stays the same when the screen is drawn again.
 * @param {string} box.label
 * @param {string} box.text This is shown until the box is entered.
 * @param {string} [box.typed] This is then shown in its place.
 * @param {string} [box.placeholder]
 * @param {boolean} [box.isDoubted] Enter confirms such a value, even if it is unchanged.
 * @param {(text: string) => void} onKeep
 */
export function textBox({ id, label, text, typed = text, placeholder, isDoubted }, onKeep) {
  const input = element("input", {
    value: text,
    title: text,
    "aria-label": label,
    "data-id": id,
    placeholder,
    autocomplete: "off",
    spellcheck: "false",
  });
  input.dataset.kept = text;
  const keep = (isConfirmed = false) => {
    if (input.value === input.dataset.kept && !isConfirmed) return;
    input.dataset.kept = input.value;
    onKeep(input.value);
  };
  input.addEventListener("focus", () => {
    if (input.value !== text) return;
    input.value = input.dataset.kept = typed;
    input.select();
  });
  // A click would put the caret into the text that it has just selected.
  input.addEventListener("mousedown", (event) => {
    if (document.activeElement === input && event.detail === 1) return;
    event.preventDefault();
    input.focus({ preventScroll: true });
    input.select();
  });
  input.addEventListener("blur", () => {
    // Another window may be in front only for a look at the paper.
    if (redrawing() || document.activeElement === input) return;
    keep();
    if (input.value === typed) input.value = input.dataset.kept = text;
  });
  input.addEventListener("input", () => input.removeAttribute("aria-invalid"));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) keep(isDoubted);
    if (event.key !== "Escape") return;
    input.value = input.dataset.kept = typed;
    input.removeAttribute("aria-invalid");
  });
  return input;
}
