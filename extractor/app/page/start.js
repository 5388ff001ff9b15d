// Shows what the address names, which is the first page or a document's screen, and binds the keys.

import { byId, element } from "./dom.js";
import { ExportDialog } from "./export.js";
import { Home } from "./home.js";
import { ask, closeMenu } from "./popups.js";
import { Screen } from "./screen.js";
import { report, showMessage } from "./server.js";

const TALL_ENOUGH = 560; // In pixels, for the page and its reading above each other.

const home = new Home();
/** @type {Screen | null} */
let screen = null;
let shownHash = location.hash;

function route() {
  const [, file, part, chosen, currency] = location.hash.match(/^#file\/(\w+)\/(\d+)\/(\d+)(?:\/(.+))?$/) ?? [];
  shownHash = file ? `#file/${file}/${part}/${chosen}` : "#";
  history.replaceState(null, "", shownHash);
  closeMenu();
  screen?.close();
  byId("home").hidden = byId("home-actions").hidden = Boolean(file);
  byId("screen").hidden = byId("screen-actions").hidden = !file;
  byId("brand").textContent = file ? "← All files" : "proofsum";
  screen = file ? new Screen(file, Number(part), Number(chosen)) : null;
  if (currency) screen?.change({ action: "answer", key: "currency", text: decodeURIComponent(currency) });
  home.draw();
  if (!file) home.refresh(true).catch(report);
}

function leave() {
  const [left, wanted] = [screen, location.hash || "#"];
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  showMessage("");
  if (!left?.hasUnsavedWork) return route();
  history.replaceState(null, "", shownHash);
  const go = () => {
    history.pushState(null, "", wanted);
    route();
  };
  const advice = element("p", {}, "Until they are saved, the export does not have them.");
  ask("Save your changes?", [advice], "Save", () => left.save().then(go), [["Discard them", go]]);
}

/** @param {string} view */
function showView(view) {
  byId("screen").dataset.view = view;
  for (const button of byId("views").querySelectorAll("button"))
    button.setAttribute("aria-pressed", String(button.value === view));
}

window.addEventListener("hashchange", leave);
window.addEventListener("beforeunload", (event) => {
  if (screen?.hasUnsavedWork) event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  const { target } = event;
  const isTyping = target instanceof HTMLInputElement && target.value !== target.dataset.kept;
  if (!screen || !(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.key === "s") screen.save().catch(report);
  else if (event.key === "z" && !isTyping) screen.undo();
  else return;
  event.preventDefault();
});
for (const button of byId("views").querySelectorAll("button")) button.onclick = () => showView(button.value);
byId("message")
  .querySelector("button")
  ?.addEventListener("click", () => showMessage(""));
showView(innerHeight < TALL_ENOUGH ? "reading" : "both");
new ExportDialog(home);
route();
home.watch();
