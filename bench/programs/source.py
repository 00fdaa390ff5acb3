"""Writes a puzzle as a C program that ends with status 0 on an accepted line."""

from random import Random
from textwrap import indent

from layout import STEPS, Cell
from puzzle import LONGEST_INPUT, Puzzle
from storage import Storage, store

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>"
PROTOTYPES = """int puts(const char *), scanf(const char *, ...), getchar(void);
unsigned long strlen(const char *);
void exit(int);"""
BANNERS = [
    "Can you find the way out?",
    "\\n".join(["=" * 30, "=" + "the old cellar".center(28) + "=", "=" * 30]),
    "*** LABYRINTH v1.0 ***",
    "The flag is flag{md5(your input)}",
    "flag{this_is_not_the_flag}",
    "Loading........................ done",
]


def write_source(random: Random, puzzle: Puzzle, has_headers: bool) -> str:
    """The whole program. Without headers it declares what it needs of libc."""
    style = puzzle.style
    storage = store(random, puzzle)
    local = style.place == "local"
    steps = len(puzzle.layout.route) - 1
    variables, check, arrived = _walker(puzzle, storage)
    if style.checks_length:
        arrived += f" && i == {steps}"
    read, loop = _input(style.input)
    walk = [
        *([storage.declaration] if local else []),
        variables,
        "int i, c;",
        loop,
        indent("\n".join([_dispatch(random, puzzle), *check]), "    "),
        "}",
        f"return {arrived};",
    ]
    main = [
        *(f'puts("{banner}");' for banner in random.sample(BANNERS, 2)),
        *read,
        "if (!walk(input)) fail();",
        'puts("Correct!");',
        "return 0;",
    ]
    parts = [
        HEADERS if has_headers else PROTOTYPES,
        *_decoys(random),
        *([] if local else [storage.declaration]),
        *_decoys(random, "other_"),
        _function("static void fail(void)", ['puts("Wrong!");', "exit(1);"]),
        _function(random.choice(["static ", ""]) + "int walk(const char *input)", walk),
        _function("int main(void)", [f"char input[{LONGEST_INPUT + 2}] = {{0}};", *main]),
    ]
    return "\n\n".join(parts) + "\n"


def _function(head: str, lines: list[str]) -> str:
    return head + "\n{\n" + indent("\n".join(lines), "    ") + "\n}"


def _decoys(random: Random, prefix: str = "") -> list[str]:
    tables = {
        "const unsigned char {}box": random.sample(range(256), 256),
        "int {}squares": [n * n for n in range(48)],
        "unsigned char {}secret": list(random.randbytes(38)),
        "const char {}is_digit": [int(chr(n).isdigit()) for n in range(128)],
        "short {}scores": [random.randrange(10) for _ in range(64)],
    }
    return [
        f"{name.format(prefix)}[] = {{{str(tables[name])[1:-1]}}};"
        for name in random.sample(list(tables), random.randint(0, 2))
    ]


def _input(way: str) -> tuple[list[str], str]:
    """What `main` does to read the line, and the head of the loop over its keys."""
    if way == "scanf":
        read = f'if (scanf("%{LONGEST_INPUT + 1}s", input) != 1) fail();'
        limit = f"if (strlen(input) > {LONGEST_INPUT}) fail();"
        return [
            read,
            limit,
        ], "for (i = 0; i < (int)strlen(input); i++) {\n    c = input[i];"
    if way == "fgets":
        read = "if (!fgets(input, sizeof input, stdin)) fail();"
        trim = 'input[strcspn(input, "\\n")] = 0;'
        limit = f"if (input[{LONGEST_INPUT}]) fail();"
        return [read, trim, limit], "for (i = 0; (c = input[i]) != 0; i++) {"
    loop = "for (i = 0; (c = getchar()) != '\\n' && c != -1; i++) {"
    return [], f"{loop}\n    if (i >= {LONGEST_INPUT}) fail();"


