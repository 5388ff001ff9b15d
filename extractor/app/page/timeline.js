// Draws an account's statements on a line of months, under a plot of its balance.

import { dayNumber, monthInWords, monthsBetween, spanInWords } from "./days.js";
import { MARKS, element } from "./dom.js";

/** @typedef {{start: string, end: string}} Span */

const SVG = "http://www.w3.org/2000/svg";
const NAME_PIXELS = 76; // A month's name with its year takes this much room.

/**
 * @param {import("./types").Account} account
 * @param {Span} scale
 * @param {number} width This is the room for it, in pixels.
 */
export function timeline({ statements, gaps }, scale, width) {
  const months = monthsBetween(scale.start, scale.end);
  const first = dayNumber(months[0]);
  const length = dayNumber(scale.end) + 1 - first;
  const across = (/** @type {number} */ day) => Math.min(Math.max((100 * (day - first)) / length, 0), 100);
  /**
   * @param {HTMLElement} node
   * @param {Span} span
   */
  const placed = (node, { start, end }) => {
    const left = across(dayNumber(start));
    Object.assign(node.style, { left: `${left}%`, width: `${across(dayNumber(end) + 1) - left}%` });
    return node;
  };
  const bars = statements.map((one) => {
    const title = `${spanInWords(one)}: ${one.verdict}. ${one.name}`;
    const mark = one.mark === "fault" ? "fault" : "holds";
    return placed(
      element("a", { class: `bar ${mark}`, href: one.link, title, "aria-label": title }, MARKS[mark][0]),
      one,
    );
  });
  const holes = gaps.map((gap) =>
    placed(element("span", { class: "bar warning" }, gap.locked.length ? "locked" : "missing"), gap),
  );
  const step = Math.ceil((NAME_PIXELS * length) / 30 / Math.max(width - 80, NAME_PIXELS));
  const shown = months.filter(
    (month, index) => index % step === 0 && (!index || (100 - across(dayNumber(month))) * width > 4500),
  );
  const names = shown.map((month, index) => {
    const year = month.slice(0, 4);
    const name = element(
      "span",
      {},
      shown[index - 1]?.startsWith(year) ? monthInWords(month) : `${monthInWords(month)} ${year}`,
    );
    name.style.left = `${across(dayNumber(month))}%`;
    return name;
  });
  const rows = [element("div", { class: "bars" }, bars, holes), element("div", { class: "months" }, names)];
  return element("div", { class: "timeline" }, balancePlot(statements, across), rows);
}

/**
 * Each reconciled statement is a stroke from its opening to its closing balance, so a gap stays open.
 * @param {import("./types").Statement[]} statements
 * @param {(day: number) => number} across
 */
function balancePlot(statements, across) {
  const known = statements.filter(({ balances }) => balances.every((balance) => balance !== null));
  if (!known.length) return null;
  const values = known.flatMap(({ balances }) => balances.map(Number));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const down = (/** @type {unknown} */ value) => 95 - (90 * (Number(value) - low)) / (high - low || 1);
  const plot = shape("svg", {
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The balance",
  });
  for (const { start, end, balances } of known) {
    const [left, right] = [across(dayNumber(start)), across(dayNumber(end) + 1)];
    const line = `M${left} ${down(balances[0])}L${right} ${down(balances[1])}`;
    plot.append(
      shape("path", { class: "area", d: `${line}V${down(0)}H${left}Z` }),
      shape("path", { class: "line", d: line }),
    );
  }
  return plot;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const node = document.createElementNS(SVG, tag);
  for (const pair of Object.entries(attributes)) node.setAttribute(...pair);
  return node;
}
