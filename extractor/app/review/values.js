// Computes with exact decimals, and turns what the user types into the corrections file's notation.

import { counted } from "./dom.js";

const MAX_DIGITS = 18;
export const isNumeric = (type) => type !== "text" && type !== "date";

/** Each of Python's rounding modes says whether to round away from zero. `half` is the rest's sign against a half. */
const ROUNDS_AWAY = {
  ROUND_HALF_UP: (half) => half >= 0n,
  ROUND_HALF_EVEN: (half, whole) => half > 0n || (half === 0n && whole % 2n === 1n),
  ROUND_DOWN: () => false,
  ROUND_UP: () => true,
};

export class Decimal {
  static ZERO = new Decimal(0n, 0);

  constructor(units, scale) {
    this.units = units;
    this.scale = scale;
  }

  /** Returns the number for plain text like -1204.10, or null for a blank. */
  static of(text) {
    if (!text) return null;
    const [whole, fraction = ""] = text.split(".");
    return new Decimal(BigInt(whole + fraction), fraction.length);
  }

  static sum(numbers) {
    return numbers.reduce((total, number) => (number ? total.plus(number) : total), Decimal.ZERO);
  }

  static product(numbers) {
    return numbers.reduce((a, b) => new Decimal(a.units * b.units, a.scale + b.scale));
  }

  /** Returns the quotient, rounded to this many decimals. */
  dividedBy(divisor, scale, rounding) {
    const above = this.magnitude.units * 10n ** BigInt(divisor.scale + scale);
    const below = divisor.magnitude.units * 10n ** BigInt(this.scale);
    const [whole, rest] = [above / below, above % below];
    const away = rest > 0n && ROUNDS_AWAY[rounding](2n * rest - below, whole);
    return new Decimal(whole + BigInt(away), scale).times(this.sign * divisor.sign);
  }

  padded(scale) {
    return scale > this.scale ? new Decimal(this.units * 10n ** BigInt(scale - this.scale), scale) : this;
  }

  plus(other) {
    const scale = Math.max(this.scale, other.scale);
    return new Decimal(this.padded(scale).units + other.padded(scale).units, scale);
  }

  minus(other) {
    return this.plus(other.times(-1));
  }

  times(factor) {
    return new Decimal(this.units * BigInt(factor), this.scale);
  }

  get sign() {
    return Number(this.units > 0n) - Number(this.units < 0n);
  }

  get magnitude() {
    return this.times(this.sign);
  }

  equals(other) {
    return this.minus(other).sign === 0;
  }

  toString() {
    const digits = this.magnitude.units.toString().padStart(this.scale + 1, "0");
    const point = digits.length - this.scale;
    return `${this.sign < 0 ? "-" : ""}${digits.slice(0, point)}${this.scale ? "." : ""}${digits.slice(point)}`;
  }
}

const MONTHS = "January February March April May June July August September October November December".split(" ");

/** A notation shows numbers, and reads what the user types, as one document prints them. */
export class Notation {
  constructor({ decimalMark = ".", order = null, months = {}, shortYears = true, period = [] } = {}) {
    Object.assign(this, { decimalMark, order, months, shortYears, period });
    this.groupMark = decimalMark === "." ? "," : ".";
  }

  /** Returns the number with its thousands grouped and a true minus sign. */
  shown(number) {
    const [whole, fraction] = number.toString().replace("-", "−").split(".");
    return [whole.replace(/\B(?=(\d{3})+$)/g, this.groupMark), fraction].filter(Boolean).join(this.decimalMark);
  }

  /** Returns {value}, in the corrections file's notation, or {problem}. */
  read(typed, { type, decimals }) {
    const text = typed.trim();
    if (!text || type === "text") return { value: text };
    return type === "date" ? this.#date(text) : this.#number(text, decimals);
  }

  /** The document's own marks come first. The other ones are taken where they can mean only one thing. */
  #number(text, decimals) {
    const bare = text.replace("−", "-").replace(/[\s'’\p{Sc}]/gu, "");
    const signed = bare.replace(/^\((.*)\)$/, "-$1").replace(/^(.+)([+-])$/, "$2$1");
    const readAs = (point, group) => {
      const whole = `\\d*|[1-9]\\d{0,2}(?:\\${group}\\d{2,3})*\\${group}\\d{3}`;
      const found = signed.match(new RegExp(`^([+-]?)(${whole})(?:\\${point}(\\d*))?$`));
      return found && `${found[1]}${found[2].replaceAll(group, "") || 0}.${found[3] ?? ""}`;
    };
    const plain = readAs(this.decimalMark, this.groupMark) ?? readAs(this.groupMark, this.decimalMark);
    const digits = signed.replace(/\D/g, "").length;
    if (!plain || !digits || digits > MAX_DIGITS) {
      return { problem: `Write a number, like ${this.shown(Decimal.of("1204.10"))}.` };
    }
    const number = Decimal.of(plain);
    if (number.scale > decimals) return { problem: `Write ${counted(decimals, "decimal")} at most.` };
    return { value: number.padded(decimals ?? 0).toString() };
  }

  #date(text) {
    const parts = this.#dateParts(text);
    const example = { DM: "31/03/2025", MD: "03/31/2025" }[this.order] ?? "31 March 2025";
    if (!parts?.year) return { problem: `Write a date with its year, like ${example} or 2025-03-31.` };
    const { year, month, day } = parts;
    if (year < 1900 || year > 2199) return { problem: `Write the year as in 2025. ${year} cannot be right.` };
    if (month < 1 || month > 12) return { problem: `There is no month ${month}. Write a date like ${example}.` };
    const days = new Date(Date.UTC(year, month, 0)).getUTCDate();
    if (day < 1 || day > days) return { problem: `${MONTHS[month - 1]} ${year} has ${days} days, and no day ${day}.` };
    return { value: isoDate(year, month, day) };
  }

  #dateParts(text) {
    const numbers = text.match(/\d+/g) ?? [];
    const words =
      text
        .normalize("NFD")
        .toLowerCase()
        .replace(/\p{M}/gu, "")
        .match(/\p{L}{3,}/gu) ?? [];
    const named = words.find((word) => Object.hasOwn(this.months, word));
    if (words.length > Number(Boolean(named))) return null;
    const all = named ? [numbers[0], String(this.months[named]), ...numbers.slice(1)] : numbers;
    if (!all[0] || all.length < 2 || all.length > 3) return null;
    if (all[0].length === 4) return all[2] && { year: +all[0], month: +all[1], day: +all[2] };
    if (!named && !this.order) return null;
    const [day, month] = (named || this.order === "DM" ? all : [all[1], all[0]]).map(Number);
    if (all[2]) return { day, month, year: +all[2] + (all[2].length === 2 && this.shortYears ? 2000 : 0) };
    const [first, last] = this.period;
    const years = this.period.map((date) => Number(date.slice(0, 4)));
    const within = (year) => first <= isoDate(year, month, day) && isoDate(year, month, day) <= last;
    return { day, month, year: years.find(within) };
  }
}

function isoDate(year, month, day) {
  return [year, month, day].map((part) => String(part).padStart(2, "0")).join("-");
}
