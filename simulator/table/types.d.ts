// The data that Python sends. `core/contract/scenes.py` says what a scene's fields mean.

export interface SeatScene {
  hand: string[];
  face_up: string[];
  face_down: number;
  facts: string[];
  is_out: boolean;
}

export interface Spot {
  x: number;
  y: number;
  angle: number;
}

export interface Sheet {
  title: string;
  columns: [string, string[]][];
}

export interface Scene {
  viewer: number;
  turn: number;
  picks_face_up: boolean;
  seats: SeatScene[];
  stock: number;
  stock_top: string | null;
  pile: { cards: string[]; size: number; note: string; spots?: Spot[] };
  melds: { cards: string[]; owner: number }[];
  captions: Record<string, string>;
  notes: string[];
  sheet?: Sheet;
}

export interface Name {
  name: string;
  label: string;
}

/** The table once something has happened, and that in words. */
export interface Frame {
  scene: Scene;
  lines: string[];
  /** The lines, less those that the score sheet shows. */
  news?: string[];
  actor: number | null;
  is_new_deal?: boolean;
  /** By seat, where every hand may be shown. */
  hands?: string[][];
}

export interface Move {
  label: string;
  picks: string[];
  target: string;
  is_quick: boolean;
  actions: string[];
}

export interface Prompt {
  question: string;
  moves: Move[];
  /** Otherwise there are too many to list, and those of some picks must be asked for. */
  is_whole: boolean;
}

/** A value, and the ends of its 95% interval. */
export type Estimate = [number, number, number];

export interface Answer {
  is_right: boolean;
  text: string;
}

export interface Graded {
  number: number;
  frame: number;
  label: string;
  best: string;
  grade: string;
  is_mistake: boolean;
  cost: string;
  kind: string;
  reason: string;
  chance: Estimate;
  alternatives: { label: string; cost: string; is_best: boolean; is_played: boolean }[];
  retry?: Prompt & { answers: Record<string, Answer> };
}

export interface Grades {
  graded: Graded[];
  review: { level: string; unit: string; mean_cost: string };
}

/** A whole game, to step through. */
export interface Showing extends Partial<Grades> {
  names: Name[];
  frames: Frame[];
  /** The frame to begin at. */
  first?: number;
  /** By frame, the decision that the viewer then faced. */
  starts?: Record<string, number>;
}
