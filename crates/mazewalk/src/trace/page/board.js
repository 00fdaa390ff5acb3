// The drawing of the maze, in which a cell is one unit wide. Layers stand side by side, in as many columns as makes
// them largest. What changes from moment to moment is drawn apart from what does not.
/* global find, shape, map */
/* exported Board */

/** In pixels: the smallest cell, below which the board scrolls; the largest; and the smallest that can hold text. */
const CELL = { least: 4, most: 110, legible: 12 };
/** In cells: the room around a layer, for its numbers and for moves that leave it. */
const MARGIN = 1.25;

class Board {
  #timeline;
  #stage = find("stage", HTMLElement);
  #columns = 1;
  #pixels = 1;
  #span = { x: map.width + 2 * MARGIN, y: map.height + 2 * MARGIN + (map.layers > 1 ? 0.5 : 0) };
  /** @type {string[]} The outline of each visited place. */
  #squares = [];
  #squaresShown = -1;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  /** Fits the board to the window, and draws what never changes. */
  layOut() {
    const [width, height] = [this.#stage.offsetWidth - 4, this.#stage.offsetHeight - 4];
    const rows = (/** @type {number} */ columns) => Math.ceil(map.layers / columns);
    const fit = (/** @type {number} */ columns) =>
      Math.min(width / columns / this.#span.x, height / rows(columns) / this.#span.y);
    const choices = Array.from({ length: map.layers }, (_, layer) => layer + 1);
    this.#columns = choices.reduce((best, columns) => (fit(columns) > fit(best) ? columns : best));
    this.#pixels = Math.max(CELL.least, Math.min(CELL.most, Math.floor(fit(this.#columns))));
    const [x, y] = [this.#columns * this.#span.x, rows(this.#columns) * this.#span.y];
    const board = find("board", HTMLElement);
    Object.assign(board.style, { width: `${x * this.#pixels}px`, height: `${y * this.#pixels}px` });
    board.style.setProperty("--pixel", `${1 / this.#pixels}px`);
    for (const sheet of board.children) sheet.setAttribute("viewBox", `0 0 ${x} ${y}`);
    this.#drawWalls();
    this.#drawMarks();
    this.#squares = this.#timeline.visited.map((place) => this.#box(place, 1, 1));
    this.#squaresShown = -1;
  }

  /** @param {number} moment */
  show(moment) {
    const [stack, seen] = [this.#timeline.stack(moment), this.#timeline.visitedBy(moment)];
    if (seen !== this.#squaresShown) outline("seen", this.#squares.slice(0, seen));
    this.#squaresShown = seen;
    const [x, y] = this.#centre(stack[0].place);
    find("walker", SVGElement).setAttribute("transform", `translate(${x} ${y})`);
    const [route, leaps] = [[`M${this.#centre(stack[stack.length - 1].place)}`], /** @type {string[]} */ ([])];
    for (const { entry } of stack.reverse()) {
      entry?.legs.forEach(([end, leap], leg) => {
        route.push(`${leap ? "M" : "L"}${this.#centre(end)}`);
        if (leap) leaps.push(`M${this.#centre(entry.legs[leg - 1]?.[0] ?? entry.from)}L${this.#centre(end)}`);
      });
    }
    outline("route", route);
    outline("leaps", leaps);
    this.#drawAttempt(this.#timeline.happening(moment));
    this.#keepInView(x * this.#pixels, y * this.#pixels);
  }

  /**
   * A ring where a move is tried, a cross where it is blocked, and a dotted line from where it was taken back.
   * @param {Happening | null} happening
   */
  #drawAttempt(happening) {
    const [aim, mark] = /** @type {string[][]} */ ([[], []]);
    if (happening && happening.kind !== "enter" && happening.kind !== "goal") {
      const back = happening.kind === "back";
      const places = back ? [happening.to, happening.from] : [happening.from, ...happening.legs.map(([end]) => end)];
      const points = places.map((place) => this.#centre(this.#near(place, happening.from)));
      const [x, y] = points[points.length - 1];
      aim.push(`M${points.join("L")}`);
      const cross = `M${x - 0.26} ${y - 0.26}l.52 .52m0 -.52l-.52 .52`;
      mark.push(happening.kind === "blocked" ? cross : `M${x - 0.3} ${y}a.3 .3 0 0 0 .6 0a.3 .3 0 0 0 -.6 0`);
    }
    outline("aim", aim);
    outline("mark", mark);
  }

  #drawWalls() {
    const [slabs, floor, fences] = /** @type {string[][]} */ ([[], [], []]);
    for (let layer = 0; layer < map.layers; layer++) {
      slabs.push(this.#box([layer, 0, 0], map.width, map.height));
    }
    for (let first = 0; first < map.open.length; first += map.width) {
      for (const stretch of map.open.slice(first, first + map.width).matchAll(/1+/g)) {
        floor.push(this.#box(placeOf(first + stretch.index), stretch[0].length, 1));
      }
    }
    map.exits?.forEach((exits, cell) => fences.push(...this.#fences(cell, exits)));
    outline("slabs", slabs);
    outline("rim", map.exits ? [] : slabs);
    outline("floor", floor);
    outline("fences", fences);
  }

  /**
   * The thin walls of a cell. One that can be passed from the other side is drawn open, as an arrowhead pointing in.
   * @param {number} cell
   * @param {number} exits
   */
  #fences(cell, exits) {
    const [place, sides] = [placeOf(cell), [[0, -1], [1, 0], [0, 1], [-1, 0]]];
    const [x, y] = this.#centre(place);
    return sides.map(([dx, dy], side) => {
      if (exits & (1 << side)) return "";
      const [row, col, beyond] = [place[1] + dy, place[2] + dx, cell + dy * map.width + dx];
      const inside = row >= 0 && row < map.height && col >= 0 && col < map.width;
      const oneWay = inside && (map.exits?.[beyond] ?? 0) & (1 << (side + 2) % 4);
      const at = (/** @type {number} */ out, /** @type {number} */ along) =>
        `${x + out * dx + along * dy} ${y + out * dy + along * dx}`;
      return oneWay ? `M${at(0.58, -0.2)}L${at(0.42, 0)}L${at(0.58, 0.2)}` : `M${at(0.5, -0.5)}L${at(0.5, 0.5)}`;
    });
  }

  /** The ends, the cells' symbols, and the numbers of rows, columns and layers. */
  #drawMarks() {
    const [ends, symbols, labels] = [0, 0, 0].map(() => document.createDocumentFragment());
    const text = (/** @type {Place} */ place, /** @type {string} */ words, /** @type {number} */ size) => {
      const [x, y] = this.#centre(place);
      return shape("text", { x, y, "font-size": size }, words);
    };
    for (const [x, y] of map.goals.map((cell) => this.#centre(placeOf(cell)))) {
      ends.append(shape("rect", { x: x - 0.43, y: y - 0.43, width: 0.86, height: 0.86, rx: 0.08 }));
    }
    for (const [cx, cy] of map.starts.map((cell) => this.#centre(placeOf(cell)))) {
      ends.append(shape("circle", { cx, cy, r: 0.43 }));
    }
    if (this.#pixels >= CELL.legible) {
      for (const [cell, words] of map.symbols) symbols.append(text(placeOf(cell), words, Math.min(0.58, 1.4 / words.length)));
      const size = Math.min(0.6, Math.max(0.3, 14 / this.#pixels));
      const every = this.#pixels < 2 * CELL.legible ? 5 : 1;
      for (let layer = 0; layer < map.layers; layer++) {
        for (let at = 0; at < Math.max(map.height, map.width); at++) {
          if ((at + map.base) % every !== 0) continue;
          if (at < map.height) labels.append(text([layer, at, -1.1], String(at + map.base), size));
          if (at < map.width) labels.append(text([layer, -1, at], String(at + map.base), size));
        }
        const title = `${map.levels ? "Level" : "Layer"} ${layer + map.base}`;
        if (map.layers > 1) labels.append(text([layer, -1.65, (map.width - 1) / 2], title, size * 1.2));
      }
    }
    for (const [id, marks] of Object.entries({ ends, symbols, labels })) find(id, SVGElement).replaceChildren(marks);
  }

  /**
   * Scrolls a board that does not fit, when the walker nears the edge of what is shown.
   * @param {number} x
   * @param {number} y
   */
  #keepInView(x, y) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#stage;
    if (Math.abs(x - scrollLeft - clientWidth / 2) > clientWidth * 0.45) this.#stage.scrollLeft = x - clientWidth / 2;
    if (Math.abs(y - scrollTop - clientHeight / 2) > clientHeight * 0.45) this.#stage.scrollTop = y - clientHeight / 2;
  }

  /**
   * Where to draw a place that may be off the board: in its layer's margin, or over `from` if it has no layer.
   * @param {Place} place
   * @param {Place} from
   * @returns {Place}
   */
  #near([layer, row, col], from) {
    const within = (/** @type {number} */ at, /** @type {number} */ size) => Math.max(-1, Math.min(size, at));
    return layer < 0 || layer >= map.layers ? from : [layer, within(row, map.height), within(col, map.width)];
  }

  /** @param {Place} place */
  #centre([layer, row, col]) {
    const left = (layer % this.#columns) * this.#span.x + MARGIN;
    const top = (Math.floor(layer / this.#columns) + 1) * this.#span.y - MARGIN - map.height;
    return [left + col + 0.5, top + row + 0.5];
  }

  /**
   * @param {Place} corner
   * @param {number} width
   * @param {number} height
   */
  #box(corner, width, height) {
    const [x, y] = this.#centre(corner);
    return `M${x - 0.5} ${y - 0.5}h${width}v${height}h${-width}z`;
  }
}

/**
 * @param {number} cell
 * @returns {Place}
 */
function placeOf(cell) {
  const line = Math.floor(cell / map.width);
  return [Math.floor(line / map.height), line % map.height, cell % map.width];
}

/**
 * @param {string} id
 * @param {string[]} pieces
 */
function outline(id, pieces) {
  find(id, SVGElement).setAttribute("d", pieces.join(""));
}
