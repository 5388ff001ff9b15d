// The page on which the user answers the learner's questions, and teaches it by pointing at amounts.

/** Each thing that the user can say of an amount is one of the learner's hints. */
const ROLES = {
  opening: "The opening balance",
  closing: "The closing balance",
  total: "The invoice's total",
  rows: "This line is a row",
  no_rows: "This line is not a row",
  money_out: "This column is money out",
};
const ONCE = ["opening", "closing", "total", "money_out"];
const RIVALS = { total: ["opening", "closing", "money_out"], opening: ["total"], closing: ["total"] };
const SETTINGS = {
  kind: ["This is", { statement: "a statement", invoice: "an invoice" }],
  signs: ["A balance without a sign is", { holder: "money that you have", card: "money that you owe" }],
  dates: ["In a date such as 03/04", { "day-first": "the day comes first", "month-first": "the month comes first" }],
  booking_date: ["The booking date is", { first: "the first date", second: "the second date" }],
  calendar: ["The calendar is", { gregorian: "Gregorian", buddhist: "Buddhist", japanese: "Japanese" }],
  year: ["The newest row is in the year"],
  currency: ["The currency's code is"],
  supplier: ["The supplier is"],
};

class Lesson {
  #pointed = [];
  #answers = {};
  #sheets = new Map();

  /** Only the answer to the latest request is drawn, whichever file it was about. */
  static #asked = 0;

