// Draws the bar that stays in view on a document's screen: the verdict, and what saving would change.

import { badge, byId, counted, element } from "./dom.js";

/** @type {Record<string, string>} */
const SUMS = { money_out: "out", money_in: "in", amount: "in its rows", total: "in total" };

/**
 * @param {import("./types").View} view
 * @param {import("./types").Doc | undefined} doc
 */
export function drawVerdict({ question }, doc) {
  const mark = question ? "doubtful" : doc?.status === "reconciled" ? "holds" : "fault";
  const verdict = question ? "One question" : (doc?.verdict ?? "Not read yet");
  const fault = doc?.findings.find(({ isWarning }) => !isWarning);
  const sums = Object.entries(doc?.sums ?? {}).map(([name, sum]) => `${sum} ${SUMS[name]}`);
  const facts = doc && [counted(doc.count, "row"), ...sums, doc.currency].filter(Boolean).join(" · ");
  byId("verdict").className = mark;
  byId("verdict").replaceChildren(
    badge(mark),
    element("strong", {}, verdict),
    element("span", { title: fault?.text }, fault?.text ?? facts),
  );
}

/**
 * @param {import("./types").View} view
 * @param {import("./types").Effects | null} effects This is null while the other files are being tried.
 */
export function drawEffects({ obstacle, lost, teaches }, effects) {
  const lines = [
    obstacle,
    lost > 0 && `${counted(lost, "correction or change")} no longer fits this reading, and is dropped when you save.`,
    teaches && !obstacle && (effects ? effectsInWords(effects) : "Checking what this would change in other files…"),
  ];
  const changes = teaches && !obstacle ? (effects?.changes ?? []) : [];
  const items = changes.map(({ name, text, isLoss }) =>
    element("li", { class: isLoss && "fault" }, element("strong", {}, name), ` ${text}`),
  );
  byId("effects").replaceChildren(
    ...lines.filter(Boolean).map((text) => element("p", {}, text)),
    ...(items.length ? [element("ul", {}, items)] : []),
  );
}

/** @param {import("./types").Effects} effects */
function effectsInWords({ changes, same, untried }) {
  const changed = changes.length
    ? `It changes ${counted(changes.length, "other file")}.`
    : same
      ? "No other file changes."
      : "";
  const more = untried
    ? `${counted(untried, "further file")} will be read again, and ${untried > 1 ? "were" : "was"} not tried.`
    : "";
  return ["Saving teaches the series, which is all documents of this layout.", changed, more].filter(Boolean).join(" ");
}
