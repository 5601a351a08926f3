"""The exceptions. Nothing can catch one, so it is only its class and its message."""

from typing import Any

from xvmlib.builtins.text import field
from xvmlib.machine import make, record


@record
class BaseException:
    message: Any

    def __new__(cls, *args: Any) -> Any:
        if len(args) == 0:
            return make(cls, "")
        return make(cls, field(args[0] if len(args) == 1 else args, "s", "", ()))


class Exception(BaseException): ...


class ArithmeticError(Exception): ...


class AssertionError(Exception): ...


class AttributeError(Exception): ...


class FloatingPointError(ArithmeticError): ...


class LookupError(Exception): ...


class IndexError(LookupError): ...


class KeyError(LookupError):
    def __new__(cls, *args: Any) -> Any:
        return make(cls, field(args[0], "r", "", ()) if len(args) == 1 else "")


class MemoryError(Exception): ...


class NameError(Exception): ...


class OverflowError(ArithmeticError): ...


class RuntimeError(Exception): ...


class NotImplementedError(RuntimeError): ...


class RecursionError(RuntimeError): ...


class StopIteration(Exception): ...


class TypeError(Exception): ...


class ValueError(Exception): ...


class ZeroDivisionError(ArithmeticError): ...
