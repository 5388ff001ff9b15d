// The dialog in which the user chooses accounts and a format, sees what is held back, and gets the files.

import { gapInWords, titleOf } from "./accounts.js";
import { spanInWords } from "./days.js";
import { badge, byId, counted, element } from "./dom.js";
import { period } from "./period.js";
import { messageOf, post } from "./server.js";

const FORMATS = {
  xlsx: "Excel workbook",
  csv: "CSV",
  "excel-eu": "CSV for Excel in Europe",
  xero: "Xero: bank statement",
  "xero-precoded": "Xero: bank statement with categories",
  "xero-bills": "Xero: bills",
  quickbooks: "QuickBooks Online",
  qbo: "QuickBooks Desktop",
  ynab: "YNAB",
  purchases: "Purchase ledger: one line an invoice",
  summary: "Report: each account by month",
  vat: "Report: VAT by quarter",
  matches: "Report: invoices and their payments",
  ofx: "OFX",
  camt053: "camt.053",
  hledger: "hledger",
  beancount: "Beancount",
  json: "JSON",
};

export class ExportDialog {
  #dialog = byId("export", HTMLDialogElement);
  #format = byId("format", HTMLSelectElement);
  #button = byId("download", HTMLButtonElement);
  #asked = 0;
  /** This stands for the plan that is shown. The server gives the files of no other. */
  #digest = "";

  /** @param {import("./home.js").Home} home */
  constructor(home) {
    this.#format.append(...Object.entries(FORMATS).map(([value, text]) => element("option", { value }, text)));
    byId("open-export").onclick = () => {
      byId("groups").lastElementChild?.replaceChildren();
      this.#dialog.showModal();
      this.#list(home.overview);
    };
    home.addEventListener("change", () => this.#dialog.open && this.#list(home.overview));
    byId("close-export").onclick = () => this.#dialog.close();
    this.#dialog.oninput = () => this.#send();
    this.#button.onclick = () => this.#send(this.#digest);
  }

  get #boxes() {
    return [...byId("groups").querySelectorAll("input")];
  }

  /**
   * An account's key may change as more of its files are read, so the user's choice goes by its name.
   * @param {import("./types").Overview | null} overview
   */
  #list(overview) {
    if (!overview) return;
    const unticked = this.#boxes.filter(({ checked }) => !checked).map(({ name }) => name);
    const groups = [
      ...overview.accounts.map((one) => [one.key, titleOf(one)]),
      ...overview.suppliers.map((one) => [one.key, one.name]),
    ];
    const boxes = groups.map(([value, name]) =>
      element(
        "label",
        { class: "choice-field" },
        element("input", { type: "checkbox", name, value, checked: !unticked.includes(name) }),
        name,
      ),
    );
    const [start, end] = overview.period ?? [];
    byId("export-title").textContent = start && end ? `Export ${spanInWords({ start, end })}` : "Export";
    byId("groups").lastElementChild?.replaceChildren(...boxes);
    this.#send();
  }

  /** Asks for the plan, or with its digest for the files. */
  async #send(download = "") {
    const [asked, format, intuitId] = [
      ++this.#asked,
      this.#format.value,
      byId("intuit-id", HTMLInputElement).value.trim(),
    ];
    const groups = this.#boxes
      .filter(({ checked }) => checked)
      .map(({ value }) => value)
      .join("\n");
    byId("intuit").hidden = format !== "qbo";
    byId("groups").hidden = FORMATS[/** @type {keyof FORMATS} */ (format)].startsWith("Report");
    this.#button.disabled = true;
    if (format === "qbo" && !intuitId) {
      return this.#show([element("p", {}, "Type the number that follows <INTU.BID> in any .qbo file from this bank.")]);
    }
    this.#working(download ? "Writing the files…" : "Working out what you get…");
    try {
      const response = await post("export", { groups, format, intuitId, period: period(), download });
      const name = response.headers.get("X-File-Name");
      if (name) return this.#save(decodeURIComponent(name), await response.blob());
      /** @type {import("./types").Plan} */
      const plan = await response.json();
      if (asked !== this.#asked) return;
      this.#show([
        Boolean(download) && remark("warning", "The folder has changed. Check this, and download again."),
        ...planLines(plan),
      ]);
      this.#digest = plan.digest;
      this.#button.disabled = !plan.files.length;
    } catch (error) {
      if (asked === this.#asked) this.#show([remark("fault", messageOf(error))]);
    }
  }

  /**
   * @param {string} name
   * @param {Blob} file
   */
  #save(name, file) {
    element("a", { href: URL.createObjectURL(file), download: name }).click();
    byId("working").replaceWith(
      element("p", { id: "working", class: "remark" }, badge("holds"), `${name} is in your downloads.`),
    );
    this.#button.disabled = false;
  }

  /** @param {string} text */
  #working(text) {
    document.getElementById("working")?.remove();
    byId("plan").append(element("p", { id: "working", class: "remark" }, element("progress"), text));
  }

  /** @param {(HTMLElement | false)[]} lines */
  #show(lines) {
    byId("plan").replaceChildren(...lines.filter((line) => line !== false));
  }
}

/**
 * @param {string} mark
 * @param {string} text
 */
const remark = (mark, text, name = "") =>
  element("p", { class: "remark" }, badge(mark), element("span", {}, name && element("strong", {}, `${name}: `), text));

/** @param {import("./types").Plan} plan */
function planLines({ files, heldBack, gaps, hasRules }) {
  const lacking = [
    ...gaps.map((gap) => remark("warning", gapInWords(gap), gap.name)),
    ...heldBack.map(({ name, reason }) => remark("warning", reason, name)),
  ];
  return [
    element(
      "h3",
      {},
      files.length
        ? `You get ${counted(files.length, "file")}${files.length > 1 ? ", in one ZIP" : ""}`
        : "There is nothing to export",
    ),
    element("p", { class: "quiet" }, files.join(", ")),
    hasRules && element("p", { class: "quiet" }, "Payees and categories are set by rules.csv in this folder."),
    lacking.length > 0 && element("h3", {}, "Not in the export"),
    lacking.length > 0 && element("div", { class: "held" }, lacking),
  ];
}
