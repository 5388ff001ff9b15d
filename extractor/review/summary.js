// What the page says about a document as a whole: its verdict, its sum, its findings and its corrections.

const MAX_FINDINGS = 200; // more than these share a cause, and would slow the typing

/** Only the command says "reconciled". Once the user has changed something, the page says what it can see. */
function verdictOf(ledger) {
  if (!ledger.changed()) {
    return { mark: { reconciled: "holds", unchecked: "warning" }[ledger.status] ?? "fault", text: ledger.verdict };
  }
  if (ledger.failing) return { mark: "fault", text: `${counted(ledger.failing, "finding")} left` };
  return { mark: "corrected", text: `${counted(ledger.entries().length, "correction")}, to be proved` };
}

function drawHeader(ledger) {
  const { mark, text } = verdictOf(ledger);
  byId("name").textContent = byId("name").title = ledger.file.name;
  byId("verdict").className = mark;
  byId("verdict").replaceChildren(badge(mark), capitalised(text));
  byId("facts").textContent = [ledger.title, ledger.currency, ledger.template].filter(Boolean).join(" · ");
  document.title = `${ledger.file.name} · proofsum review`;
}

function documentItem(ledger, current, onclick) {
  const { mark, text } = verdictOf(ledger);
  const detail = [capitalised(text), ledger.file.documents.length > 1 && ledger.title].filter(Boolean).join(" · ");
  const aside = ledger.unsaved ? "unsaved" : "";
  const item = listItem({ mark, title: ledger.file.name, aside, detail, current, onclick });
  item.querySelector(".title").title = ledger.file.path;
  return item;
}

/** The first sum, term by term. `go` gets the key of a figure that is clicked. */
function drawSum(ledger, go) {
  const sum = ledger.results[0];
  byId("sum").hidden = !sum;
  if (!sum) return;
  const scale = sum.computed?.scale ?? 0;
  const tile = (label, number, { slots } = {}, id) =>
    element(
      slots?.length ? "button" : "div",
      { class: "tile", id, onclick: () => slots?.length && go(slots[0]) },
      element("span", { class: "label" }, capitalised(label)),
      element("span", { class: "figure" }, number?.padded(scale).shown ?? "—"),
    );
  const operator = (sign) => element("span", { class: "operator" }, sign);
  const terms = shownTerms(sum).flatMap(({ label, value, minus, ...term }, index) => [
    (index > 0 || minus) && operator(minus ? "−" : "+"),
    tile(label, value, term),
  ]);
  const difference = tile("difference", sum.difference, {}, "difference");
  difference.classList.add(sum.fails ? "fault" : sum.difference ? "holds" : "open");
  if (sum.difference) difference.lastChild.before(badge(sum.fails ? "fault" : "holds"));
  const printed = tile(`printed ${sum.equals.label}`, sum.printed, sum.equals);
  const relation = operator(sum.fails ? "≠" : sum.difference ? "=" : "");
  const result = shownTerms(sum).length === 1 ? [] : [operator("="), tile("computed", sum.computed)];
  const parts = [...terms, ...result, relation, printed, difference];
  refill(byId("sum"), parts.filter(Boolean));
}

/** Money out is spelled as a sum taken away. Terms that are not printed are left out. */
function shownTerms(sum) {
  return sum.terms
    .filter((term) => term.value || term.needed)
    .map((term) =>
      term.column === "out" && sum.terms.length > 1
        ? { ...term, value: term.value.times(-1), minus: true }
        : { ...term, minus: term.sign < 0 },
    );
}

function sumItems(ledger, go) {
  const made = ledger.results.filter((sum) => sum.difference);
  return made.map((sum) => {
    const terms = shownTerms(sum).map(
      ({ label, value, minus }, index) => `${minus ? "− " : index ? "+ " : ""}${label} ${value.shown}`,
    );
    return listItem({
      mark: sum.fails ? "fault" : "holds",
      title: capitalised(spoken(sum.name)),
      aside: sum.difference.sign ? `off by ${sum.difference.magnitude.shown}` : sum.printed.shown,
      detail: `${terms.join(" ")}${terms.length > 1 ? ` = ${sum.computed.shown}` : ""}; printed ${sum.printed.shown}`,
      onclick: () => go(sum.equals.slots[0]),
    });
  });
}

function findingItems(ledger, current, choose) {
  const items = ledger.findings.slice(0, MAX_FINDINGS).map((finding) => {
    const { line, slot } = ledger.find(finding.target) ?? {};
    const page = (finding.place ?? slot?.place)?.[0];
    return listItem({
      mark: finding.mark,
      title: capitalised(spoken(finding.name)),
      aside: line?.number ? `row ${line.number}` : page && `page ${page}`,
      detail: finding.mark === "open" ? "Corrected. The command will check it again." : capitalised(finding.detail),
      current: sameFinding(finding, current),
      onclick: () => choose(finding),
    });
  });
  const more = ledger.findings.length - items.length;
  if (more) items.push(element("p", { class: "empty" }, `And ${counted(more, "more finding")}.`));
  return items.length ? items : [element("p", { class: "empty" }, "Nothing needs attention.")];
}

function sameFinding(one, other) {
  return one.name === other?.name && one.target === other.target && String(one.place) === String(other.place);
}

function correctionItems(ledger, go) {
  const items = ledger.entries().map(([key, { list, entry }]) => {
    const { line, slot, column } = ledger.find(key);
    const change = slot
      ? `${entry.was || "blank"} → ${entry.now || "blank"}`
      : Object.values(entry.values ?? [entry.was]).join(" · ");
    const mark = slot ? "corrected" : list === "added_rows" ? "added" : "struck";
    const detail = [change, entry.note].filter(Boolean).join(" — ");
    return listItem({ mark, title: placeName(line, column), aside: mark, detail, onclick: () => go(key) });
  });
  return items.length ? items : [element("p", { class: "empty" }, "No corrections. Choose a cell and type.")];
}

function placeName(line, column) {
  return capitalised(column && line.kind !== "field" ? `${nameOf(line)}, ${spoken(column)}` : nameOf(line));
}
