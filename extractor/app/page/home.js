// Draws the first page, and keeps it up to date while files are read.

import { accountCards } from "./accounts.js";
import { attentionCard } from "./attention.js";
import { badge, byId, counted, element } from "./dom.js";
import { fileList } from "./files.js";
import { supplierCard, unmatchedList } from "./invoices.js";
import { drawPeriods, period } from "./period.js";
import { afterClick, redraw } from "./redraw.js";
import { act, folder, report, request, showMessage } from "./server.js";
import { takeFiles } from "./uploads.js";

const MOST_CARDS = 50;
const POLL_MILLISECONDS = { busy: 400, idle: 1500 };

export class Home extends EventTarget {
  /** @type {import("./types").Overview | null} */
  overview = null;
  /** @type {import("./types").Payments | null} */
  #payments = null;
  /** @type {[done: number, total: number] | null} */
  #uploading = null;
  #showsAll = false;
  #asked = 0;

  constructor() {
    super();
    takeFiles((done, total) => {
      this.#uploading = total ? [done, total] : null;
      this.#drawProgress();
    });
    byId("samples").onclick = () => act("samples").catch(report);
    folder.addEventListener("change", () => this.refresh(true).catch(report));
    window.addEventListener("resize", () => this.draw());
  }

  async watch() {
    await this.refresh().catch(report);
    setTimeout(() => this.watch(), POLL_MILLISECONDS[this.overview?.busy ? "busy" : "idle"]);
  }

  async refresh(isForced = false) {
    const [asked, chosen] = [this.#asked + Number(isForced), `period=${encodeURIComponent(period())}`];
    this.#asked = asked;
    const response = await request(`overview?${chosen}&since=${isForced ? "" : this.overview?.version}`);
    if (response.status === 204) return;
    /** @type {import("./types").Overview} */
    const overview = await response.json();
    await afterClick();
    if (asked !== this.#asked) return;
    if (overview.problem || this.overview?.problem) showMessage(overview.problem);
    this.overview = overview;
    this.draw();
    this.dispatchEvent(new Event("change"));
    if (overview.busy) return;
    const payments = overview.suppliers.length ? await (await request(`payments?${chosen}`)).json() : null;
    await afterClick();
    if (overview !== this.overview) return;
    this.#payments = payments;
    this.draw();
  }

  draw() {
    const [overview, payments] = [this.overview, this.#payments];
    if (!overview || byId("home").hidden) return;
    const { files, attention, accounts, suppliers, leftOut } = overview;
    byId("title").textContent = overview.folder;
    byId("empty").hidden = files.length > 0;
    byId("open-export", HTMLButtonElement).disabled = !accounts.length && !suppliers.length;
    drawPeriods(overview.years);
    const remarks = [...overview.notices, ...(payments?.notices ?? [])];
    this.#section("attention", "Needs attention", attention, (some) => some.map((one) => attentionCard(one, files)));
    this.#section("accounts", "Accounts", accounts, (some) => accountCards(some, overview));
    this.#section("suppliers", "Suppliers", suppliers, (some) => some.map((one) => supplierCard(one, payments)));
    this.#section("notices", "Worth knowing", remarks, (some) => some.map(remarkCard));
    fill("unmatched", payments?.withoutInvoice.length ? [unmatchedList(payments.withoutInvoice)] : []);
    fill("files", files.length || leftOut.length ? [fileList(overview)] : []);
    this.#drawProgress();
  }

  /**
   * @template T
   * @param {string} id
   * @param {string} title
   * @param {T[]} items
   * @param {(items: T[]) => HTMLElement[]} cardsOf
   */
  #section(id, title, items, cardsOf) {
    const cards = cardsOf(this.#showsAll ? items : items.slice(0, MOST_CARDS));
    const showAll = () => {
      this.#showsAll = true;
      this.draw();
    };
    if (cards.length < items.length) cards.push(element("button", { onclick: showAll }, `Show all ${items.length}`));
    fill(id, items.length ? [element("h2", {}, title, element("span", {}, ` ${items.length}`)), ...cards] : []);
  }

  #drawProgress() {
    const [count, busy] = [this.overview?.files.length ?? 0, this.overview?.busy ?? 0];
    const [value, max] = this.#uploading ?? [count - busy, count];
    const [bar, text] = byId("progress").children;
    byId("progress").hidden = !busy && !this.#uploading;
    Object.assign(bar, { max, value });
    text.textContent = `${this.#uploading ? "Copied" : "Read"} ${value} of ${counted(max, "file")}`;
  }
}

/**
 * @param {string} id
 * @param {HTMLElement[]} children
 */
function fill(id, children) {
  byId(id).hidden = !children.length;
  redraw(byId(id), children);
}

/** @param {string} text */
const remarkCard = (text) => element("p", { class: "card remark" }, badge("warning"), text);
