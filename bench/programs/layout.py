"""Lays out mazes. The open cells always form a tree, so there is one route."""

from dataclasses import dataclass
from random import Random

Cell = tuple[int, int, int]
"""Layer, row, column."""

STEPS: tuple[Cell, ...] = (
    (0, -1, 0),
    (0, 1, 0),
    (0, 0, -1),
    (0, 0, 1),
    (1, 0, 0),
    (-1, 0, 0),
)
"""Up, down, left, right, next layer, previous layer: the order of a puzzle's keys."""


@dataclass(frozen=True)
class Layout:
    """A maze, before it has symbols or keys."""

    layers: int
    height: int
    width: int
    floor: frozenset[Cell]
    route: tuple[Cell, ...]
    closed: bool
    """Whether walls surround every layer, so that a walker needs no bounds check."""


def moved(cell: Cell, step: Cell) -> Cell:
    """The cell one step away."""
    return (cell[0] + step[0], cell[1] + step[1], cell[2] + step[2])


def lay_out(random: Random, kind: str, ends: str, layers: int) -> Layout:
    """A `perfect`, `borderless` or `corridor` maze.

    Its ends are at `corners`, `anywhere` or, if it is perfect, in `gaps`.
    """
    while True:
        largest = 12 if layers > 1 else random.choice([12, 20, 40])
        height = random.randint(7, largest)
        width = random.choice([height, random.randint(7, largest)])
        if kind == "perfect":
            height, width = (height - 1) | 1, (width - 1) | 1
        margin = int(kind == "perfect" or (kind == "corridor" and random.random() < 0.5))
        inside = [
            (layer, row, column)
            for layer in range(layers)
            for row in range(margin, height - margin)
            for column in range(margin, width - margin)
        ]
        if kind == "perfect":
            inside = [cell for cell in inside if cell[1] % 2 or cell[2] % 2]
        start = random.choice(inside) if ends == "anywhere" else inside[0]
        parents = _grow(random, set(inside), start)
        goal = random.choice(list(parents)) if ends == "anywhere" else inside[-1]
        if goal not in parents or (layers > 1 and goal[0] == start[0]):
            continue
        route = [goal]
        while route[-1] != start:
            route.append(parents[route[-1]])
        route.reverse()
        if ends == "gaps":
            out, back = random.choice([STEPS[:2], STEPS[2:4]])
            route = [moved(start, out), *route, moved(goal, back)]
        floor = frozenset(route if kind == "corridor" else [*route, *parents])
        rooms_open = kind != "perfect" or all(cell in floor for cell in inside if cell[1] % 2 and cell[2] % 2)
        if rooms_open and len(route) >= height + width - 2:
            closed = margin == 1 and ends != "gaps"
            return Layout(layers, height, width, floor, tuple(route), closed)


def _grow(random: Random, allowed: set[Cell], start: Cell) -> dict[Cell, Cell]:
    """Opens cells depth first, each touching just one open cell: its parent."""
    parents = {start: start}
    stack = [start]
    while stack:
        steps = STEPS if random.random() < 0.1 else STEPS[:4]
        choices = [
            cell
            for cell in (moved(stack[-1], step) for step in steps)
            if cell in allowed and cell not in parents and sum(moved(cell, step) in parents for step in STEPS) == 1
        ]
        if choices:
            cell = random.choice(choices)
            parents[cell] = stack[-1]
            stack.append(cell)
        else:
            stack.pop()
    return parents
