import itertools

import pytest

import mazewalk


def step(number, key):
    following = number * 2 if key == "*" else number + 1
    return following if following <= 10 else None


def is_ten(number):
    return number == 10


def test_the_shortest_route_comes_first_in_move_order():
    route = mazewalk.search(1, "*+", step, is_ten)
    assert (route.moves, route.states, route.steps, route.cost) == ("**+*", [1, 2, 4, 5, 10], 4, 4)
    assert mazewalk.search(1, ["+", "*"], step, is_ten).moves == ["+", "*", "+", "*"]
    assert mazewalk.search(1, "*", step, is_ten) is None


def test_costs_and_falsy_states_count():
    assert mazewalk.search(1, "*+", step, is_ten, cost=lambda _, key, to: 9 if key == "*" else 1).moves == "+" * 9
    assert mazewalk.search(2, [-1], lambda at, by: at + by, lambda at: at == -1).states == [2, 1, 0, -1]


def test_all_routes_are_those_of_plain_recursion():
    def walk(number, keys):
        if is_ten(number):
            yield keys
        elif number:
            yield from itertools.chain(*(walk(step(number, key), keys + key) for key in "*+"))

    assert [route.moves for route in mazewalk.search(1, "*+", step, is_ten, all=True)] == list(walk(1, ""))
    assert [route.moves for route in mazewalk.search(1, "*+", step, is_ten, all=True, shortest=True)] == [
        "**+*",
        "+*+*",
    ]


@pytest.mark.parametrize("every", [False, True])
def test_exceptions_in_callbacks_come_through(every):
    def faulty(number, key=None, to=None):
        if number == 4:
            raise KeyError("four")
        return step(number, key) if key else False

    for rules in ({"step": faulty}, {"is_goal": faulty}, {"cost": lambda *args: faulty(*args) or 1}):
        with pytest.raises(KeyError, match="four"):
            list(mazewalk.search(1, "*+", **{"step": step, "is_goal": is_ten, **rules}, all=every))
    with pytest.raises(TypeError, match="unhashable"):
        list(mazewalk.search(1, "*+", lambda number, key: [number], is_ten, all=every))


def test_an_endless_search_keeps_to_its_limits():
    for limit in ({"timeout": 0.05}, {"max_memory": "1M"}):
        with pytest.raises(mazewalk.LimitError):
            mazewalk.search(0, [1], int.__add__, lambda number: False, **limit)


def test_a_callback_that_stops_is_not_the_end_of_the_routes():
    with pytest.raises(RuntimeError, match="StopIteration"):
        list(mazewalk.search(1, "*+", lambda number, key: next(iter(())), is_ten, all=True))
