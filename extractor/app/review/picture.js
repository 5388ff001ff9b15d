// Shows the file's pages, with the chosen place lit and the places that need attention marked.

import { markOf } from "./cells.js";
import { badge, byId, element } from "./dom.js";

const ZOOMS = [1, 1.5, 2];
export const HALO = 2; // A box is widened by this many points, so that its outline hides no digit

export class Picture {
  #sheets = new Map();
  #marks = [];
  #marked = "";
  #zoom = 0;

  /** `onPoint` gets the page's number and a position on it, in points. */
  constructor(onPoint) {
    this.onPoint = onPoint;
    this.pane = byId("pages");
    this.lit = element("div", { class: "lit" });
    this.spot = element("div", { class: "spot" });
    this.pane.addEventListener("scroll", () => this.#countPages(), { passive: true });
    byId("page-number").addEventListener("change", ({ target }) => this.turnTo(Number(target.value)));
    byId("zoom").addEventListener("click", () => this.zoom());
    this.zoom(0);
  }

  open(file) {
    if (file === this.file) return;
    this.file = file;
    this.#marked = "";
    const pages = file.pages.filter((page) => page.picture);
    this.#sheets = new Map(pages.map((page) => [page.number, { page, node: this.#sheet(page) }]));
    this.pane.replaceChildren(...[...this.#sheets.values()].map(({ node }) => node));
    byId("picture-pane").hidden = !pages.length;
    byId("page-count").textContent = `of ${pages.length}`;
    Object.assign(byId("page-number"), { max: pages.length, value: 1 });
  }

  page(number) {
    return this.#sheets.get(number)?.page;
  }

  turnTo(number) {
    this.#sheets.get(number)?.node.scrollIntoView({ block: "start" });
  }

  zoom(step = 1) {
    this.#zoom = (this.#zoom + step) % ZOOMS.length;
    this.pane.style.setProperty("--zoom", ZOOMS[this.#zoom]);
    byId("zoom").textContent = `Zoom ${ZOOMS[this.#zoom] * 100}%`;
    this.#reveal();
  }

  /** Light a line, and within it one value. Either may be absent. */
  light(line, value) {
    this.#put(this.lit, line ?? value);
    this.#put(this.spot, value);
    this.#reveal();
  }

  /** `marks` is a list of [mark, place]. */
  mark(marks) {
    const look = JSON.stringify(marks);
    if (look === this.#marked) return;
    this.#marked = look;
    for (const node of this.#marks) node.remove();
    const outline = (mark) => element("div", { class: `mark ${mark}` }, badge(mark));
    this.#marks = marks.map(([mark, place]) => this.#put(outline(mark), place));
  }

  #sheet(page) {
    const onclick = (event) => {
      const { left, top, width } = node.getBoundingClientRect();
      const scale = page.width / width;
      this.onPoint(page.number, (event.clientX - left) * scale, (event.clientY - top) * scale);
    };
    const image = element("img", { loading: "lazy", alt: `Page ${page.number}`, src: page.picture });
    const node = element("div", { class: "sheet", "data-page": page.number, onclick }, image);
    node.style.aspectRatio = `${page.width} / ${page.height}`;
    return node;
  }

  #put(node, place) {
    const sheet = place && this.#sheets.get(place[0]);
    if (!sheet) {
      node.remove();
      return node;
    }
    const [left, top, right, bottom] = place[1];
    const [across, down] = [sheet.page.width, sheet.page.height].map((size) => (points) => `${(100 * points) / size}%`);
    Object.assign(node.style, {
      left: across(left - HALO),
      top: down(top - HALO),
      width: across(right - left + 2 * HALO),
      height: down(bottom - top + 2 * HALO),
    });
    return sheet.node.appendChild(node);
  }

  /** The page stays still while the place is in view. */
  #reveal() {
    const node = [this.spot, this.lit].find((one) => one.isConnected);
    if (!node) return;
    const [box, view] = [node.getBoundingClientRect(), this.pane.getBoundingClientRect()];
    const hidden = box.top < view.top + box.height || box.bottom > view.bottom - box.height;
    node.scrollIntoView({ block: hidden ? "center" : "nearest", inline: "nearest" });
    this.#countPages();
  }

  #countPages() {
    const view = this.pane.getBoundingClientRect();
    const reaching = ({ node }) => node.getBoundingClientRect().bottom > view.top + view.height / 2;
    const sheet = [...this.#sheets.values()].find(reaching);
    if (sheet && document.activeElement !== byId("page-number")) byId("page-number").value = sheet.page.number;
  }
}

/** Returns the key of the value at this position, or else of the line that passes through it. */
export function keyAt(doc, page, x, y) {
  const level = (place) => place?.[0] === page && y >= place[1][1] - HALO && y <= place[1][3] + HALO;
  const inside = (place) => level(place) && x >= place[1][0] - HALO && x <= place[1][2] + HALO;
  const lines = [...doc.lines, ...doc.fields];
  const editable = lines.flatMap((line) => Object.values(line.editables)).find(({ place }) => inside(place));
  return (editable ?? lines.find(({ place }) => inside(place)) ?? lines.find(({ place }) => level(place)))?.key;
}

export function marksOf(doc, findings) {
  const marks = new Map();
  const put = (mark, place) => place && mark && marks.set(String(place), [mark, place]);
  for (const { mark, place, target } of findings) {
    if (mark !== "open") put(mark, place ?? doc.find(target)?.editable?.place);
  }
  for (const line of [...doc.fields, ...doc.lines]) {
    if (doc.isStruck(line)) put("struck", line.place);
    else if (line.kind === "unread" || line.kind === "added") put(line.kind, line.place);
    else for (const editable of Object.values(line.editables)) put(markOf(doc, editable), editable.place);
  }
  return [...marks.values()];
}
