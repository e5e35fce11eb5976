// What the server's commands answer, as far as the page reads it.

export type Colour = "white" | "black";
export type Outcome = "win" | "draw" | "loss";

export interface Settings {
  board?: string;
  man?: string[];
  promotions?: string;
  double_step?: boolean;
  metric?: string;
  rule50?: boolean;
}

export interface Ply {
  san: string;
  uci: string;
  from: string;
  to: string;
  promotion: string | null;
  side: Colour;
  number: number;
  fen: string;
  comments?: string[];
  variations?: Ply[][];
}

export interface GameRecord {
  title: string;
  fen: string;
  moves: Ply[];
}

export interface View {
  fen: string;
  turn: Colour;
  ending: string | null;
  stronger_first: string | null;
  check: string | null;
  end: "mate" | "stalemate" | null;
  moves: Ply[];
}

export interface Shipped {
  name: string;
  ending: string;
  side: Colour;
  plain: boolean;
  has_start: boolean;
  goals: (string | null)[];
  text: string;
}

export interface Shelf {
  files: number;
  ranks: number;
  metric: string;
  rule50: boolean;
  men: { letter: string; name: string }[];
  strategies: Shipped[];
}

export interface RatedMove {
  san: string;
  uci: string;
  result: Outcome;
  depth: number | null;
  optimal: boolean;
  cursed?: boolean;
}

export interface Probed {
  result: Outcome;
  depth: number | null;
  metric: string;
  cursed: boolean;
  moves: RatedMove[];
  pgn?: string;
}

export interface Reason {
  theme: string;
  role: string;
  text: string;
  squares: string[];
  line: string[];
  arrows: string[];
}

export interface ExplainedMove {
  san: string;
  uci: string;
  result: Outcome;
  depth: number | null;
  grade: "best" | "inferior" | "fails";
  reasons: Reason[];
  line: string[];
}

export interface Explained {
  result: Outcome;
  depth: number | null;
  summary: string[];
  moves: ExplainedMove[];
}

export interface Zone {
  title: string;
  /** A FEN letter, or `pen`. */
  man: string;
  squares: string[];
}

export interface Goal {
  name: string;
  why: string;
  within: number;
  line: Ply[];
  allowed: string[];
  reversed: boolean;
  conditions: string[];
  measure: string[];
  zones: Zone[];
  pen: string[];
}

export type Strategy = string | { name: string; text: string };

export interface Landmark {
  fen: string;
  traffic: number;
  depth: number;
  line: string[];
  title: string | null;
  men: string;
  leads_to: number[];
}

export interface Aside {
  text: string;
  fen: string;
  line: { uci: string }[];
}

export interface Remark {
  uci: string;
  reason: string | null;
  progress: string | null;
}

export interface Dilemma {
  fen: string;
  setting: string;
  candidates: { san: string; forces: string; verdict: string }[];
  answers: string;
}

export interface Unit {
  goal: number;
  label: string;
  name: string;
  purpose: string;
  pattern: string | null;
  share: number;
  conditions: string[];
  measure: string[];
  notes: string[];
  leads_to: string[];
  fen: string | null;
  pen: string[];
  zones: Zone[];
  start?: string;
  line?: Remark[];
  best_try?: Aside | null;
  trap?: Aside | null;
}

export interface Mistakes {
  text: string;
  commonest: { title: string; meaning: string; count: string; fen: string; example: string }[];
}

export interface Outset {
  text: string;
  conditions: string[];
  fen: string;
  zones: Zone[];
}

export interface Course {
  title: string;
  side: Colour;
  claim: string;
  instructions: string[];
  terms: { term: string; meaning: string }[];
  tie_break: string;
  examples: Dilemma[];
  game: { start: string; line: Remark[] } | null;
  foundation: string | null;
  main: Unit[];
  appendix: Unit[];
}

export interface Chapter {
  name: string;
  tests: string[];
  fen: string;
  game: string;
}

export interface Standing {
  reply: Ply | null;
  result: Outcome | null;
  expected: Outcome;
  depth: number | null;
}

export interface Mark {
  number: number;
  side: Colour;
  san: string;
  fen: string;
  result: Outcome | null;
  depth: number | null;
  result_before: Outcome | null;
  depth_lost: number | null;
  question_marks: number;
}

export interface Tally {
  moves: number;
  optimal: number;
  depth_lost: number;
  results_lost: number;
}

export interface Annotation {
  title: string;
  moves: Mark[];
  white: Tally;
  black: Tally;
  pgn: string;
}

export interface Evidence {
  population: { positions: number };
  holding: { positions: number; claimed: number };
  coverage: number | null;
  precision: number | null;
  baseline_precision: number | null;
  counterexamples: string[];
}

export interface Proof {
  won: number;
  proved: number;
  proved_by_search: number;
  counterexample: { fen: string; fault: string; uci: string[]; pgn: string } | null;
}

export interface Glossed {
  name: string;
  meaning: string;
}

export interface Failure {
  error: string;
  game?: number;
  place?: { source: string; line: number; column: number; message: string };
  missing?: { table: string; ending: string; cost: string };
}

export interface Answers {
  annotate: Annotation;
  chart: { caption: string; squares: { square: string; text: string; number: number | null; fen: string }[] };
  cost: { ending: string; tables: number; positions: number; small: boolean };
  features: { concepts: Glossed[]; builtins: { signature: string; meaning: string }[] };
  goal: { applies: boolean; goal: Goal | null };
  landmarks: { ending: string; landmarks: Landmark[] };
  lesson: { chapters: Chapter[]; method?: Course; mistakes: Mistakes | null; start: Outset | null };
  patterns: { defender: Colour; pen: string[]; concepts: (Glossed & { general: boolean })[] };
  probe: Probed;
  prove: Proof;
  replay: GameRecord;
  round: Standing;
  shelf: Shelf;
  start: { fen: string };
  test: Evidence;
  view: View;
  why: Explained;
}

/** All that one request said. */
export interface Reply<T> {
  responses: (T | Failure)[];
  notices: string[];
  text: string;
  markup: string;
}

/** What is drawn on the board besides the men. */
export interface Marks {
  arrows?: { from: string; to: string; brush: string }[];
  circles?: { square: string; brush: string }[];
  labels?: Map<string, Label>;
  zones?: Zone[];
  pen?: string[];
}

export interface Label {
  text: string;
  tone: Colour | "draw";
  /** From 0 to 1, in a depthchart. Without it the label is a small badge. */
  shade?: number;
}
