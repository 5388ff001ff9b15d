// Keeps the changes that the user has made on a document's screen, and asks the server what they give.

import { Offline, post } from "./server.js";

/** @typedef {import("./types").Change} Change */

/** Requests go one after another, so that each answer belongs to the changes as they then are. */
export class Unsaved {
  /** @type {Change[]} */
  changes = [];
  /** @type {import("./types").View | null} */
  view = null;
  /** The server has not seen the latest changes. */
  isBehind = false;
  waiting = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {string} address */
  constructor(address) {
    this.address = address;
  }

  /**
   * A change that is refused is dropped. One that could not be sent is kept.
   * @param {Change} change
   */
  add(change) {
    return this.#inTurn(async () => {
      this.changes.push(change);
      await this.#ask("screen", { isLastNew: true }).catch((error) => {
        if (!(error instanceof Offline)) this.changes.pop();
        throw error;
      });
    });
  }

  undo() {
    return this.#inTurn(() => (this.changes.pop(), this.#ask("screen")));
  }

  refresh() {
    return this.#inTurn(() => this.#ask("screen"));
  }

  /** @param {() => Promise<boolean>} mayGoOn This is asked once all earlier changes have been answered. */
  save(mayGoOn) {
    return this.#inTurn(async () => {
      if (this.isBehind) await this.#ask("screen");
      if (!(await mayGoOn())) return;
      await this.#ask("save", { revision: this.view?.revision });
      this.changes = [];
    });
  }

  /** @returns {Promise<import("./types").Effects | null>} */
  async effects() {
    return (await post(`${this.address}/effects`, { changes: this.changes })).json();
  }

  /**
   * @param {"screen" | "save"} what
   * @param {object} [more]
   */
  async #ask(what, more) {
    try {
      this.view = await (await post(`${this.address}/${what}`, { changes: this.changes, ...more })).json();
      this.isBehind = false;
    } catch (error) {
      this.isBehind ||= error instanceof Offline;
      throw error;
    }
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    this.waiting++;
    const done = this.#queue.then(work).finally(() => this.waiting--);
    this.#queue = done.catch(() => {});
    return done;
  }
}