  constructor(id) {
    Lesson.#asked++;
    this.address = `files/${id}`;
    byId("keep").onclick = reporting(() => this.#keep());
    // A listener that returns false cancels its event, so these two return nothing.
    byId("lesson").onclick = ({ target }) => {
      if (!target.closest(".amount, #roles")) byId("roles").hidden = true;
    };
    byId("lesson").onkeydown = ({ key }) => {
      if (key === "Escape") byId("roles").hidden = true;
    };
    for (const part of ["sheets", "question", "pointed", "read"]) byId(part).replaceChildren();
    byId("keep").disabled = byId("roles").hidden = byId("settings").hidden = true;
    byId("result").replaceChildren("Reading the file…");
  }

  async open() {
    const asked = Lesson.#asked;
    const { name, pages, answers } = await (await request(`${this.address}/lesson`)).json();
    if (asked !== Lesson.#asked) return;
    byId("title").textContent = name;
    this.#answers = answers;
    byId("settings").open = Object.keys(answers).length > 0;
    this.#sheets = new Map(pages.map((page) => [page.number, { page, node: this.#sheet(page) }]));
    byId("sheets").replaceChildren(...[...this.#sheets.values()].map(({ node }) => node));
    await this.#preview();
  }

  get #said() {
    const said = { ...this.#answers };
    for (const { option, amount } of this.#pointed) {
      said[option] = [said[option], option === "no_rows" ? amount.line : amount.text].filter(Boolean).join("\n");
    }
    return said;
  }

  async #preview() {
    const asked = ++Lesson.#asked;
    byId("outcome").classList.add("busy");
    byId("keep").disabled = true;
    this.#drawPointed();
    try {
      const preview = await (await post(`${this.address}/preview`, this.#said)).json();
      if (asked === Lesson.#asked) this.#draw(preview);
    } finally {
      if (asked === Lesson.#asked) byId("outcome").classList.remove("busy");
    }
  }

  async #keep() {
    byId("keep").disabled = true;
    await post(`${this.address}/template`, this.#said).finally(() => (byId("keep").disabled = false));
    location.hash = "";
  }

  #change(act) {
    showMessage(null);
    act();
    reporting(() => this.#preview())();
  }

  #point(option, amount, node) {
    const replaced = [...(ONCE.includes(option) ? [option] : []), ...(RIVALS[option] ?? [])];
    const clashes = (one) => replaced.includes(one.option) || (one.amount.line === amount.line && one.node === node);
    this.#pointed = [...this.#pointed.filter((one) => !clashes(one)), { option, amount, node }];
    if (option in RIVALS) delete this.#answers.kind;
  }

  #sheet(page) {
    const image = element("img", { loading: "lazy", alt: `Page ${page.number}`, src: `${this.address}/pages/${page.number}` });
    const amounts = page.amounts.map((amount) => {
      const node = element("button", { class: "amount", "aria-label": amount.text, onclick: () => this.#offer(amount, node) });
      return placeOn(page, node, amount.box);
    });
    const node = element("div", { class: "sheet" }, image, element("div", { class: "marks" }), amounts);
    node.style.aspectRatio = `${page.width} / ${page.height}`;
    return node;
  }

  #offer(amount, node) {
    const menu = byId("roles");
    const choice = ([option, text]) => {
      const onclick = () => ((menu.hidden = true), this.#change(() => this.#point(option, amount, node)));
      return element("button", { role: "menuitem", onclick }, text);
    };
    menu.replaceChildren(element("strong", {}, amount.text), ...Object.entries(ROLES).map(choice));
    menu.hidden = false;
    const { right, bottom } = node.getBoundingClientRect();
    menu.style.left = `${Math.max(4, right - menu.offsetWidth)}px`;
    menu.style.top = `${Math.max(4, Math.min(bottom + 4, innerHeight - menu.offsetHeight - 4))}px`;
    menu.children[1].focus();
  }

  #drawPointed() {
    for (const node of byId("sheets").querySelectorAll(".pointed")) node.classList.remove("pointed");
    const chip = (one) => {
      one.node.classList.add("pointed");
      const onclick = () => this.#change(() => (this.#pointed = this.#pointed.filter((other) => other !== one)));
      const text = `${ROLES[one.option]}: ${one.option === "no_rows" ? one.amount.line : one.amount.text}`;
      return element("span", { class: "chip" }, text, element("button", { "aria-label": "Take this back", onclick }, "×"));
    };
    byId("pointed").replaceChildren(...this.#pointed.map(chip));
  }

  #draw({ documents, question, answers, proved, problem }) {
    byId("keep").disabled = !proved || Boolean(question);
    byId("result").replaceChildren(...resultOf(documents, proved, problem, question));
    const answer = (option) => (value) => this.#change(() => (this.#answers[option] = value));
    byId("question").replaceChildren(...(question ? questionBox(question, answer(question.option)) : []));
    const shown = { ...answers, ...this.#answers, currency: this.#answers.currency ?? answers.currency ?? "" };
    if (answers.kind === "invoice") shown.supplier ??= documents[0]?.supplier ?? "";
    const settings = Object.keys(SETTINGS).filter((option) => option in shown);
    byId("settings").hidden = (!documents.length || Boolean(question)) && !Object.keys(this.#answers).length;
    byId("settings").lastChild.replaceChildren(...settings.map((option) => setting(option, shown[option], answer(option))));
    byId("read").replaceChildren(...(question ? [] : documents.flatMap((one) => [...one.findings.map((finding) => this.#finding(finding)), rowsTable(one.rows)])));
    for (const { node } of this.#sheets.values()) node.querySelector(".marks").replaceChildren();
    for (const { rows, findings } of documents) {
      for (const { place } of rows) this.#mark("row", place);
      for (const { place } of findings) this.#mark("fault", place);
    }
  }

  #finding({ text, place }) {
    const onclick = () => this.#mark("fault", place)?.scrollIntoView({ block: "center" });
    return element("button", { class: "finding fault", onclick }, badge("fault"), capitalised(text));
  }

  #mark(kind, place) {
    const sheet = place && this.#sheets.get(place[0]);
    return sheet?.node.querySelector(".marks").appendChild(placeOn(sheet.page, element("div", { class: kind }), place[1]));
  }
}

function placeOn({ width, height }, node, [left, top, right, bottom]) {
  const share = (points, whole) => `${(100 * points) / whole}%`;
  const [across, down] = [share(right - left + 4, width), share(bottom - top + 2, height)];
  Object.assign(node.style, { left: share(left - 2, width), top: share(top - 1, height), width: across, height: down });
  return node;
}

function resultOf([first, ...others], proved, problem, question) {
  const advice = "Click an amount on the page and say what it is. Start with the balances, or with the invoice's total.";
  const done = "The rows add up to the printed figures. Save the template, and it will read the next one too.";
  const lead = element("p", {}, question ? "" : proved ? done : [problem && capitalised(problem), advice].filter(Boolean).join(" "));
  if (!first || question) return [lead];
  const tile = (label, figure, mark) => element("div", { class: classes("tile", mark) }, element("span", {}, capitalised(spoken(label))), element("strong", {}, figure));
  const failing = [first, ...others].find(({ status }) => status !== "reconciled") ?? first;
  const tiles = [tile(counted(failing.count, "row"), failing.sum), ...Object.entries(failing.figures).map(([name, figure]) => tile(name, figure))];
  const verdict = proved ? tile("difference", "None", "holds") : tile("difference", failing.difference ?? "Not proved", "fault");
  verdict.id = "difference";
  return [lead, element("div", { class: "tiles" }, tiles, verdict)];
}

function questionBox({ option, doubt, choices }, answer) {
  const choice = ({ value, meaning, rows }) =>
    element("button", { class: "choice", onclick: () => answer(value) }, element("strong", {}, capitalised(meaning)), rowsTable(rows));
  const other = ["currency", "year"].includes(option) && setting(option, "", answer);
  return [element("h2", {}, capitalised(doubt)), element("p", { class: "quiet" }, "Choose the one whose rows are right. Money out is negative."), ...choices.map(choice), other].filter(Boolean);
}

function setting(option, value, answer) {
  const [label, choices] = SETTINGS[option];
  const onchange = ({ target }) => answer(target.value.trim());
  const options = Object.entries(choices ?? {}).map(([key, text]) => element("option", { value: key, selected: key === value }, text));
  return element("label", { class: "setting" }, label, choices ? element("select", { onchange }, options) : element("input", { value, onchange }));
}

function rowsTable(rows) {
  const line = ({ date, description, amount, currency }) =>
    element("tr", {}, [date, description, [amount, currency].filter(Boolean).join(" ")].map((text) => element("td", {}, text)));
  return element("table", {}, element("tbody", {}, rows.map(line)));
}
