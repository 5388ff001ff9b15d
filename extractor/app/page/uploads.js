// Copies the files that the user drops or chooses into the folder.

import { byId, counted } from "./dom.js";
import { folder, messageOf, report, request, showMessage } from "./server.js";

/** @typedef {[name: string, file: File]} Brought */

const WAITING = "files still to copy";
const MOST_REFUSALS = 3;

/** @param {(done: number, total: number) => void} onProgress */
export function takeFiles(onProgress) {
  const uploads = new Uploads(onProgress);
  for (const [button, id] of [
    ["add-files", "file-input"],
    ["choose", "file-input"],
    ["add-folder", "folder-input"],
  ]) {
    const input = byId(id, HTMLInputElement);
    byId(button).onclick = () => input.click();
    input.onchange = () => {
      uploads.add([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
  }
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    droppedFiles(event.dataTransfer).then((files) => uploads.add(files), report);
  });
  window.addEventListener("beforeunload", (event) => {
    if (uploads.waiting.length) event.preventDefault();
  });
  const lost = Number(sessionStorage.getItem(WAITING));
  sessionStorage.removeItem(WAITING);
  if (lost) {
    showMessage(
      `The page was left before ${counted(lost, "file")} had been copied. Drop them all again: none is doubled.`,
    );
  }
}

class Uploads {
  /** @type {Brought[]} */
  waiting = [];
  #done = 0;
  #isLeaving = false;

  /** @param {(done: number, total: number) => void} onProgress */
  constructor(onProgress) {
    this.onProgress = onProgress;
    window.addEventListener("pagehide", () => (this.#isLeaving = true));
  }

  /** @param {Brought[]} files */
  add(files) {
    const isIdle = !this.waiting.length;
    this.waiting.push(...files.filter(([name]) => !/(^|\/)(\.|~\$|thumbs\.db$|desktop\.ini$)/i.test(name)));
    if (isIdle && this.waiting.length) this.#copy();
  }

  async #copy() {
    /** @type {Set<string>} */
    const refusals = new Set();
    let failed = 0;
    for (; this.waiting.length && !this.#isLeaving; this.waiting.shift(), this.#done++) {
      const [name, body] = this.waiting[0];
      sessionStorage.setItem(WAITING, String(this.waiting.length + failed));
      this.onProgress(this.#done, this.#done + this.waiting.length);
      const query = new URLSearchParams(this.waiting.length === 1 ? { name, last: "" } : { name });
      await request(`files?${query}`, { method: "PUT", body }).catch((error) => {
        refusals.add(messageOf(error).includes(name) ? messageOf(error) : `${name}: ${messageOf(error)}`);
        failed++;
      });
    }
    // A browser breaks off the requests just before it leaves the page, so a failure is not forgotten at once.
    setTimeout(() => this.waiting.length || sessionStorage.removeItem(WAITING), failed ? 2000 : 0);
    this.onProgress((this.#done = 0), 0);
    const more = refusals.size > MOST_REFUSALS ? [`And ${refusals.size - MOST_REFUSALS} more.`] : [];
    showMessage([...[...refusals].slice(0, MOST_REFUSALS), ...more].join(" "));
    folder.dispatchEvent(new Event("change"));
  }
}

/**
 * Returns the dropped files, with those inside dropped folders.
 * @param {DataTransfer} transfer
 */
async function droppedFiles({ items }) {
  const dropped = [...items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile()).filter((each) => each !== null);
  return (await Promise.all(dropped.map(filesIn))).flat();
}

/**
 * @param {File | FileSystemEntry} entry
 * @returns {Promise<Brought[]>}
 */
async function filesIn(entry) {
  if (entry instanceof File) return [[entry.name, entry]];
  if (entry.isFile) {
    const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const children = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) children.push(...some);
  return (await Promise.all(children.map(filesIn))).flat();
}
