// Computes with exact decimals, and turns what the user types into the corrections file's notation.

const MAX_DIGITS = 18;
const isNumeric = (type) => type !== "text" && type !== "date";

/** Each of Python's rounding modes says whether to round away from zero. `half` is the rest's sign against a half. */
const ROUNDS_AWAY = {
  ROUND_HALF_UP: (half) => half >= 0n,
  ROUND_HALF_EVEN: (half, whole) => half > 0n || (half === 0n && whole % 2n === 1n),
  ROUND_DOWN: () => false,
  ROUND_UP: () => true,
};

class Decimal {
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

  /** Returns the number with its thousands grouped and a true minus sign. */
  get shown() {
    return this.toString()
      .replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","))
      .replace("-", "−");
  }
}

/** Returns {value}, in the file's notation, or {problem}. */
function readTyped(typed, { type, decimals }) {
  const text = typed.trim();
  if (!text || type === "text") return { value: text };
  return type === "date" ? readDate(text) : readNumber(text, decimals);
}

function readDate(text) {
  const date = new Date(`${text}T00:00Z`);
  const real = /^[12]\d{3}-\d\d-\d\d$/.test(text) && !isNaN(date) && date.toISOString().startsWith(text);
  return real ? { value: text } : { problem: "Write year, month and day, like 2025-03-31." };
}

/** Grouping and a decimal comma are taken only where they can mean one thing: 1,204 is refused. */
function readNumber(text, decimals) {
  let plain = text.replace("−", "-").replace(/(?<=\d)[\s'’](?=\d{3}\b)/g, "");
  if (/^[+-]?\d{1,3}(,\d{2,3})*,\d{3}\.\d+$/.test(plain)) plain = plain.replaceAll(",", "");
  else if (/^[+-]?(\d+,\d\d?|\d{1,3}(\.\d{3})+,\d+)$/.test(plain)) plain = plain.replaceAll(".", "").replace(",", ".");
  if (!/^[+-]?(\d+\.?|\d*\.\d+)$/.test(plain) || plain.replace(/\D/g, "").length > MAX_DIGITS) {
    return { problem: "Write a plain number, like 1204.10." };
  }
  const number = Decimal.of(plain);
  if (number.scale > decimals) return { problem: `Write ${counted(decimals, "decimal")} at most, and no grouping.` };
  return { value: number.padded(decimals ?? 0).toString() };
}
