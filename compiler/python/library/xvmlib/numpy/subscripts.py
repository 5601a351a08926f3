"""`einsum`. Its subscripts are read when compiling, into a tuple of letters for each array."""

from typing import Any

from xvmlib.machine import characters, is_constant, refuse, unrolled, wrapping, wrong_type
from xvmlib.numpy.arrays import new_array, view
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import cast, result_type
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.layouts import laid_out, ordered_steps
from xvmlib.numpy.products import accumulator_type
from xvmlib.numpy.shapes import indexes

__all__ = ["einsum"]

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
# These stand for the axes of `...`, with the last for the last.
_UNNAMED = ("1", "2", "3", "4", "5", "6")


def _places(term: Any, letter: str) -> tuple[int, ...]:
    return tuple(k for k in unrolled(len(term)) if term[k] == letter)


def _split(term: Any, mark: str) -> Any:
    places = _places(term, mark)
    starts, stops = (-1,) + places, places + (len(term),)
    return tuple(term[start + 1 : stop] for start, stop in zip(starts, stops))


def _expanded(term: Any, unnamed: int) -> Any:
    """With so many axes in the place of `...`, if it has that."""
    for letter in term:
        if letter != "." and letter not in _LETTERS:
            wrong_type(f"invalid subscript '{letter}' in einstein sum subscripts string")
    dots = _places(term, ".")
    if len(dots) == 0:
        return term
    if len(dots) != 3 or dots[2] != dots[0] + 2:
        wrong_type("einstein sum subscripts string contains a '.' that is not part of an ellipsis")
    return term[: dots[0]] + _UNNAMED[len(_UNNAMED) - unnamed :] + term[dots[2] + 1 :]


def _input_term(written: Any, ndim: int) -> Any:
    term = _expanded(written, max(ndim - len(_expanded(written, 0)), 0))
    if len(term) != ndim:
        wrong_type("each operand of `einsum` needs one subscript for each of its axes")
    return term


def _output_term(sides: Any, used: Any) -> Any:
    unnamed = tuple(letter for letter in _UNNAMED if letter in used)
    if len(sides) == 1:
        return unnamed + tuple(x for x in characters(_LETTERS) if len(_places(used, x)) == 1)
    term = _expanded(sides[1], len(unnamed))
    for letter in term + unnamed:
        if len(_places(term, letter)) != 1 or letter not in used:
            wrong_type("each output subscript of `einsum` must appear once, and in an input")
    return term


def _length(letter: str, terms: Any, arrays: Any) -> int:
    length = 1
    for term, a in zip(terms, arrays):
        for k in _places(term, letter):
            own = a.shape[k]
            if own != a.shape[_places(term, letter)[0]] or own not in (1, length) and length != 1:
                raise ValueError(f"the axes of subscript '{letter}' have different lengths")
            length = own if length == 1 else length
    return length


def _picked(items: Any, letters: Any, term: Any) -> Any:
    return tuple(items[_places(letters, letter)[0]] for letter in term)


def _steps(letters: Any, term: Any, a: Any) -> Any:
    """How far the array moves with each letter."""
    return tuple(sum(a.steps[k] for k in _places(term, letter)) for letter in letters)


def _summed(terms: Any, arrays: Any, letters: Any, lengths: Any, kept: int) -> Any:
    """The first `kept` letters are the result's axes."""
    dtype = result_type(*tuple(a.dtype for a in arrays))
    wide = accumulator_type(dtype)
    factors = tuple(stretched(a, _picked(lengths, letters, t)) for t, a in zip(terms, arrays))

    def entry(outer: Any) -> Any:
        total = cast(0, wide)
        with wrapping():
            for index in indexes(lengths, outer):
                xs = tuple(cast(a.at(_picked(index, letters, t)), wide) for t, a in zip(terms, factors))
                product = xs[0]
                for x in xs[1:]:
                    product *= x
                total += product
        return cast(total, dtype)

    if kept == 0:
        return entry(())
    result = new_array(lengths[:kept], dtype)
    if kept > 1:
        all_steps = tuple(_steps(letters, t, a) for t, a in zip(terms, factors))
        result = laid_out(result, (ordered_steps(tuple(2 for _ in lengths), all_steps, 1)[:kept],), False)
    for outer in indexes(result.shape):
        result.set_at(outer, entry(outer))
    return result


def einsum(subscripts: Any, *operands: Any, optimize: Any = False) -> Any:
    if not (isinstance(subscripts, str) and is_constant(subscripts)):
        refuse("the subscripts of `einsum` must be known when compiling", "write them as a string")
    sides = _split(tuple(x for x in characters(subscripts) if x != " "), ">")
    if len(sides) > 2 or len(sides) == 2 and sides[0][-1:] != ("-",):
        wrong_type("einstein sum subscript string does not contain proper '->' output specified")
    written = _split(sides[0] if len(sides) == 1 else sides[0][:-1], ",")
    if len(written) != len(operands):
        wrong_type("`einsum` needs one operand for each group of subscripts")
    arrays = tuple(asarray(x) for x in operands)
    terms = tuple(_input_term(term, a.ndim) for term, a in zip(written, arrays))
    used: Any = ()
    for term in terms:
        used += term
    output = _output_term(sides, used)
    letters = output + tuple(x for x in characters(_LETTERS) if x in used and x not in output)
    lengths = tuple(_length(letter, terms, arrays) for letter in letters)
    if len(arrays) > 1 or len(letters) > len(output) or len(output) == 0:
        return _summed(terms, arrays, letters, lengths, len(output))
    return view(arrays[0], lengths, _steps(letters, used, arrays[0]))
