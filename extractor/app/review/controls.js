// Binds the keys and buttons, and starts the page.

import { App } from "./app.js";
import { MARKS, badge, byId, element } from "./dom.js";
import { PAGE_OF_LINES } from "./grid.js";

export function start() {
  const app = new App(JSON.parse(byId("data").textContent));
  const buttons = {
    save: () => app.saver.save(),
    undo: () => app.travel(true),
    redo: () => app.travel(false),
    add: () => app.add(),
    strike: () => app.strike(),
    revert: () => app.revert(),
    "help-button": () => byId("help").showModal(),
  };
  for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.addEventListener("click", () => app.showTab(tab.dataset.tab));
  }
  byId("note").addEventListener("change", ({ target }) => app.note(target.value));
  for (const [mark, [, meaning]] of Object.entries(MARKS)) {
    byId("legend").append(element("dt", {}, badge(mark)), element("dd", {}, meaning));
  }
  // A value that cannot be read holds the user in its cell, so that it is never dropped in silence.
  const guard = (event) => {
    if (event.target === app.editor?.input || app.settle()) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click"]) document.addEventListener(type, guard, true);
  document.addEventListener("keydown", (event) => {
    const act = byId("help").open ? null : actionFor(app, event);
    if (!act) return;
    event.preventDefault();
    if (app.settle()) act();
  });
  window.addEventListener("resize", () => app.arrange());
  window.addEventListener("beforeunload", (event) => {
    if (app.docs.some((doc) => doc.unsaved || doc.unfinished)) event.preventDefault();
  });
  app.open(app.docs[0]);
}

/** Every key that types something edits the chosen cell. So each shortcut needs Alt or Ctrl. */
function actionFor(app, event) {
  const { target, key, code, shiftKey, altKey } = event;
  // Windows reports AltGr, with which many keyboards type @ or a bracket, as Ctrl and Alt.
  const control = event.ctrlKey || event.metaKey;
  if (control && !altKey) {
    const letter = key.toLowerCase();
    if (letter === "s") return () => (app.showTab(app.tab), app.saver.save());
    return !target.matches("input") && "zy".includes(letter) && (() => app.travel(letter === "z" && !shiftKey));
  }
  if (key === "F1") return () => byId("help").showModal();
  if (altKey && !control) return shortcuts(app, shiftKey)[code];
  if (target.matches("input")) return ["Enter", "Escape"].includes(key) && (() => app.grid.focus());
  return target.matches("td") ? gridAction(app, key) : listAction(target, key);
}

function shortcuts(app, shiftKey) {
  return {
    KeyN: () => app.stepFinding(1),
    KeyP: () => app.stepFinding(-1),
    PageDown: () => app.stepDocument(1),
    PageUp: () => app.stepDocument(-1),
    KeyR: () => app.showTab("rows"),
    KeyF: () => app.showTab("fields"),
    KeyS: () => app.showTab("sums"),
    KeyC: () => app.showTab("corrections"),
    KeyA: () => app.add(shiftKey),
    KeyX: () => app.strike(),
    KeyU: () => app.revert(),
    KeyZ: () => app.picture.zoom(),
  };
}

function gridAction(app, key) {
  const step = {
    ArrowUp: [-1],
    ArrowDown: [1],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    PageUp: [-PAGE_OF_LINES],
    PageDown: [PAGE_OF_LINES],
    Home: [-Infinity],
    End: [Infinity],
  }[key];
  if (step) return () => app.grid.move(...step);
  if (key === "Enter" || key === "F2") return () => app.onEdit();
  return [...key].length === 1 && (() => app.onEdit(key));
}

function listAction(target, key) {
  const neighbour = { ArrowUp: target.previousElementSibling, ArrowDown: target.nextElementSibling }[key];
  return target.matches(".item") && neighbour && (() => neighbour.focus());
}
