// Draws an account's statements on a line of months, under a plot of its balance.

const SVG = "http://www.w3.org/2000/svg";
const MOST_MONTH_NAMES = 12;
const dayOf = (iso) => Date.parse(iso) / 86_400_000;

function timeline({ start, end, statements, gaps }) {
  const [first, length] = [dayOf(start), dayOf(end) + 1 - dayOf(start)];
  const across = (day) => (100 * (day - first)) / length;
  const placed = (node, from, to) => {
    Object.assign(node.style, { left: `${across(dayOf(from))}%`, width: `${across(dayOf(to) + 1) - across(dayOf(from))}%` });
    return node;
  };
  const span = (from, to) => `${dayInWords(from)} to ${dayInWords(to)}`;
  const bars = statements.map((one) => {
    const title = `${span(one.start, one.end)}: ${one.verdict}. ${one.name}`;
    const mark = one.status === "reconciled" ? "holds" : "fault";
    const bar = element("a", { class: `bar ${mark}`, href: one.link, title, "aria-label": title }, MARKS[mark][0]);
    return placed(bar, one.start, one.end);
  });
  const holes = gaps.map((gap) => placed(element("span", { class: "bar warning", title: `Missing: ${span(...gap)}` }, "missing"), ...gap));
  const months = monthsBetween(start, end);
  const step = Math.ceil(months.length / MOST_MONTH_NAMES);
  const names = months.filter((_, index) => index % step === 0).map((month, index) => {
    const withYear = !index || step > 1 || month.slice(5, 7) === "01";
    const name = element("span", {}, dayInWords(month, { month: "short", year: withYear ? "numeric" : undefined }));
    name.style.left = `${across(dayOf(month))}%`;
    return name;
  });
  const rows = [element("div", { class: "bars" }, bars, holes), element("div", { class: "months" }, names)];
  return element("div", { class: "timeline" }, balancePlot(statements, across), rows);
}

function monthsBetween(start, end) {
  const [year, month] = start.split("-").map(Number);
  const months = [];
  for (let index = month - 1; ; index++) {
    const iso = new Date(Date.UTC(year, index, 1)).toISOString().slice(0, 10);
    if (iso > end) return months;
    if (iso >= start) months.push(iso);
  }
}

/** Each reconciled statement is a stroke from its opening to its closing balance, so a gap stays open. */
function balancePlot(statements, across) {
  const known = statements.filter(({ balances }) => balances.every((balance) => balance !== null));
  if (!known.length) return null;
  const values = known.flatMap(({ balances }) => balances.map(Number));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const down = (value) => 95 - (90 * (value - low)) / (high - low || 1);
  const shape = (tag, attributes) => {
    const node = document.createElementNS(SVG, tag);
    for (const pair of Object.entries(attributes)) node.setAttribute(...pair);
    return node;
  };
  const plot = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": "The balance" });
  for (const { start, end, balances } of known) {
    const [left, right] = [across(dayOf(start)), across(dayOf(end) + 1)];
    const line = `M${left} ${down(balances[0])}L${right} ${down(balances[1])}`;
    plot.append(shape("path", { class: "area", d: `${line}V${down(0)}H${left}Z` }), shape("path", { class: "line", d: line }));
  }
  return plot;
}