def _walker(puzzle: Puzzle, storage: Storage) -> tuple[str, list[str], str]:
    """The position's variables, the checks after each step, and the test for the goal."""
    style, layout = puzzle.style, puzzle.layout
    start, goal = layout.route[0], layout.route[-1]
    if style.position == "xy":
        axes = [("x", 2, layout.width), ("y", 1, layout.height)]
        bounded = [] if layout.closed else list(axes)
        if style.layered:
            axes.append(("z", 0, layout.layers))
            bounded.append(axes[-1])
        variables = "int " + ", ".join(f"{name} = {start[n]}" for name, n, _ in axes) + ";"
        outside = " || ".join(f"{name} < 0 || {name} >= {size}" for name, _, size in bounded)
        arrived = " && ".join(f"{name} == {goal[n]}" for name, n, _ in axes)
        cell = storage.read
    else:
        pointer = style.position == "pointer"
        kind, base = (f"{storage.cell_type} *", "maze + ") if pointer else ("int ", "")
        variables = f"{kind}at = {base}{start[1] * layout.width + start[2]};"
        size = layout.height * layout.width
        outside = "" if layout.closed else f"at < {base}0 || at >= {base}{size}"
        arrived = f"at == {base}{goal[1] * layout.width + goal[2]}"
        cell = "*at" if pointer else "maze[at]"
    wall, _, _, mark = puzzle.legend
    if style.xor:
        cell, wall = f"({cell} ^ {puzzle.xor})", wall & 0xFF
    if style.marks != "none":
        arrived = f"{cell} == {mark}"
    failures = [test for test in (outside, f"{cell} == {wall}") if test]
    return variables, [f"if ({test}) fail();" for test in failures], arrived


def _dispatch(random: Random, puzzle: Puzzle) -> str:
    """The statements that turn the key `c` into a step."""
    style = puzzle.style
    moves = list(zip(puzzle.keys, STEPS, strict=False))
    random.shuffle(moves)
    axes = "xyz" if style.layered else "xy"
    if style.dispatch == "table":
        lines = [f'static const char keys[] = "{"".join(key for key, _ in moves)}";']
        for axis in axes:
            changes = [step["zyx".index(axis)] for _, step in moves]
            lines.append(f"static const int d{axis}[] = {{{str(changes)[1:-1]}}};")
        lines += [
            "int k = 0;",
            "while (keys[k] && keys[k] != c) k++;",
            "if (!keys[k]) fail();",
        ]
        return "\n".join(lines + [f"{axis} += d{axis}[k];" for axis in axes])
    if style.dispatch == "chain":
        tests = [f"if (c == '{key}') {{ {_step(puzzle, step)} }}" for key, step in moves]
        return "\nelse ".join([*tests, "fail();"])
    cases = [f"case '{key}': {_step(puzzle, step)} break;" for key, step in moves]
    lines = ["switch (c) {", *cases, "default: fail();", "}"]
    if style.dispatch == "delta":
        names = list(axes) if style.position == "xy" else ["at"]
        lines.insert(0, "int " + ", ".join(f"d{name} = 0" for name in names) + ";")
        lines += [f"{name} += d{name};" for name in names]
    return "\n".join(lines)


def _step(puzzle: Puzzle, step: Cell) -> str:
    style, layout = puzzle.style, puzzle.layout
    guard = ""
    if style.position == "xy":
        name, change = next(pair for pair in zip("zyx", step, strict=True) if pair[1])
    else:
        name, change = "at", step[1] * layout.width + step[2]
        if step[2] and not layout.closed:
            index = "(at - maze)" if style.position == "pointer" else "at"
            edge = 0 if change < 0 else layout.width - 1
            guard = f"if ({index} % {layout.width} == {edge}) fail(); "
    if style.dispatch == "delta":
        return f"{guard}d{name} = {change};"
    return f"{guard}{name} {'+' if change > 0 else '-'}= {abs(change)};"
