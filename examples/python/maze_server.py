"""A small timed maze challenge on loopback: fifty mazes, two seconds each, and then a flag.

It prints its port, serves one player and ends. It shares no code with the solver, so it is a fair judge of it.
"""

import random
import socket
from typing import TextIO

ROUNDS = 50
SECONDS = 2.0
STEPS = {"w": (-1, 0), "a": (0, -1), "s": (1, 0), "d": (0, 1)}
FLAG = "flag{fifty_mazes_and_no_depth_first_search_of_my_own}"


def make_maze(side: int) -> list[list[str]]:
    """Each room opens to the room above it or to its left."""
    rows = [["#"] * side for _ in range(side)]
    for row in range(1, side, 2):
        for col in range(1, side, 2):
            doors = [(r, c) for r, c in ((row - 1, col), (row, col - 1)) if r > 0 and c > 0]
            for r, c in [(row, col), *random.sample(doors, min(1, len(doors)))]:
                rows[r][c] = " "
    rows[1][side - 2], rows[side - 2][1] = "S", "E"
    return rows


def reaches_the_end(rows: list[list[str]], keys: str) -> bool:
    row, col = 1, len(rows) - 2
    for key in keys:
        down, right = STEPS.get(key, (0, 0))
        row, col = row + down, col + right
        if rows[row][col] == "#":
            return False
    return rows[row][col] == "E"


def challenge(player: TextIO) -> str:
    for number in range(1, ROUNDS + 1):
        rows = make_maze(9 + 2 * number)
        print(
            f"Maze {number} of {ROUNDS}", *map("".join, rows), "Your keys? ", sep="\n", end="", file=player, flush=True
        )
        try:
            if not reaches_the_end(rows, player.readline().strip()):
                return "Wrong way."
        except TimeoutError:
            return "Too slow."
    return FLAG


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as server:
        print(server.getsockname()[1], flush=True)
        connection, _ = server.accept()
        connection.settimeout(SECONDS)
        with connection, connection.makefile("rw") as player:
            print(challenge(player), file=player)


if __name__ == "__main__":
    main()
