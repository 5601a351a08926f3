"""`print`, and the texts that it prints. A text keeps its values, and formats them only then."""

from typing import Any

from xvmlib.builtins import complexes
from xvmlib.builtins.numbers import is_real
from xvmlib.builtins.operators import as_index
from xvmlib.machine import (
    characters,
    format_text,
    has,
    is_constant,
    is_pattern,
    is_plain,
    is_unrolled,
    lazy,
    pieces,
    raw,
    record,
    refuse,
    show,
    string_method,
    text,
    tuple_of,
    type_name,
    unsplit,
    wrong_type,
)
from xvmlib.numpy.dtypes import has_no_axes


def print(*values: Any, sep: Any = None, end: Any = None, flush: Any = False, file: Any = None) -> None:
    if file is not None:
        refuse("`print` writes only to standard output", "leave out `file`")
    between = " " if sep is None else sep
    is_first = True
    for value in values:
        for item in value.items if isinstance(value, Spread) else (value,):
            if not is_first:
                show_value(between, False)
            show_value(item, False)
            is_first = False
    show_value("\n" if end is None else end, False)


@record
class Spread:
    """`*items` among the arguments of `print`, or as those of `zip`."""

    items: Any


def show_value(x: Any, is_repr: bool) -> None:
    name = type_name(x)
    if name == "int" and is_constant(x):
        show("{}", f"{x}")
    elif name == "int" or name == "float":
        show("{}", x)
    elif name == "bool":
        show("{}", "True" if x else "False")
    elif x is None:
        show("None")
    elif name == "complex":
        complexes.show_complex(x)
    elif name == "type":
        type.__show__(x, is_repr)  # type: ignore[attr-defined]
    elif has(x, "__str__") and not is_repr:
        show_value(x.__str__(), False)
    elif has(x, "__repr__"):
        show_value(x.__repr__(), False)
    elif has(x, "__show__"):
        x.__show__(is_repr)
    else:
        refuse(
            f"a '{name}' prints its address in CPython, and cannot be printed in xvm",
            "print its fields or a list of its items, or give its class a `__repr__`",
        )


def snapshot(x: Any) -> Any:
    """A value that will print later as this one does now."""
    if has(x, "__repr__"):
        return Field(x.__repr__(), False, "", ())
    return x if is_plain(x) or not has(x, "__snapshot__") else x.__snapshot__()


@record
class Field:
    value: Any
    is_repr: Any
    spec: Any
    sizes: Any

    def __show__(self, is_repr: bool) -> None:
        if self.spec == "":
            show_value(self.value, self.is_repr == "r")
        elif type_name(self.value) == "complex":
            complexes.show_complex_formatted(self.value, self.spec)
        else:
            show("{:" + self.spec + "}", self.value, *self.sizes)


def field(x: Any, conversion: Any, spec: Any, sizes: Any) -> Any:
    """A part of an f-string. `conversion` is `s`, `r`, `d` for an int, `f` for a float, or empty."""
    if conversion == "d" or conversion == "f":
        if has_no_axes(x):
            return field(x.item(), conversion, spec, sizes)
        if not is_real(x):
            wrong_type(f"%{conversion} format: a real number is required, not {type_name(x)}")
        return field(float(x) if conversion == "f" else int(x) if "float" in type_name(x) else x, "", spec, sizes)
    if conversion == "" and has(x, "__format__"):
        return x.__format__(spec) if len(sizes) == 0 else _unformattable(x)
    if conversion != "r" and has(x, "__str__"):
        return field(x.__str__(), "s", spec, sizes)
    if has(x, "__repr__"):
        return field(x.__repr__(), "s", spec, sizes)
    if conversion == "" and "numpy." in type_name(x) and x.ndim == 0 and "int" not in type_name(x):
        return field(x.item(), "", spec, sizes)
    if spec == "":
        return x if isinstance(x, str) and conversion != "r" else text(Field(snapshot(x), conversion, "", ()))
    return _formatted(x, conversion, spec, tuple(as_index(size) for size in sizes))


