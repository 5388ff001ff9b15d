// Dates as the server sends them, which is in ISO form.

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** @param {string} iso */
export const monthInWords = (iso) => MONTHS[Number(iso.slice(5, 7)) - 1];

/** @param {string} iso */
export const dayInWords = (iso) => `${Number(iso.slice(8))} ${monthInWords(iso)} ${iso.slice(0, 4)}`;

/** @param {{start: string, end: string}} span */
export const spanInWords = ({ start, end }) => `${dayInWords(start)} to ${dayInWords(end)}`;

/** @param {string} iso */
export const dayNumber = (iso) => Date.parse(iso) / 86_400_000;

/**
 * Returns the first day of each month from the one that holds `start` to the one that holds `end`.
 * @param {string} start
 * @param {string} end
 */
export function monthsBetween(start, end) {
  const [year, month] = start.split("-").map(Number);
  const months = [];
  for (let index = month - 1; ; index++) {
    const iso = new Date(Date.UTC(year, index, 1)).toISOString().slice(0, 10);
    if (iso > end || iso.startsWith("+")) return months;
    months.push(iso);
  }
}
