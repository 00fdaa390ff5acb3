"""A rule that no option covers: walking into a switch does not move you, but lowers its door by one."""

import mazewalk

ROWS = [
    "#########",
    "#S..a#..#",
    "#.####.T#",
    "#...2...#",
    "#########",
]
SWITCH, DOOR = (1, 4), (3, 4)
STEPS = {"w": (-1, 0), "a": (0, -1), "s": (1, 0), "d": (0, 1)}

# The row, the column, and how high the door stands.
State = tuple[int, int, int]


def step(state: State, key: str) -> State | None:
    row, col, height = state
    to = (row + STEPS[key][0], col + STEPS[key][1])
    if to == SWITCH:
        return row, col, max(height - 1, 0)
    if ROWS[to[0]][to[1]] == "#" or (to == DOOR and height > 0):
        return None
    return *to, height


if __name__ == "__main__":
    route = mazewalk.search((1, 1, 2), "wasd", step, lambda state: ROWS[state[0]][state[1]] == "T")
    print(route and route.moves)
