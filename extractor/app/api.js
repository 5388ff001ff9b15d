// Talks to the server, and shows what went wrong.

/** Returns the response, or throws an error whose message is for the user. */
async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("proofsum is no longer running. Start it again with “proofsum app”: nothing is lost.");
  });
  if (response.ok) return response;
  const text = await response.text();
  throw new Error(response.status === 400 ? capitalised(JSON.parse(text).error) : text);
}

const post = (address, body = {}) => request(address, { method: "POST", body: JSON.stringify(body) });

function showMessage(text) {
  byId("message").textContent = text ?? "";
  byId("message").hidden = !text;
}

/** Returns a listener that shows any error of the action. */
function reporting(action) {
  return async (...args) => {
    try {
      await action(...args);
    } catch (error) {
      showMessage(error.message);
    }
  };
}

function dayInWords(iso, options = { day: "numeric", month: "short", year: "numeric" }) {
  return new Date(iso).toLocaleDateString("en-GB", { ...options, timeZone: "UTC" });
}
