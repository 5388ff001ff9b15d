// Saves the corrections file as a download. One file serves all the documents of one input.

import { byId, capitalised, counted, element } from "./dom.js";

export class Saver {
  constructor(app) {
    this.app = app;
  }

  save() {
    if (byId("save").disabled) return;
    download(this.app.doc.file, this.app.siblings);
    this.app.onChange();
  }

  onChange() {
    const [{ file }, docs] = [this.app.doc, this.app.siblings];
    const count = (of) => docs.reduce((sum, doc) => sum + of(doc), 0);
    const [total, unfinished] = [count((doc) => doc.entries().length), count((doc) => doc.unfinished)];
    const unsaved = docs.some((doc) => doc.unsaved);
    const state = unsaved ? "Not saved" : total || file.wasSaved ? "Saved" : "";
    byId("saved").textContent = unfinished ? `${counted(unfinished, "unfinished row")} not saved` : state;
    byId("saved").className = unsaved || unfinished ? "warning" : "holds";
    byId("save").textContent = total ? `Save ${counted(total, "correction")}` : "Save corrections";
    byId("save").disabled = !total && !file.refusal && !unsaved;
    drawNotice(file);
  }
}

function correctionsFile(file, docs) {
  const content = { ...file.header };
  const read = docs.filter((doc) => !doc.error);
  for (const doc of read) {
    for (const [, { list, entry }] of doc.entries()) {
      (content[list] ??= []).push(read.length > 1 ? { document: doc.number, ...entry } : entry);
    }
  }
  return `${JSON.stringify(content, null, 2)}\n`;
}

function download(file, docs) {
  const href = URL.createObjectURL(new Blob([correctionsFile(file, docs)], { type: "application/json" }));
  element("a", { href, download: file.saveAs }).click();
  for (const doc of docs) doc.saved = new Map(doc.entries());
  file.refusal = null;
  file.wasSaved = true;
}

function drawNotice(file) {
  const notice = byId("notice");
  notice.hidden = !file.refusal && !file.wasSaved;
  notice.className = file.refusal ? "warning" : "";
  if (file.refusal) notice.replaceChildren(`${capitalised(file.refusal)} This page keeps those that still fit.`);
  else if (file.wasSaved) {
    const where = file.beside ? `beside ${file.name}` : "to the folder that you work in";
    const [name, command] = [element("strong", {}, file.saveAs), element("code", {}, file.command)];
    notice.replaceChildren("Move ", name, ` from your downloads ${where}, then run `, command);
  }
}
