"""Python's `collections`."""

from typing import Any

from xvmlib.collections.deques import deque as deque
from xvmlib.collections.mappings import Counter as Counter
from xvmlib.collections.mappings import defaultdict as defaultdict
from xvmlib.machine import is_constant, is_unrolled, lazy, named_tuple, refuse
from xvmlib.typing import NamedTuple


@lazy
def namedtuple(typename: str, field_names: Any) -> Any:
    names = tuple(field_names) if is_unrolled(field_names) else (field_names,)
    if not is_constant(names):
        refuse("the names of these fields are not known when compiling", "write them in the call")
    return named_tuple(typename, NamedTuple, *names)
