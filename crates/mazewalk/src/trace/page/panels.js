// What is said in words: the last event, the stack, and the routes so far. Long lists show only their newest end.
/* global find, element, map, run, written, counted */
/* exported Panels */

const SHOWN = { frames: 40, routes: 30, keys: 200 };

class Panels {
  #timeline;
  #goTo;
  #routesShown = -1;
  /** @type {Map<number, HTMLElement>} The rows of the routes that are shown, by their place among all. */
  #rows = new Map();

  /**
   * @param {Timeline} timeline
   * @param {(moment: number) => void} goTo
   */
  constructor(timeline, goTo) {
    this.#timeline = timeline;
    this.#goTo = goTo;
    find("reading", HTMLElement).textContent = map.reading;
    const cut = `This page holds only the first ${counted(timeline.length, "event")} of the search; --limit sets how many.`;
    Object.assign(find("cut", HTMLElement), { hidden: run.whole, textContent: cut });
    const warnings = map.warnings.map((warning) => `Warning: ${warning}.`).join(" ");
    Object.assign(find("warnings", HTMLElement), { hidden: !warnings, textContent: warnings });
  }

  /** @param {number} moment */
  show(moment) {
    const kind = this.#timeline.happening(moment)?.kind ?? "start";
    document.body.dataset.kind = kind;
    find("kind", HTMLElement).textContent = kind;
    find("words", HTMLElement).textContent = this.#story(moment) + this.#ending(moment);
    this.#showStack(moment);
    this.#showRoutes(this.#timeline.routesBy(moment));
  }

  /** @param {number} moment */
  #story(moment) {
    const happening = this.#timeline.happening(moment);
    if (!happening) return `Start at ${written(run.start)}. Moves are tried in the order ${map.keys.join(" ")}.`;
    const [from, to, key] = [written(happening.from), written(happening.to), `“${map.keys[happening.move ?? 0]}”`];
    const top = this.#timeline.tops[moment];
    switch (happening.kind) {
      case "try":
        return `From ${from}, try ${key} to ${to}.`;
      case "blocked":
        return `${key} cannot go to ${to}: ${happening.reason}.`;
      case "enter": {
        const onward = written(top.place) === to ? "" : ` That ends the level; the next begins at ${written(top.place)}.`;
        return `Move ${key} to ${to}.${happening.reason ? ` It is a goal, but ${happening.reason}.` : ""}${onward}`;
      }
      case "goal":
        return `Route ${this.#timeline.routesBy(moment)} ends at ${to}, in ${counted(top.depth, "move")}.`;
      case "back": {
        const ended = this.#timeline.happening(moment - 1)?.kind === "goal";
        return `${ended ? "To look for more routes," : `Nothing is left to try at ${from}, so`} go back to ${to}.`;
      }
    }
  }

  /** @param {number} moment */
  #ending(moment) {
    if (moment < this.#timeline.length) return "";
    if (!run.whole) return " The page ends here, but the search goes on.";
    const routes = this.#timeline.goals.length;
    return ` The search is over, with ${routes > 0 ? counted(routes, "route") : "no route"}.`;
  }

  /**
   * Each frame with its moves: those that are spent, the one in hand, and those still to come.
   * @param {number} moment
   */
  #showStack(moment) {
    const [stack, happening] = [this.#timeline.stack(moment), this.#timeline.happening(moment)];
    const rows = stack.slice(0, SHOWN.frames).map((frame, above) => {
      const latest = above > 0 ? stack[above - 1].entry : happening?.kind === "enter" ? null : happening;
      const [move, state] = [latest?.move ?? -1, above > 0 ? "taken" : latest?.kind === "try" ? "trying" : "spent"];
      const keys = map.keys.map((key, at) => element("span", at < move ? "spent" : at === move ? state : "", key));
      const moves = element("span", "moves", ...(latest?.kind === "goal" ? ["goal"] : keys));
      return element("li", "", element("span", "number", String(frame.depth)), written(frame.place), moves);
    });
    find("stack", HTMLElement).replaceChildren(...rows, ...more(stack.length - rows.length));
    find("stack", HTMLElement).style.setProperty("--digits", `${Math.max(2, String(stack[0].depth).length)}ch`);
    find("depth", HTMLElement).textContent = `${counted(stack.length - 1, "move")} deep`;
  }

  /** @param {number} found */
  #showRoutes(found) {
    if (found === this.#routesShown) return;
    this.#routesShown = found;
    const newest = Array.from({ length: Math.min(found, SHOWN.routes) }, (_, age) => found - 1 - age);
    this.#rows = new Map(newest.map((route) => [route, this.#rows.get(route) ?? this.#routeRow(route)]));
    find("routes", HTMLElement).replaceChildren(...this.#rows.values(), ...more(found - newest.length));
    find("found", HTMLElement).textContent = `${found > 0 ? found.toLocaleString("en") : "none"} so far`;
  }

  /** @param {number} route */
  #routeRow(route) {
    const moment = this.#timeline.goals[route];
    const [keys, gap] = [this.#timeline.keys(moment), map.keys.some((key) => key.length > 1) ? " " : ""];
    const text = keys.slice(0, SHOWN.keys).join(gap) + (keys.length > SHOWN.keys ? "…" : "");
    const number = element("span", "number", `${route + 1}. `);
    const button = element("button", "", number, element("span", "keys", text), element("small", "", `(${keys.length})`));
    button.title = `${counted(keys.length, "move")}; go to where it is found`;
    button.addEventListener("click", () => this.#goTo(moment));
    return element("li", "", button);
  }
}

/**
 * The last row of a list that leaves some out.
 * @param {number} count
 */
function more(count) {
  return count > 0 ? [element("li", "more", `and ${count.toLocaleString("en")} more`)] : [];
}
