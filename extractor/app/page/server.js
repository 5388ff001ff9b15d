// Talks to the server, and shows what went wrong.

import { byId } from "./dom.js";

/** The server cannot be reached. What the user has done is kept, and is sent when it is back. */
export class Offline extends Error {
  constructor() {
    super("proofsum is not running. Start it again and open its new address. This tab then carries on where it was.");
  }
}

// The address holds a key that is new at each start. A new tab tells it to those that stayed open.
let base = location.pathname;
const tabs = new BroadcastChannel("proofsum");
tabs.postMessage(base);
tabs.addEventListener("message", ({ data }) => {
  base = data;
  history.replaceState(null, "", base + location.hash);
});

/** @param {string} path */
export const addressOf = (path) => base + path;

/**
 * Returns the response, or throws an error whose message is for the user.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function request(path, options) {
  const response = await fetch(addressOf(path), options).catch(() => null);
  if (!response || response.status === 403) throw new Offline();
  if (isOffline) showMessage("");
  if (response.ok) return response;
  throw new Error(response.status === 400 ? (await response.json()).error : "Something went wrong. Reload the page.");
}

/**
 * @param {string} path
 * @param {object} body
 */
export const post = (path, body = {}) => request(path, { method: "POST", body: JSON.stringify(body) });

let isOffline = false;

/** @param {string} text */
export function showMessage(text) {
  isOffline = false;
  byId("message").children[0].textContent = text;
  byId("message").hidden = !text;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export function report(error) {
  showMessage(messageOf(error));
  isOffline = error instanceof Offline;
}

/** The first page listens to this for "change", after which it asks for the folder again. */
export const folder = new EventTarget();

/**
 * Asks the server to do something to the folder.
 * @param {string} action
 * @param {Record<string, string>} [said]
 */
export async function act(action, said = {}) {
  await post(`folder/${action}`, said);
  folder.dispatchEvent(new Event("change"));
}