def _formatted(x: Any, conversion: Any, spec: Any, sizes: Any) -> Any:
    name, letters = type_name(x), characters(spec)
    if name == "str" and not is_pattern(x):
        return text(Field(pieces(x)[1] if conversion == "r" else x, "", spec, sizes))
    if name == "str":
        only = pieces(x)[0]
        is_number = len(pieces(x)) == 1 and isinstance(only, Field) and only.spec == ""
        return _formatted(only.value, only.is_repr or "s", spec, sizes) if is_number else _unformattable(x)
    if conversion != "":
        if x is None or "bool" in name and (conversion == "s" or name == "bool"):
            return _formatted("None" if x is None else "True" if x else "False", "s", spec, sizes)
        is_like_python = name in ("int", "float") or conversion == "s" and (name == "numpy.float64" or "int" in name)
        if not is_like_python or "." in spec:
            _unformattable(x)
        is_aligned = "<" in spec or ">" in spec or "^" in spec
        bare = text(*letters[:-1]) if letters[-1] == "s" else spec
        return _formatted(x, "", bare if is_aligned else "<" + bare, sizes)
    if "complex" in name:
        return text(Field(complex(x), "", spec, sizes))
    if not is_real(x):
        wrong_type(f"unsupported format string passed to {name}.__format__", "format each number by itself")
    if letters[-1] == "s" or "float" in name and letters[-1] in "dxXobc":
        raise ValueError(f"Unknown format code '{letters[-1]}' for object of type '{name}'")
    if name != "numpy.uint64":
        return text(Field(raw(x), "", spec, sizes))
    if letters[-1] in "eEfFgG%":
        return text(Field(float(x), "", spec, sizes))
    if letters[-1] in "xXob":
        return text(Field(int(x), "", spec, sizes))
    return text(Field(raw(x), "", (text(*letters[:-1]) if letters[-1] == "d" else spec) + "u", sizes))


def _unformattable(x: Any) -> Any:
    refuse(
        f"the printed length of a '{type_name(x)}' is not known in xvm, so it cannot be padded or cut",
        "give each number a format of its own, such as `{x:10.3f}`",
    )


@record
class Joined:
    separator: Any
    items: Any

    def __show__(self, is_repr: bool) -> None:
        for k in range(len(self.items)):
            if k > 0:
                show_value(self.separator, False)
            show_value(self.items[k], False)


@record
class Repeated:
    part: Any
    times: int

    def __show__(self, is_repr: bool) -> None:
        for _ in range(self.times):
            show_value(self.part, False)


def _known(string: Any) -> Any:
    if not is_constant(string) or is_pattern(string):
        refuse("strings are not data in xvm: this one can only be printed", "work with the numbers instead")
    return string


def _constant(string: Any) -> Any:
    return characters(_known(string))


def _checked(item: Any) -> Any:
    if not isinstance(item, str):
        wrong_type(f"sequence item: expected str instance, {type_name(item)} found")
    return item


def _method(name: Any) -> Any:
    return lambda string, *others: string_method(name, *(_known(it) for it in (string, *others)))


class str:
    @unsplit
    def __new__(cls, x: Any = "") -> Any:
        return f"{x!s}"

    def __show__(self: Any, is_repr: bool) -> None:
        if not is_pattern(self):
            show("{}", pieces(self)[1 if is_repr else 0])
            return
        for piece in pieces(self):
            if is_repr and isinstance(piece, str) and (not is_constant(piece) or f"{piece!r}" != "'" + piece + "'"):  # type: ignore[operator]
                refuse("this formatted string cannot be printed inside a container", "print it by itself")
        show("'" if is_repr else "")
        for piece in pieces(self):
            show_value(piece, False)
        show("'" if is_repr else "")

    def format(self, *args: Any, **keywords: Any) -> Any:
        return format_text(_known(self), args, keywords)

    @lazy
    def join(self, iterable: Any) -> Any:
        items = tuple_of(iterable) if is_unrolled(iterable) else None
        if items is None:
            return text(Joined(self, list(_checked(item) for item in iterable)))
        return text(*tuple(text(self if k > 0 else "", _checked(item)) for k, item in enumerate(items)))

    startswith = _method("startswith")
    endswith = _method("endswith")
    removeprefix = _method("removeprefix")
    isdigit = _method("isdigit")
    lower = _method("lower")
    upper = _method("upper")
    strip = _method("strip")

    def __mul__(self, times: Any) -> Any:
        return text(Repeated(self, as_index(times)))

    def __rmul__(self, times: Any) -> Any:
        return self * times

    def rjust(self, width: Any, fillchar: Any = " ") -> Any:
        return f"{self:{fillchar}>{width}}"

    def ljust(self, width: Any, fillchar: Any = " ") -> Any:
        return f"{self:{fillchar}<{width}}"

    def center(self, width: Any, fillchar: Any = " ") -> Any:
        spare = max(as_index(width) - len(self), 0)
        left = spare // 2 + (spare & width & 1)
        return fillchar * left + self + fillchar * (spare - left)

    def __len__(self) -> int:
        return len(_constant(self))

    def __getitem__(self, key: Any) -> Any:
        return text(*_constant(self)[key]) if isinstance(key, slice) else _constant(self)[key]

    def __iter__(self) -> Any:
        return _constant(self)

    def __bool__(self) -> Any:
        return self != ""  # type: ignore[comparison-overlap]


@unsplit
def repr(x: Any) -> Any:
    return f"{x!r}"


@unsplit
def format(value: Any, format_spec: Any = "") -> Any:
    return f"{value:{format_spec}}"


def bin(x: Any) -> Any:
    return f"{as_index(x):#b}"


def oct(x: Any) -> Any:
    return f"{as_index(x):#o}"


def hex(x: Any) -> Any:
    return f"{as_index(x):#x}"
