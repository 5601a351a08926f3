"""A package that imports from its own module."""

from .shapes import Square


def area(square: Square):
    return square.side**2
