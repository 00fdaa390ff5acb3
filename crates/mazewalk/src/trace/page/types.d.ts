// The data that the program writes into the page. A cell is its number in reading order.

/** A layer, row and column from 0. It may lie off the board. */
type Place = [number, number, number];

interface MazeMap {
  layers: number;
  height: number;
  width: number;
  /** Whether the layers are mazes that are walked in turn. */
  levels: boolean;
  base: number;
  columnFirst: boolean;
  /** For each cell, 1 if it is open and 0 if not. */
  open: string;
  /** With thin walls, the sides by which each cell may be left: 1 up, 2 right, 4 down, 8 left. */
  exits: number[] | null;
  symbols: [cell: number, text: string][];
  starts: number[];
  goals: number[];
  /** In the order in which the moves are tried. */
  keys: string[];
  reading: string;
  warnings: string[];
}

interface Happening {
  kind: "try" | "blocked" | "enter" | "goal" | "back";
  /** A place in the keys; null at a goal. */
  move: number | null;
  from: Place;
  to: Place;
  /** The way that the move goes. */
  legs: [end: Place, leap: boolean][];
  reason: string | null;
}

interface Run {
  /** Whether the search ends with the last event. */
  whole: boolean;
  /** Where the walker stands at first. */
  start: Place;
  happenings: Happening[];
  /** Each is a place in the happenings. */
  events: number[];
}

/** One entry of the search's stack. */
interface Frame {
  below: Frame | null;
  depth: number;
  place: Place;
  /** The move that led here; null at the start. */
  entry: Happening | null;
}
