"""A module in a package."""

from dataclasses import dataclass

SIDES = 4


@dataclass
class Square:
    side: float
