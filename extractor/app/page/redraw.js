// Replaces a part of the page without taking away what the user is clicking or typing.

let pointerIsUp = Promise.resolve();
document.addEventListener("pointerdown", () => {
  pointerIsUp = new Promise((resolve) => {
    const release = () => setTimeout(resolve);
    for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, release, { once: true });
    setTimeout(resolve, 1000); // A list of options swallows the release.
  });
});

/** A button that is replaced between press and release would never be clicked. */
export const afterClick = () => pointerIsUp;

let isRedrawing = false;

/** Returns whether a text box loses the keyboard only because it is being replaced. */
export const redrawing = () => isRedrawing;

/**
 * Elements with a `data-id` keep their place: the keyboard, the typed text, being open, and how far they are scrolled.
 * @param {HTMLElement} part
 * @param {(Node | false | null)[]} children
 */
export function redraw(part, children) {
  const before = new Map([...withIds(part)].map((node) => [node.dataset.id, { node, ...scrollOf(node) }]));
  const [active, scroll] = [document.activeElement, scrollOf(part)];
  isRedrawing = true;
  part.replaceChildren(...children.filter((child) => child instanceof Node));
  for (const node of withIds(part)) {
    const earlier = before.get(node.dataset.id);
    if (!earlier) continue;
    if (node instanceof HTMLDetailsElement) node.open = earlier.node.hasAttribute("open");
    if (earlier.top || earlier.left) node.scrollTo(earlier.left, earlier.top);
    if (earlier.node === active) takeOver(node, earlier.node);
  }
  part.scrollTo(scroll.left, scroll.top);
  isRedrawing = false;
}

/** @param {HTMLElement} part */
const withIds = (part) => /** @type {NodeListOf<HTMLElement>} */ (part.querySelectorAll("[data-id]"));

/** @param {HTMLElement} node */
const scrollOf = (node) =>
  node.matches("input") ? { left: 0, top: 0 } : { left: node.scrollLeft, top: node.scrollTop };

/**
 * @param {HTMLElement} node
 * @param {HTMLElement} earlier
 */
function takeOver(node, earlier) {
  node.focus({ preventScroll: true });
  if (
    node instanceof HTMLInputElement &&
    earlier instanceof HTMLInputElement &&
    earlier.value !== earlier.dataset.kept
  ) {
    node.value = earlier.value;
    node.setSelectionRange(earlier.selectionStart, earlier.selectionEnd);
  }
}
