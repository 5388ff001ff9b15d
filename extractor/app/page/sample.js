// Offers a copy of a document that may be shared, with the words that it kept for the user to look over.

import { element } from "./dom.js";
import { ask } from "./popups.js";
import { messageOf, post } from "./server.js";

/** @param {import("./types").ListedFile} file */
export function offerSample({ id, name }) {
  const advice = "The copy has other names, numbers and amounts, and no pictures. Its labels and dates are kept.";
  const found = element("div", {}, element("p", { class: "remark" }, element("progress"), "Drawing the copy…"));
  /** @type {Promise<import("./types").Sample>} */
  const made = post(`files/${id}/sample`).then((response) => response.json());
  made.then(
    ({ hasSameVerdict, words, numbers }) =>
      found.replaceChildren(
        element(
          "p",
          {},
          hasSameVerdict ? "It gets the same verdict as the original." : "It does not get the original's verdict.",
        ),
        element("p", {}, element("strong", {}, "Look over what was kept before you share it:")),
        element("p", { id: "kept", class: "held" }, [...words, ...numbers].join(", ")),
      ),
    (error) => found.replaceChildren(element("p", { class: "problem fault" }, messageOf(error))),
  );
  ask(`A sample of ${name} to share`, [element("p", { class: "quiet" }, advice), found], "Download", async () => {
    const bytes = Uint8Array.from(atob((await made).pdf), (character) => character.charCodeAt(0));
    element("a", { href: URL.createObjectURL(new Blob([bytes])), download: "sample.pdf" }).click();
  });
}
