// Draws each account's card, and lets the user name, join and part accounts.

import { dayInWords, spanInWords } from "./days.js";
import { badge, byId, counted, element } from "./dom.js";
import { ask, choiceField, menuButton, textField, textsOf } from "./popups.js";
import { act } from "./server.js";
import { timeline } from "./timeline.js";

/** @typedef {import("./types").Account} Account */

/**
 * All accounts are drawn on one scale of months.
 * @param {Account[]} accounts
 * @param {import("./types").Overview} overview
 */
export function accountCards(accounts, overview) {
  const days = overview.accounts
    .flatMap(({ statements }) => statements.flatMap(({ start, end }) => [start, end]))
    .sort();
  const [start, end] = overview.period ?? [days[0], days[days.length - 1]];
  const width = byId("accounts").parentElement?.clientWidth ?? 0;
  return accounts.map((account) => accountCard(account, overview.accounts, timeline(account, { start, end }, width)));
}

/** @param {Account} account */
export const titleOf = ({ name, number, currency }) => [name, number, currency].filter(Boolean).join(" · ");

/** @param {import("./types").Gap} gap */
export function gapInWords(gap) {
  if (!gap.locked.length) return `Missing: ${spanInWords(gap)}`;
  return `Locked: ${spanInWords(gap)} may be in ${gap.locked.slice(0, 3).join(" or ")}`;
}

/**
 * @param {Account} account
 * @param {Account[]} accounts
 * @param {HTMLElement} months
 */
function accountCard(account, accounts, months) {
  const { name, number, currency, closing, statements, gaps } = account;
  const facts = [number, counted(statements.length, "statement")].filter(Boolean).join(" · ");
  const others = accounts.filter(
    (other) => other !== account && other.currency === currency && !runTogether(account, other),
  );
  const menu = menuButton(`More for ${name}`, () => [
    ["Name it", () => rename(account)],
    others.length > 0 && ["Join it with another account", () => join(account, others)],
    account.numbers.length > 1 && ["Part it into separate accounts", () => part(account)],
  ]);
  const balance =
    closing &&
    element(
      "div",
      { class: "balance" },
      element("strong", {}, `${closing.amount} ${currency}`),
      element("span", { class: "quiet" }, `on ${dayInWords(closing.day)}`),
    );
  const giveCurrency =
    !currency && element("button", { onclick: () => askCurrency(account.link) }, "Give its currency");
  return element(
    "article",
    { class: "card account" },
    element(
      "div",
      { class: "heading" },
      element("div", {}, element("h3", {}, name), element("span", { class: "quiet" }, facts)),
      giveCurrency,
      balance,
      menu,
    ),
    months,
    gaps.map((gap) => element("p", { class: "gaps warning" }, badge("warning"), gapInWords(gap))),
  );
}

/**
 * Two statements with different rows for the same days cannot be of one account.
 * @param {Account} one
 * @param {Account} other
 */
const runTogether = (one, other) =>
  one.statements.some(({ start, end }) => other.statements.some((each) => each.start < end && start < each.end));

/**
 * A currency is true of a whole series, so it is saved on a document's screen, which says what else it changes.
 * @param {string} link
 */
export function askCurrency(link) {
  ask("No currency is printed", [textField("Its code", "code", "", "Such as EUR or USD")], "Continue", (filled) => {
    location.hash = `${link}/${encodeURIComponent(String(filled.get("code")).trim())}`;
  });
}

/** @param {Account} account */
function rename({ name, title, numbers }) {
  const submit = (/** @type {FormData} */ filled) =>
    act("name-account", { ...textsOf(filled), numbers: numbers.join("\n") });
  ask("Name this account", [textField("Name", "name", title, name)], "Save", submit);
}

/**
 * @param {Account} account
 * @param {Account[]} others
 */
function join(account, others) {
  const choices = others.map((other, index) =>
    choiceField("radio", "other", other.numbers.join("\n"), titleOf(other), !index),
  );
  const submit = (/** @type {FormData} */ filled) =>
    act("join-accounts", { numbers: [filled.get("other"), ...account.numbers].join("\n") });
  ask(`${titleOf(account)} is the same account as`, [element("div", { class: "choices" }, choices)], "Join", submit);
}

/** @param {Account} account */
function part({ numbers }) {
  const choices = numbers.map((number, index) => choiceField("checkbox", "numbers", number, number, index > 0));
  ask("Which are accounts of their own?", [element("div", { class: "choices" }, choices)], "Part", (filled) =>
    act("part-account", textsOf(filled)),
  );
}
