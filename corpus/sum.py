"""Adds the ints from 0 to n - 1. Each of several tasks takes an equal share of them."""

import xvm


def add_share(low: int, high: int) -> int:
    return sum(range(low, high))


def main(n: int = 4_000_000, tasks: int = 16) -> dict[str, int]:
    if tasks < 1:
        raise ValueError(f"tasks must be at least 1, not {tasks}")
    shares = [xvm.fork(add_share, n * t // tasks, n * (t + 1) // tasks) for t in range(tasks)]
    return {"sum": sum(share.result() for share in shares)}


if __name__ == "__main__":
    print(main())
