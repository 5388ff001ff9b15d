// Saves the corrections file: as a download, or to the app's server. One file serves all the documents of one input.

class Saver {
  #sending = false;
  #failure = null;
  #refused = null;

  constructor(app) {
    this.app = app;
  }

  /** With a server, each finished change is saved at once. */
  onChange() {
    const { doc, siblings, editor } = this.app;
    const isDue = doc.file.saveTo && !editor && !this.#sending && siblings.some((one) => one.unsaved);
    if (isDue && correctionsFile(doc.file, siblings) !== this.#refused) this.#send(doc.file, siblings);
    this.#draw(doc.file, siblings);
  }

  save() {
    const { doc, siblings } = this.app;
    if (byId("save").disabled) return;
    if (doc.file.saveTo) this.#send(doc.file, siblings);
    else download(doc.file, siblings);
    this.app.onChange();
  }

  async #send(file, docs) {
    const [body, entries] = [correctionsFile(file, docs), docs.map((doc) => doc.entries())];
    this.#sending = true;
    try {
      const response = await fetch(file.saveTo, { method: "PUT", body });
      const answer = await response.json();
      if (!response.ok) throw new Error(answer.error);
      file.saveTo = response.headers.get("X-Save-To");
      docs.forEach((doc, index) => doc.judged(entries[index], answer[index]));
      file.refusal = this.#failure = this.#refused = null;
    } catch (error) {
      this.#failure = error instanceof TypeError ? "proofsum is no longer running. Start it again." : error.message;
      this.#refused = body;
    }
    this.#sending = false;
    docs.forEach(recheck);
    if (!this.app.editor) this.app.onChange();
  }

  #draw(file, docs) {
    const count = (of) => docs.reduce((sum, doc) => sum + of(doc), 0);
    const [total, unfinished] = [count((doc) => doc.entries().length), count((doc) => doc.unfinished)];
    const unsaved = docs.some((doc) => doc.unsaved);
    const done = total || file.wasSaved ? (file.saveTo ? "Saved beside the file" : "Saved") : "";
    const state = this.#sending ? "Saving…" : unsaved ? "Not saved" : done;
    byId("saved").textContent = unfinished ? `${counted(unfinished, "unfinished row")} not saved` : state;
    byId("saved").className = unsaved || unfinished ? "warning" : "holds";
    byId("save").textContent = total && !file.saveTo ? `Save ${counted(total, "correction")}` : "Save corrections";
    byId("save").disabled = !total && !file.refusal && !unsaved;
    byId("save").hidden = Boolean(file.saveTo) && !this.#failure && !file.refusal;
    drawNotice(file, this.#failure);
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

function drawNotice(file, failure) {
  const notice = byId("notice");
  notice.hidden = !file.refusal && !file.wasSaved && !failure;
  notice.className = failure ? "fault" : file.refusal ? "warning" : "";
  if (failure) notice.replaceChildren(`This was not saved: ${failure}`);
  else if (file.refusal) notice.replaceChildren(`${capitalised(file.refusal)} This page keeps those that still fit.`);
  else if (file.wasSaved) {
    const where = file.beside ? `beside ${file.name}` : "to the folder that you work in";
    const [name, command] = [element("strong", {}, file.saveAs), element("code", {}, file.command)];
    notice.replaceChildren("Move ", name, ` from your downloads ${where}, then run `, command);
  }
}
