// What the server sends, beside the table's own data.

import type { Estimate, Frame, Name, Prompt } from "../../table/types.js";

/** By key, its value as `--set` takes it. */
export type Keys = Record<string, string>;

export interface Described {
  keys: Keys;
  spec: string;
  notes: string[];
  sizes: number[];
  told: string[];
}

export interface RuleSet extends Described {
  name: string;
  /** A preset has a summary, and saved rules have an id. */
  summary?: string;
  id?: string;
}

export interface RuleKey {
  name: string;
  meaning: string;
  takes: string;
  also_called: string;
  /** By value, its words. */
  said: Record<string, string>;
  control: "switch" | "choice" | "ranks" | "text";
  choices: string[];
}

export interface Field {
  key: string;
  label: string;
  kind: "cards" | "groups" | "number" | "choice";
  choices: string[];
  is_theirs: boolean;
}

export interface Game {
  name: string;
  title: string;
  presets: RuleSet[];
  saved: RuleSet[];
  opponents: { spec: string; name: string }[];
  keys: RuleKey[];
  deck: string[][];
  fields: Field[];
  more_fields: { key: string; meaning: string }[];
}

export type Outcome = "won" | "lost" | "over" | null;

export interface View {
  id: string;
  stamp: string;
  game: string;
  you: number;
  rules: string;
  told: string[];
  names: Name[];
  frames: Frame[];
  log: string[];
  prompt: Prompt | null;
  outcome: Outcome;
  can_undo: boolean;
}

export interface Listed {
  id: string;
  game: string;
  begun: string;
  rules: string;
  others: string[];
  outcome: Outcome;
  summary: { mistakes: number; level: number | null } | null;
}

export interface Progress {
  game: string;
  unit: string;
  costs: Estimate[];
  kinds: { kind: string; moves: number; share: number }[];
}

export interface Job {
  job?: string;
  state: "waiting" | "running" | "done" | "failed" | "stopped";
  progress?: number | null;
  result?: any;
  error?: string;
}

export type Block =
  | { kind: "text" | "verdict"; text: string }
  | { kind: "picture"; text: string; source: string }
  | { kind: "table"; title: string; header: string[]; rows: string[][]; labels: number };

/** What a screen is given. The signal fires when the player leaves it. */
export interface Visit {
  main: HTMLElement;
  games: Game[];
  id: string;
  signal: AbortSignal;
}
