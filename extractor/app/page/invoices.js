// Lists each supplier's invoices with their payments, and lets the user say which rows pay one.

import { askCurrency } from "./accounts.js";
import { dayInWords } from "./days.js";
import { badge, counted, element, spoken } from "./dom.js";
import { ask, choiceField, textsOf } from "./popups.js";
import { categorise } from "./rules.js";
import { act } from "./server.js";

/** @typedef {import("./types").Invoice} Invoice */
/** @typedef {import("./types").Match} Match */
/** @typedef {import("./types").Payment} Payment */
/** @typedef {import("./types").Payments} Payments */

const MOST_CHOICES = 30;
const STATUSES = {
  paid: ["holds", "Paid"],
  part_paid: ["warning", "Part paid"],
  unpaid: ["open", "Unpaid"],
  ambiguous: ["warning", "Which payment?"],
  no_invoice: ["open", ""],
};

/**
 * @param {import("./types").Supplier} supplier
 * @param {Payments | null} payments
 */
export function supplierCard({ key, name, documents }, payments) {
  const unnamed = documents.find(({ total, currency, link }) => total && !currency && link)?.link;
  const giveCurrency = unnamed && element("button", { onclick: () => askCurrency(unnamed) }, "Give its currency");
  const lines = element(
    "div",
    { class: "invoices", "data-id": key },
    documents.map((one) => invoiceLine(one, payments)),
  );
  return element(
    "article",
    { class: "card supplier" },
    element("div", { class: "heading" }, element("h3", {}, name), giveCurrency),
    lines,
  );
}

/**
 * @param {Invoice} invoice
 * @param {Payments | null} payments
 */
function invoiceLine(invoice, payments) {
  const { number, date, type, total, currency, omitted } = invoice;
  const isOwn = (/** @type {Match} */ one) =>
    one.number === (number ?? "") && one.date === date && (!invoice.supplier || one.supplier === invoice.supplier);
  const match = invoice.mark !== "fault" && payments?.invoices.find(isOwn);
  const name = `${number ?? invoice.name}${type && type !== "invoice" ? ` (${spoken(type)})` : ""}`;
  return element(
    "div",
    { class: "invoice" },
    badge(invoice.mark),
    element("a", { href: invoice.link, title: invoice.name }, name),
    element("span", {}, date && dayInWords(date)),
    element("span", { class: "figure" }, total && `${total} ${currency ?? ""}`),
    match && payments
      ? statusButton(invoice, match, payments)
      : element("span", { class: "quiet", title: omitted }, omitted && "No purchase"),
  );
}

/**
 * @param {Invoice} invoice
 * @param {Match} match
 * @param {Payments} payments
 */
function statusButton(invoice, match, payments) {
  const last = match.rows.at(-1);
  const isOdd = match.isDecided && last && last.date < (invoice.date ?? "");
  const [tone, text] = isOdd ? ["warning", "Paid before its date:"] : STATUSES[match.status];
  const detail = { paid: last && ` ${dayInWords(last.date)}`, part_paid: `: ${match.paid}` }[
    /** @type {string} */ (match.status)
  ];
  const onclick = () => settle(invoice, match, payments);
  return element(
    "button",
    { class: `status ${tone}`, title: match.reason, disabled: !match.number, onclick },
    text,
    detail,
  );
}

/**
 * Offers the rows that may pay an invoice, and then the free ones that are nearest to its total.
 * @param {Invoice} invoice
 * @param {Match} match
 * @param {Payments} payments
 */
function settle(invoice, match, { withoutInvoice }) {
  const size = (/** @type {string | null} */ amount) => Number(amount?.replaceAll(",", ""));
  const distance = (/** @type {Payment} */ row) => Math.abs(size(row.amount) - size(invoice.total));
  const isEarly = (/** @type {Payment} */ row) => row.date < (invoice.date ?? "");
  const free = withoutInvoice
    .flatMap(({ rows }) => rows)
    .sort((one, other) => Number(isEarly(one)) - Number(isEarly(other)) || distance(one) - distance(other));
  const isPaid = (/** @type {Payment} */ row) => match.status !== "ambiguous" && match.rows.includes(row);
  const choices = [...match.rows, ...free.slice(0, MOST_CHOICES)].map((row) => {
    const doubts = [isEarly(row) && "before the invoice's date", distance(row) > 0 && "another amount"].filter(Boolean);
    const text = `${paymentInWords(row)}${doubts.length ? ` (${doubts.join(", ")})` : ""}`;
    return choiceField("checkbox", "rows", row.id, text, isPaid(row));
  });
  const named = { number: match.number, supplier: match.supplier };
  const advice = `${match.reason ? `${match.reason} ` : ""}Tick the rows that pay its ${invoice.total}. With none ticked, it is unpaid.`;
  ask(
    `What pays ${match.number}?`,
    [element("p", { class: "quiet" }, advice), element("div", { class: "choices" }, choices)],
    "Save",
    (filled) => act("settle", { ...named, ...textsOf(filled) }),
    match.isDecided ? [["Let proofsum decide", () => act("unsettle", named)]] : [],
  );
}

/** @param {Payment} row */
const paymentInWords = ({ date, text, amount, currency }) =>
  `${dayInWords(date)} · ${amount} ${currency ?? ""} · ${text}`;

/** @param {Match[]} matches */
export function unmatchedList(matches) {
  const details = element("details", { class: "card", "data-id": "unmatched" });
  const list = element("ul", { class: "lines", "data-id": "list of payments" });
  /** @param {Payment} row */
  const line = (row) =>
    element(
      "li",
      {},
      element("span", {}, paymentInWords(row)),
      element(
        "button",
        { onclick: () => categorise(row.text, row.rule) },
        row.rule?.account || row.rule?.payee || "Categorise",
      ),
    );
  // There may be tens of thousands, so they are drawn only when they are asked for.
  details.addEventListener("toggle", () =>
    list.replaceChildren(
      ...(details.open
        ? matches
            .flatMap(({ rows }) => rows)
            .slice(-500)
            .map(line)
        : []),
    ),
  );
  details.append(element("summary", {}, `${counted(matches.length, "payment")} with no invoice`), list);
  return details;
}
