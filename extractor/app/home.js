// Draws the first page, and keeps it up to date while files are read.

const MOST_CARDS = 50;
const POLL_MILLISECONDS = { busy: 400, idle: 1500 };

class Home {
  overview = null;
  onChange = () => {};
  #uploading = null;
  #showsAll = false;

  constructor() {
    const bring = reporting(async (files) => {
      await upload(await files, (done, total) => this.#onUpload(done, total));
      await this.refresh();
    });
    for (const [button, input] of [["add-files", "file-input"], ["choose", "file-input"], ["add-folder", "folder-input"]]) {
      byId(button).onclick = () => byId(input).click();
      byId(input).onchange = ({ target }) => {
        bring([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
        target.value = "";
      };
    }
    document.addEventListener("dragover", (event) => (event.preventDefault(), document.body.classList.add("dropping")));
    document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
    document.addEventListener("drop", (event) => {
      event.preventDefault();
      document.body.classList.remove("dropping");
      bring(droppedFiles(event.dataTransfer));
    });
    window.addEventListener("beforeunload", (event) => {
      if (this.#uploading) event.preventDefault();
    });
    byId("samples").onclick = reporting(() => post("samples").then(() => this.refresh()));
  }

  async watch() {
    await reporting(() => this.refresh())();
    setTimeout(() => this.watch(), POLL_MILLISECONDS[this.overview?.busy ? "busy" : "idle"]);
  }

  async refresh() {
    const response = await request(`overview?since=${this.overview?.version}`);
    if (response.status === 204) return;
    this.overview = await response.json();
    if (this.overview.problem) showMessage(capitalised(this.overview.problem));
    this.draw();
    this.onChange();
  }

  draw() {
    if (!this.overview) return;
    const { folder, files, attention, accounts, suppliers, notices, passedOver } = this.overview;
    if (!byId("home").hidden) byId("title").textContent = folder;
    byId("empty").hidden = files > 0;
    byId("open-export").disabled = !accounts.length && !suppliers.length;
    const others = `Not read, because of their type: ${passedOver.slice(0, 5).join(", ")}${passedOver.length > 5 ? ` and ${passedOver.length - 5} more` : ""}`;
    const remarks = [...notices, ...(files && passedOver.length ? [others] : [])];
    this.#section("attention", attention, (one) => attentionCard(one, () => this.refresh()));
    this.#section("accounts", accounts, accountCard);
    this.#section("suppliers", suppliers, supplierCard);
    this.#section("notices", remarks, (text) => element("p", { class: "card remark" }, badge("warning"), `${text}.`));
    this.#drawProgress();
  }

  #section(id, items, card) {
    const cards = (this.#showsAll ? items : items.slice(0, MOST_CARDS)).map(card);
    const showAll = () => ((this.#showsAll = true), this.draw());
    if (cards.length < items.length) cards.push(element("button", { onclick: showAll }, `Show all ${items.length}`));
    byId(id).hidden = !items.length;
    byId(id).querySelector("h2 span").textContent = items.length;
    const list = byId(id).querySelector(".cards");
    // A password that is being typed must not be drawn away.
    if (!document.activeElement.matches("input") || !list.contains(document.activeElement)) refill(list, cards);
  }

  #onUpload(done, total) {
    this.#uploading = total ? [done, total] : null;
    this.#drawProgress();
  }

  #drawProgress() {
    const { files, busy } = this.overview;
    const [value, max] = this.#uploading ?? [files - busy, files];
    byId("progress").hidden = !busy && !this.#uploading;
    Object.assign(byId("progress").firstChild, { max, value });
    byId("progress").lastChild.textContent = `${this.#uploading ? "Copied" : "Read"} ${value} of ${counted(max, "file")}`;
  }
}

function attentionCard({ id, name, state, reason, link }, refresh) {
  const teach = (text, primary) => element("a", { class: classes("button", primary && "primary"), href: `#teach/${id}` }, text);
  const [mark, text, actions] = {
    locked: ["warning", "It is locked. The password is tried on every locked file, and is not stored.", passwordBox(refresh, reason)],
    question: ["doubtful", `One question: ${reason}`, teach("Answer", true)],
    untaught: ["doubtful", "proofsum could not work out its rows alone. Point at a figure or two on the page.", teach("Teach", true)],
    unreadable: ["fault", capitalised(reason), null],
    failed: ["fault", capitalised(reason), [teach("Teach"), element("a", { class: "button primary", href: link }, "Correct")]],
  }[state];
  const words = element("div", {}, element("strong", {}, name), element("p", { class: "quiet" }, text));
  return element("div", { class: "card attention", "data-state": state }, badge(mark), words, element("div", { class: "actions" }, actions));
}

function passwordBox(refresh, reason) {
  const placeholder = reason.includes("none of the passwords") ? "Wrong password. Try again" : "Password";
  const input = element("input", { type: "password", placeholder, "aria-label": "Password", autocomplete: "off" });
  const unlock = reporting(async () => {
    input.blur();
    await post("password", { password: input.value });
    await refresh();
  });
  input.onkeydown = ({ key }) => {
    if (key === "Enter") unlock();
  };
  return [input, element("button", { class: "primary", onclick: unlock }, "Unlock")];
}

function accountCard(account) {
  const { name, template, currency, opening, closing, statements, gaps } = account;
  const facts = [capitalised(template), counted(statements.length, "statement")].join(" · ");
  const balance = closing && element("div", { class: "balance" }, element("strong", {}, `${closing} ${currency}`), element("span", { class: "quiet" }, opening && `from ${opening}`));
  const missing = gaps.map(([start, end]) => `${dayInWords(start)} to ${dayInWords(end)}`).join(", ");
  return element(
    "article",
    { class: "card account" },
    element("div", { class: "heading" }, element("div", {}, element("h3", {}, name), element("span", { class: "quiet" }, facts)), balance),
    timeline(account),
    missing && element("p", { class: "gaps warning" }, badge("warning"), `Missing: ${missing}`),
  );
}

function supplierCard({ name, documents }) {
  const line = (one) => {
    const mark = one.status !== "reconciled" ? "fault" : one.warnings ? "warning" : "holds";
    const type = one.type && one.type !== "invoice" ? ` (${spoken(one.type)})` : "";
    const cells = [`${one.number ?? one.name}${type}`, one.date ? dayInWords(one.date) : "", one.total ?? ""];
    const link = one.link ? { href: one.link } : {};
    return element("a", { class: "invoice", ...link, title: one.name }, badge(mark), cells.map((text) => element("span", {}, text)));
  };
  return element("article", { class: "card supplier" }, element("h3", {}, name), element("div", { class: "invoices" }, documents.map(line)));
}
