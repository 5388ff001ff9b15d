// What the server sends. overview.py, payments.py and editing/ make it.

export type Box = [left: number, top: number, right: number, bottom: number];
export type Place = [page: number, box: Box];
export type Mark = "fault" | "warning" | "holds";

export interface ListedFile {
  id: string;
  name: string;
  link: string | null;
  isPhoto: boolean;
  isPacked: boolean;
}
export interface Attention extends ListedFile {
  state: "locked" | "question" | "untaught" | "unreadable" | "failed";
  reason: string;
}
export interface Listed {
  name: string;
  link: string | null;
  mark: Mark;
  verdict: string;
}
export interface Statement extends Listed {
  start: string;
  end: string;
  balances: (string | null)[];
}
export interface Gap {
  start: string;
  end: string;
  locked: string[];
}
export interface Account {
  key: string;
  name: string;
  title: string;
  number: string;
  numbers: string[];
  currency: string;
  link: string;
  closing: { amount: string; day: string } | null;
  gaps: Gap[];
  statements: Statement[];
}
export interface Invoice extends Listed {
  number: string | null;
  date: string | null;
  type: string | null;
  supplier: string | null;
  total: string | null;
  currency: string | null;
  omitted: string | null;
}
export interface Supplier {
  key: string;
  name: string;
  documents: Invoice[];
}
export interface Overview {
  version: number;
  folder: string;
  busy: number;
  problem: string;
  period: [string, string] | null;
  years: number[];
  files: ListedFile[];
  leftOut: string[];
  passedOver: string[];
  attention: Attention[];
  notices: string[];
  accounts: Account[];
  suppliers: Supplier[];
}

export interface Payment {
  id: string;
  date: string;
  text: string;
  amount: string;
  currency: string | null;
  rule: Rule | null;
}
export interface Match {
  status: "paid" | "part_paid" | "unpaid" | "ambiguous" | "no_invoice";
  supplier: string;
  number: string;
  date: string | null;
  paid: string;
  rows: Payment[];
  reason: string;
  isDecided: boolean;
}
export interface Payments {
  invoices: Match[];
  withoutInvoice: Match[];
  notices: string[];
}
export interface Plan {
  files: string[];
  heldBack: { name: string; reason: string }[];
  gaps: (Gap & { name: string })[];
  hasRules: boolean;
  digest: string;
}

export interface Sample {
  pdf: string;
  hasSameVerdict: boolean;
  words: string[];
  numbers: string[];
}

export interface Change {
  action: "point" | "unpoint" | "answer" | "type" | "add" | "strike" | "revert" | "note";
  key: string;
  text?: string;
  values?: Record<string, string>;
  place?: [page: number, x: number, y: number];
}
export interface Cell {
  key: string;
  value: string | null;
  text: string;
  typed: string;
  printed: string;
  place: Place | null;
  mark: "corrected" | "unreadable" | "doubtful" | "repaired" | null;
}
export interface Field extends Cell {
  isOfSeries: boolean;
  name: string;
  label: string;
}
export interface Column {
  name: string;
  label: string;
  type: string;
  isMoney: boolean;
}
export interface Rule {
  match: string;
  payee: string;
  account: string;
  needs_invoice: boolean;
}
export interface Line {
  key: string;
  kind: "row" | "added" | "struck" | "unread" | "figure";
  place: Place | null;
  label: string;
  cells: Record<string, Cell>;
  draft?: Record<string, string>;
  rule?: Rule | null;
}
export interface Finding {
  text: string;
  isWarning: boolean;
  place: Place | null;
  key: string | null;
}
export interface Correction {
  key: string;
  label: string;
  text: string;
  note: string;
}
export interface Doc {
  key: string;
  title: string;
  kind: string;
  status: string;
  verdict: string;
  currency: string | null;
  count: number;
  sums: Record<string, string>;
  findings: Finding[];
  fields: Field[];
  columns: Column[];
  lines: Line[];
  corrections: Correction[];
}
export interface Page {
  number: number;
  width: number;
  height: number;
  hasPicture: boolean;
}
export interface Word {
  text: string;
  box: Box;
  kinds: string[];
}
export interface Role {
  role: string;
  label: string;
  takes: string;
  isColumn: boolean;
}
export interface Pin {
  key: string;
  label: string;
  text: string;
  places: Place[];
}
export interface Question {
  topic: string;
  doubt: string;
  isOpen: boolean;
  choices: { value: string; meaning: string; rows: string[][] }[];
}
export interface View {
  name: string;
  part: number;
  parts: string[];
  pages: Page[];
  documents: Doc[];
  pins: Pin[];
  roles: Role[];
  settings: Record<string, string>;
  question: Question | null;
  teaches: boolean;
  isChanged: boolean;
  obstacle: string;
  lost: number;
  revision: string;
}
export interface Effects {
  changes: { name: string; text: string; isLoss: boolean }[];
  same: number;
  untried: number;
}

/** The panels of a document's screen act through this. */
export interface Actions {
  /** `from` is the id of the text box in which the change was typed. */
  change(change: Change, from?: string): void;
  /** This one is rejected if the change is refused. */
  attempt(change: Change): Promise<void>;
  show(place: Place | null): void;
  refresh(): void;
}
