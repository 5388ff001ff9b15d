// Lets the user categorise a row, which makes a rule for all rows like it.

import { element } from "./dom.js";
import { ask, choiceField, textField, textsOf } from "./popups.js";
import { act } from "./server.js";

/**
 * @param {string} description
 * @param {import("./types").Rule | null} [rule] This is the rule that the row has now.
 * @param {() => void} [onSaved]
 */
export function categorise(description, rule, onSaved) {
  // References and dates differ from row to row, so the rule is offered for the longest run of words without them.
  const [words] = description.split(/\S*\d\S*/).sort((one, other) => other.trim().length - one.trim().length);
  const fields = [
    textField("Rows that contain", "match", rule?.match ?? (words.trim() || description)),
    textField("Category or account", "account", rule?.account, "Such as Expenses:Rent"),
    textField("Payee", "payee", rule?.payee, "As printed"),
    choiceField("checkbox", "needsNoInvoice", "yes", "These rows need no invoice", rule?.needs_invoice === false),
    element(
      "p",
      { class: "quiet" },
      "The rule is kept in rules.csv, which opens in a spreadsheet. It holds for every statement in this folder.",
    ),
  ];
  ask("Categorise rows like this one", fields, "Save the rule", (filled) =>
    act("categorise", textsOf(filled)).then(onSaved),
  );
  fields[1].querySelector("input")?.focus();
}
