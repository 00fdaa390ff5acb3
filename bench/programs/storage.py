"""Writes a puzzle's map as C: its declaration, and the expression that reads a cell."""

from dataclasses import dataclass
from random import Random

from puzzle import Puzzle

NUMBER_TYPES = {1: "signed char", 2: "short", 4: "int", 8: "long long"}


@dataclass(frozen=True)
class Storage:
    """A C array named `maze`."""

    declaration: str
    cell_type: str
    read: str
    """The stored value at `x`, `y` and, with layers, `z`."""


def store(random: Random, puzzle: Puzzle) -> Storage:
    """The map in the form that the puzzle's style asks for."""
    style, layout = puzzle.style, puzzle.layout
    height, width = layout.height, layout.width
    rows = [
        [puzzle.value((layer, row, column)) for column in range(width)]
        for layer in range(layout.layers)
        for row in range(height)
    ]
    const = "const " if style.place == "const" else ""
    if style.storage == "bits":
        return _bit_rows(random, rows, const)

    text = style.cells == "text"
    kind = "char" if text else NUMBER_TYPES[puzzle.cell_bytes]
    if style.xor:
        kind = "unsigned char"
        rows = [[(value ^ puzzle.xor) & 0xFF for value in row] for row in rows]
    kind = const + kind
    quoted = text and not style.xor
    lines = [f'"{bytes(row).decode()}"' if quoted else str(row)[1:-1] for row in rows]
    braced = lines if quoted else [f"{{{line}}}" for line in lines]

    if style.storage == "flat":
        body = "\n".join(lines) if quoted else _braces(lines)
        layer = f"z * {height * width} + " if style.layered else ""
        return Storage(f"{kind} maze[] =\n{body};", kind, f"maze[{layer}y * {width} + x]")
    if style.storage == "pointers":
        arrays = ""
        if not quoted:
            arrays = "".join(f"{kind} row{n}[] = {row};\n" for n, row in enumerate(braced))
            lines = [f"row{n}" for n in range(height)]
        return Storage(f"{arrays}{kind} *{const}maze[] = {_braces(lines)};", kind, "maze[y][x]")
    if style.layered:
        planes = [_braces(braced[top : top + height]) for top in range(0, len(rows), height)]
        shape = f"[{layout.layers}][{height}][{width}]"
        return Storage(f"{kind} maze{shape} = {_braces(planes)};", kind, "maze[z][y][x]")
    stride = width
    if style.storage == "padded":
        stride = random.choice([width + 1, (width // 16 + 1) * 16, (width // 10 + 1) * 10])
    return Storage(f"{kind} maze[{height}][{stride}] = {_braces(braced)};", kind, "maze[y][x]")


def _bit_rows(random: Random, rows: list[list[int]], const: str) -> Storage:
    width = len(rows[0])
    name = next(name for size, name in NUMBER_TYPES.items() if size * 8 >= width)
    kind = f"{const}unsigned {name.removeprefix('signed ')}"
    shift = "x"
    if random.random() < 0.5:
        rows, shift = [row[::-1] for row in rows], f"({width - 1} - x)"
    words = [hex(sum(bit << place for place, bit in enumerate(row))) for row in rows]
    return Storage(f"{kind} maze[] = {_braces(words)};", kind, f"(maze[y] >> {shift} & 1)")


def _braces(items: list[str]) -> str:
    return "{\n" + ",\n".join(items) + "\n}"
