// Binds the keys and buttons, and starts the page.

function start() {
  const app = new App(JSON.parse(byId("data").textContent));
  const buttons = {
    save: () => app.save(),
    add: () => app.add(),
    strike: () => app.strike(),
    revert: () => app.revert(),
    "help-button": () => byId("help").showModal(),
  };
  for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.addEventListener("click", () => app.showTab(tab.dataset.tab));
  }
  byId("note").addEventListener("input", ({ target }) => app.note(target.value));
  for (const [mark, [, meaning]] of Object.entries(MARKS)) {
    byId("legend").append(element("dt", {}, badge(mark)), element("dd", {}, meaning));
  }
  document.addEventListener("keydown", (event) => {
    const act = byId("help").open ? null : actionFor(app, event);
    if (!act) return;
    event.preventDefault();
    act();
  });
  window.addEventListener("beforeunload", (event) => {
    if (app.docs.some((doc) => doc.unsaved)) event.preventDefault();
  });
  app.open(app.docs[0]);
}

function actionFor(app, event) {
  const { target, shiftKey } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // On many keyboards a bracket needs AltGr, which Windows reports as Ctrl and Alt.
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (command && key === "s") {
    return () => {
      app.showTab(app.tab); // Ends any typing.
      app.save();
    };
  }
  if (target.matches("input")) return ["Enter", "Escape"].includes(key) && (() => app.grid.focus());
  if (command) return key === "z" && !shiftKey && (() => app.undo());
  if (event.altKey && !"[]".includes(key)) return null;
  const anywhere = {
    n: () => app.stepFinding(1),
    p: () => app.stepFinding(-1),
    "]": () => app.stepDocument(1),
    "[": () => app.stepDocument(-1),
    r: () => app.showTab("rows"),
    f: () => app.showTab("fields"),
    s: () => app.showTab("sums"),
    c: () => app.showTab("corrections"),
    a: () => app.add(shiftKey),
    x: () => app.strike(),
    u: () => app.revert(),
    z: () => app.picture.zoom(),
    "?": () => byId("help").showModal(),
  };
  return anywhere[key] ?? (target.matches("td") ? gridAction(app, key) : listAction(target, key));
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
  return /^[\d.+-]$/.test(key) && (() => app.onEdit(key));
}

function listAction(target, key) {
  const neighbour = { ArrowUp: target.previousElementSibling, ArrowDown: target.nextElementSibling }[key];
  return target.matches(".item") && neighbour && (() => neighbour.focus());
}
