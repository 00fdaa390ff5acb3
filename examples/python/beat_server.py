"""Starts maze_server.py, and beats it with pwntools."""

import sys
from pathlib import Path

from pwnlib.tubes.process import process
from pwnlib.tubes.remote import remote

import mazewalk


def main() -> None:
    with process([sys.executable, str(Path(__file__).with_name("maze_server.py"))]) as server:
        io = remote("127.0.0.1", int(server.recvline()))
        while (line := io.recvline()).startswith(b"Maze"):
            # With the legend given, no guess can go wrong in round 37.
            route = mazewalk.solve(io.recvuntil(b"Your keys? ", drop=True), wall="#", start="S", goal="E")
            assert route is not None
            io.sendline(route.moves.encode())
        print(line.decode().strip())


if __name__ == "__main__":
    main()
