// Draws the card of a file that is held back, with what the user can do about it.

import { badge, element } from "./dom.js";
import { fileMenu, joinPhotos } from "./files.js";
import { folder, post, report } from "./server.js";

/** A password has been typed for the files with these ids. */
const tried = new Set();

/**
 * @param {import("./types").Attention} file
 * @param {import("./types").ListedFile[]} files These are all of the folder's.
 */
export function attentionCard(file, files) {
  const { name, state, reason, link } = file;
  const mark = { locked: "warning", question: "doubtful", untaught: "doubtful", unreadable: "fault", failed: "fault" }[
    state
  ];
  const mayJoin = file.isPhoto && files.filter(({ isPhoto }) => isPhoto).length > 1;
  const actions = [
    state === "locked" && passwordForm(file.id),
    mayJoin && element("button", { onclick: () => joinPhotos(files, file) }, "Join photos"),
    link && element("a", { class: "button primary", href: link }, state === "question" ? "Answer" : "Open"),
    fileMenu(file, files),
  ];
  const words = element("div", {}, element("strong", {}, name), element("p", { class: "quiet" }, reason));
  return element(
    "div",
    { class: "card attention", "data-state": state },
    badge(mark),
    words,
    element("div", { class: "actions" }, actions),
  );
}

/** @param {string} id */
function passwordForm(id) {
  const placeholder = tried.has(id) ? "Wrong password. Try again" : "Password";
  const input = element("input", {
    type: "password",
    placeholder,
    "aria-label": "Password",
    autocomplete: "off",
    "data-id": `password/${id}`,
  });
  const form = element("form", { class: "actions" }, input, element("button", { class: "primary" }, "Unlock"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const password = input.value;
    if (!password) return;
    input.value = "";
    tried.add(id);
    post("password", { password }).then(() => folder.dispatchEvent(new Event("change")), report);
  });
  return form;
}
