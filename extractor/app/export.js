// The dialog in which the user chooses accounts and a format, sees what is held back, and gets the files.

const FORMATS = {
  xlsx: "Excel workbook",
  csv: "CSV",
  "excel-eu": "CSV for Excel in Europe",
  xero: "Xero: bank statement",
  "xero-bills": "Xero: bills",
  quickbooks: "QuickBooks Online",
  qbo: "QuickBooks Desktop",
  ynab: "YNAB",
  purchases: "Purchase ledger: one line an invoice",
  ofx: "OFX",
  camt053: "camt.053",
  hledger: "hledger",
  beancount: "Beancount",
  json: "JSON",
};

class ExportDialog {
  #asked = 0;

  constructor(home) {
    byId("format").append(...Object.entries(FORMATS).map(([value, text]) => element("option", { value }, text)));
    byId("open-export").onclick = () => {
      byId("groups").lastChild.replaceChildren();
      byId("export").showModal();
      this.#list(home.overview);
    };
    home.onChange = () => byId("export").open && this.#list(home.overview);
    byId("close-export").onclick = () => byId("export").close();
    byId("export").onchange = () => this.#plan();
    byId("download").onclick = () => this.#download().catch((error) => this.#show([problemLine(error)]));
  }

  get #choice() {
    const groups = [...byId("groups").querySelectorAll(":checked")].map(({ value }) => value).join("\n");
    return { groups, format: byId("format").value, intuitId: byId("intuit-id").value.trim() };
  }

  /** An account's key may change as more of its files are read, so the user's choice goes by its name. */
  #list({ accounts, suppliers }) {
    const unticked = [...byId("groups").querySelectorAll("input:not(:checked)")].map(({ name }) => name);
    const box = ({ key, name, currency }) => {
      const label = [name, currency].filter(Boolean).join(" · ");
      return element("label", {}, element("input", { type: "checkbox", name: label, value: key, checked: !unticked.includes(label) }), label);
    };
    byId("groups").lastChild.replaceChildren(...[...accounts, ...suppliers].map(box));
    this.#plan();
  }

  async #plan() {
    const [asked, choice] = [++this.#asked, this.#choice];
    byId("intuit").hidden = choice.format !== "qbo";
    byId("download").disabled = true;
    if (choice.format === "qbo" && !choice.intuitId) {
      return this.#show([element("p", {}, "Type the number that follows <INTU.BID> in any .qbo file from this bank.")]);
    }
    try {
      const plan = await (await post("export", choice)).json();
      if (asked !== this.#asked) return;
      this.#show(planLines(plan));
      byId("download").disabled = !plan.files.length;
    } catch (error) {
      this.#show([problemLine(error)]);
    }
  }

  async #download() {
    const response = await post("export", { ...this.#choice, download: "" });
    const name = response.headers.get("X-File-Name");
    if (!name) return this.#plan();
    element("a", { href: URL.createObjectURL(await response.blob()), download: decodeURIComponent(name) }).click();
  }

  #show(lines) {
    byId("plan").replaceChildren(...lines.filter(Boolean));
  }
}

const problemLine = (error) => element("p", { class: "remark" }, badge("fault"), error.message);

function planLines({ files, heldBack, hasRules }) {
  const held = ({ name, reason }) => element("p", { class: "remark" }, badge("warning"), element("span", {}, element("strong", {}, name), `: ${reason}`));
  return [
    element("h3", {}, files.length ? `You get ${counted(files.length, "file")}${files.length > 1 ? ", in one ZIP" : ""}` : "There is nothing to export"),
    element("p", { class: "quiet" }, files.join(", ")),
    hasRules && element("p", { class: "quiet" }, "Payees and accounts are set by rules.csv in this folder."),
    heldBack.length && element("h3", {}, `Held back: ${heldBack.length}`),
    heldBack.length && element("div", { class: "held" }, heldBack.map(held)),
  ];
}
