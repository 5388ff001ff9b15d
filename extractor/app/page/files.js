// Lists the folder's files, and lets the user leave one out, remove it, or join photos.

import { counted, element } from "./dom.js";
import { ask, menuButton } from "./popups.js";
import { offerSample } from "./sample.js";
import { act, report } from "./server.js";

/** @typedef {import("./types").ListedFile} ListedFile */

/** @param {import("./types").Overview} overview */
export function fileList({ files, leftOut, passedOver }) {
  const samples = files.filter(({ name }) => name.startsWith("samples/"));
  /** @param {ListedFile} file */
  const line = (file) => element("li", {}, element("a", { href: file.link }, file.name), fileMenu(file, files));
  /** @param {string} name */
  const leftOutLine = (name) => {
    const onclick = () => act("put-back", { name }).catch(report);
    return element(
      "li",
      {},
      element("span", { class: "quiet" }, `${name} is left out`),
      element("button", { onclick }, "Put back"),
    );
  };
  /** @param {string} name */
  const otherLine = (name) => element("li", { class: "quiet" }, `${name} is no statement or invoice, and is not read`);
  const counts = [counted(files.length, "file"), leftOut.length > 0 && `${leftOut.length} left out`];
  const list = element(
    "details",
    { class: "card", "data-id": "files" },
    element("summary", {}, counts.filter(Boolean).join(", ")),
    element(
      "ul",
      { class: "lines", "data-id": "list of files" },
      leftOut.map(leftOutLine),
      files.map(line),
      passedOver.map(otherLine),
    ),
  );
  const removal =
    samples.length > 0 && element("button", { onclick: () => remove(samples, "the samples") }, "Remove the samples");
  return element(
    "div",
    { class: "cards" },
    element("h2", {}, "Files"),
    list,
    element("div", { class: "actions" }, removal),
  );
}

/**
 * @param {ListedFile} file
 * @param {ListedFile[]} files
 */
export function fileMenu(file, files) {
  return menuButton(`More for ${file.name}`, () => [
    file.link !== null && ["Make a sample to share", () => offerSample(file)],
    ["Leave it out", () => act("leave-out", { files: file.id })],
    !file.isPacked && ["Remove it", () => remove([file], file.name)],
    file.isPhoto && ["Join it with other photos", () => joinPhotos(files, file)],
  ]);
}

/**
 * @param {ListedFile[]} files
 * @param {string} what
 */
function remove(files, what) {
  const text =
    "Nothing is deleted. What you remove is moved into the hidden folder .proofsum/removed, inside this one.";
  ask(`Remove ${what}?`, [element("p", {}, text)], "Remove", () =>
    act("remove", { files: files.map(({ id }) => id).join("\n") }),
  );
}

/**
 * Lets the user tick photos in the order of their pages.
 * @param {ListedFile[]} files
 * @param {ListedFile} first
 */
export function joinPhotos(files, first) {
  let order = [first.id];
  const list = element("div", { class: "choices" });
  /** @param {ListedFile} file */
  const line = ({ id, name }) => {
    const onchange = () => {
      order = order.includes(id) ? order.filter((other) => other !== id) : [...order, id];
      number();
    };
    const box = element("input", { type: "checkbox", value: id, checked: id === first.id, onchange });
    return element("label", { class: "choice-field" }, box, name, element("strong"));
  };
  const number = () => {
    for (const box of list.querySelectorAll("input")) {
      const page = order.indexOf(box.value) + 1;
      box.parentElement?.lastElementChild?.replaceChildren(page ? `page ${page}` : "");
    }
  };
  list.append(...files.filter(({ isPhoto }) => isPhoto).map(line));
  number();
  const advice = element(
    "p",
    { class: "quiet" },
    "Tick them in the order of their pages. They become one PDF, and are left out.",
  );
  ask("Join photos into one document", [advice, list], "Join", () => act("join-photos", { files: order.join("\n") }));
}
