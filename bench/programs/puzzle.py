"""Draws a challenge's traits at random, and holds the rules that judge an answer."""

import string
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from layout import STEPS, Cell, Layout, lay_out, moved

# Each legend is wall, floor, start, goal.
TEXT_LEGENDS = ["#.SE", "# SG", "*.@#", "10SE", "01*#", "X_AB", "* s$", "xo+!", "+-PF"]
NUMBER_LEGENDS = [
    (1, 0, 2, 3),
    (0, 1, 2, 3),
    (0, 1, 3, 4),
    (1, 0, 8, 9),
    (-1, 0, 1, 99),
]
KEY_SETS = {
    "wasd": "wsad",
    "WASD": "WSAD",
    "udlr": "udlr",
    "UDLR": "UDLR",
    "hjkl": "kjhl",
}
LONGEST_INPUT = 2000


@dataclass(frozen=True)
class Style:
    """How a challenge is written. The report groups its results by these."""

    maze: str
    ends: str
    marks: str
    cells: str
    storage: str
    place: str
    xor: bool
    layered: bool
    keys: str
    dispatch: str
    position: str
    input: str
    checks_length: bool


@dataclass(frozen=True)
class Puzzle:
    """All that decides a challenge's source and what it accepts."""

    style: Style
    layout: Layout
    legend: tuple[int, ...]
    cell_bytes: int
    xor: int
    keys: str
    """One key for each of `STEPS` that the maze uses."""

    def value(self, cell: Cell) -> int:
        """What the map holds at a cell, before any XOR."""
        wall, floor, start, goal = self.legend
        if cell == self.layout.route[0] and self.style.marks == "both":
            return start
        if cell == self.layout.route[-1] and self.style.marks != "none":
            return goal
        return floor if cell in self.layout.floor else wall

    def answer(self) -> str:
        """The keys of the one shortest route."""
        return "".join(
            key
            for here, there in pairwise(self.layout.route)
            for key, step in zip(self.keys, STEPS, strict=False)
            if moved(here, step) == there
        )

    def accepts(self, typed: str) -> bool:
        """Whether the challenge would accept this line."""
        route = self.layout.route
        if len(typed) > LONGEST_INPUT:
            return False
        if self.style.checks_length and len(typed) != len(route) - 1:
            return False
        cell = route[0]
        for key in typed:
            if key not in self.keys:
                return False
            cell = moved(cell, STEPS[self.keys.index(key)])
            if cell not in self.layout.floor:
                return False
        return cell == route[-1]


def draw_puzzle(random: Random, data_only: bool) -> Puzzle:
    """A challenge. One that is `data_only` can be solved without reading its code."""
    style = _draw_style(random, data_only)
    layers = random.randint(2, 3) if style.layered else 1
    layout = lay_out(random, style.maze, style.ends, layers)
    legend: tuple[int, ...]
    if style.cells == "bit":
        legend, cell_bytes = random.choice([(1, 0), (0, 1)]) + (0, 0), 0
    elif style.cells == "text":
        texts = TEXT_LEGENDS[:2] if data_only else TEXT_LEGENDS
        legend, cell_bytes = tuple(random.choice(texts).encode()), 1
    else:
        legend, cell_bytes = random.choice(NUMBER_LEGENDS), int(style.cells[3:]) // 8
    if style.keys == "digits":
        keys = random.choice(["1234", "0123", "8246", "1324", "0231"])
    elif style.keys == "letters":
        keys = "".join(random.sample(string.ascii_letters, 4))
    else:
        keys = KEY_SETS[style.keys]
    if style.layered:
        pairs = [pair for pair in ["xy", "qe", "np", "><"] if not set(pair) & set(keys)]
        keys += random.choice(pairs)
    xor = random.randint(1, 255) if style.xor else 0
    return Puzzle(style, layout, legend, cell_bytes, xor, keys)


def _draw_style(random: Random, data_only: bool) -> Style:
    def pick(**weights: int) -> str:
        return random.choices(list(weights), list(weights.values()))[0]

    # The weight of a trait that only the code can explain.
    coded = int(not data_only)
    storage = pick(flat=38, grid=28, padded=16, pointers=11, bits=7 * coded)
    bits = storage == "bits"
    cells = "bit" if bits else pick(text=50, int8=18, int16=6, int32=21, int64=5)
    layered = storage in ("flat", "grid") and random.random() < 0.08 * coded
    maze = pick(perfect=0 if layered else 50, borderless=30, corridor=20)
    position = pick(xy=4, index=4, pointer=2) if storage == "flat" and not layered else "xy"
    return Style(
        maze=maze,
        ends=pick(corners=55, anywhere=30, gaps=30 if maze == "perfect" else 0),
        marks="none" if bits else pick(both=50, goal=20 * coded, none=30 * coded),
        cells=cells,
        storage=storage,
        place=random.choice(["global", "const"] + ["local"] * coded),
        xor=cells in ("text", "int8") and random.random() < 0.1 * coded,
        layered=layered,
        keys="wasd" if data_only else pick(wasd=40, WASD=12, udlr=8, UDLR=8, hjkl=10, digits=11, letters=11),
        dispatch=pick(switch=40, chain=35, delta=17, table=8 if position == "xy" else 0),
        position=position,
        input=pick(scanf=5, fgets=3 * coded, getchar=2),
        checks_length=random.random() < 0.4,
    )
