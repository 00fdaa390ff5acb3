"""Brings Python's many kinds of argument down to the few that the native module takes."""

import numbers
import os
from array import array
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from ._native import MazeError

_BYTES = (bytes, bytearray, memoryview)
_POSITIONS = ("start", "goal", "via")


def plain_source(source: Any) -> bytes | str | tuple[bytes, list[int]]:
    """The content as bytes, a file's name, or 64-bit numbers with the size of each dimension."""
    if isinstance(source, os.PathLike):
        return os.fsdecode(source)
    if isinstance(source, str):
        if "\n" not in source and os.path.isfile(source):
            raise MazeError(f"a str is the maze itself; to read the file, pass pathlib.Path({source!r})")
        return source.encode()
    if isinstance(source, _BYTES):
        return bytes(source)
    if getattr(getattr(source, "dtype", None), "kind", None) in ("b", "i", "u"):
        return source.astype("=i8").tobytes(), list(source.shape)
    nested = _listed(source)
    if not isinstance(nested, Sequence):
        kinds = "text, bytes, a pathlib.Path, nested lists or a numpy array"
        raise TypeError(f"a maze is {kinds}, not {type(source).__name__}")
    return _nested(nested)


def _listed(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _nested(source: Sequence[Any]) -> bytes | tuple[bytes, list[int]]:
    sizes, items = [len(source)], list(source)
    while items and not _is_text(items[0]) and isinstance(_listed(items[0]), Sequence):
        if len(sizes) == 3:
            raise MazeError("the lists are nested more than 3 deep; a maze has layers, rows and columns")
        items = [_listed(item) for item in items]
        sizes.append(len(items[0]))
        for at, item in enumerate(items):
            if not isinstance(item, Sequence) or len(item) != sizes[-1]:
                raise MazeError(f"list {at} at depth {len(sizes)} does not have {sizes[-1]} items, as the first has")
        items = list(chain.from_iterable(items))
    if items and all(map(_is_text, items)):
        return _lines([_text(item) for item in items], sizes).encode()
    try:
        return array("q", items).tobytes(), sizes
    except (TypeError, OverflowError):
        return array("q", map(_whole, items)).tobytes(), sizes


def _lines(items: list[str], sizes: list[int]) -> str:
    """Rows of text, from rows or from cells."""
    if (len(sizes) > 1 and all(len(item) == 1 for item in items)) or len(sizes) == 3:
        items = ["".join(row) for row in _batches(items, sizes.pop())]
    elif len(sizes) > 1 and len(set(map(len, items))) > 1 and all(item.lstrip("-").isdigit() for item in items):
        items = [" ".join(row) for row in _batches(items, sizes.pop())]
    elif all(len(item) == 1 for item in items):
        return "".join(items)
    return "\n\n".join("\n".join(row.rstrip("\r\n") for row in layer) for layer in _batches(items, sizes[-1]))


def _batches(items: list[str], size: int) -> Iterable[list[str]]:
    return (items[at : at + size] for at in range(0, len(items), size))


def _is_text(value: Any) -> bool:
    return isinstance(value, (str, bytes, bytearray))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else bytes(value).decode(errors="replace")


def _whole(cell: Any) -> int:
    value = _listed(cell)
    if not isinstance(value, (int, float)) or value % 1 != 0 or not -(2**63) <= value < 2**63:
        raise MazeError(f"the cell {cell!r} is not a whole number of 64 bits; give all numbers, or all text")
    return int(value)


def option_texts(name: str, value: Any, repeats: bool) -> list[str]:
    """The value of a keyword as the command line would give it, once for each time that the option would stand."""
    if value is None:
        return []
    value = _listed(value)
    if isinstance(value, Mapping):
        items = [f"{_one(key)}={_one(item)}" for key, item in value.items()]
        return items if repeats else [",".join(items)]
    is_single = _is_text(value) or isinstance(value, range) or not isinstance(value, Iterable)
    is_position = name in _POSITIONS and isinstance(value, tuple) and all(isinstance(n, numbers.Real) for n in value)
    return [_one(item) for item in value] if repeats and not is_single and not is_position else [_one(value)]


def _one(value: Any) -> str:
    value = _listed(value)
    if isinstance(value, bool):
        return str(int(value))
    if _is_text(value):
        return _text(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, range):
        if value.step != 1:
            raise MazeError(f"{value} has gaps; pass list({value})")
        return f"{value.start}..{value.stop - 1}"
    return ",".join(map(_one, value)) if isinstance(value, Iterable) else str(value)


def typed_keys(moves: Any) -> str:
    return _text(moves) if _is_text(moves) else " ".join(map(_one, moves))
