"""The class `dict` and its views."""

from collections.abc import Iterator
from typing import Any

from xvmlib.builtins.hashing import Entries, Table, hash_of, key_error
from xvmlib.builtins.iteration import is_same_item
from xvmlib.builtins.sets import SetOperators, show_items
from xvmlib.builtins.text import show_value, snapshot
from xvmlib.machine import force, lazy, natural, record, show, type_name, wrong_type


class dict(Table):
    value_list: list[Any]

    @lazy
    def __init__(self, items: Any = (), /, **named: Any) -> None:
        self.start_empty()
        self.value_list = []
        dict.update(self, items, **named)

    def columns(self) -> tuple[list[Any], ...]:
        return (self.hashes, self.key_list, self.value_list)

    def raise_changed(self, old_count: int) -> None:
        if len(self) == old_count:
            raise RuntimeError("dictionary keys changed during iteration")
        raise RuntimeError("dictionary changed size during iteration")

    def value_at(self, entry: int) -> Any:
        return self.value_list[natural(entry)]

    def item_at(self, entry: int) -> tuple[Any, Any]:
        return (self.key_at(entry), self.value_at(entry))

    def __getitem__(self, key: Any) -> Any:
        entry = self.entry_of(key)
        if entry < 0:
            return self.__missing__(key)
        return self.value_at(entry)

    def __missing__(self, key: Any) -> Any:
        raise key_error(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        code = hash_of(key)
        entry = self.find(key, code)
        if entry < 0:
            self.append_key(key, code)
            self.value_list.append(value)
        else:
            self.value_list[natural(entry)] = value

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, dict) and self.items() == other.items()

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __or__(self, other: Any) -> "dict":
        if not isinstance(other, dict):
            wrong_type(f"unsupported operand type(s) for |: 'dict' and '{type_name(other)}'")
        result = self.copy()
        result.update(other)
        return result

    @lazy
    def __ior__(self, other: Any) -> "dict":
        self.update(other)
        return self

    def __show__(self, is_repr: bool) -> None:
        show("{{")
        for entry in self.entries():
            if entry != self.first_entry:
                show(", ")
            show_value(self.key_at(entry), True)
            show(": ")
            show_value(self.value_at(entry), True)
        show("}}")

    def __snapshot__(self) -> "dict":
        result = self.new_empty()
        for key, value in self.items():
            result[key] = snapshot(value)
        return result

    def new_empty(self) -> "dict":
        """One of the same class."""
        return dict()

    def copy(self) -> "dict":
        result = self.new_empty()
        dict.update(result, self)
        return result

    @staticmethod
    @lazy
    def fromkeys(keys: Any, value: Any = None) -> "dict":
        shared = force(value)
        return dict((key, shared) for key in keys)

    def get(self, key: Any, default: Any = None) -> Any:
        entry = self.entry_of(key)
        if entry < 0:
            return default
        return self.value_at(entry)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        entry = self.entry_of(key)
        if entry < 0:
            self[key] = default
            return default
        return self.value_at(entry)

    def pop(self, key: Any, *default: Any) -> Any:
        if len(default) > 1:
            wrong_type("pop expected at most 2 arguments")
        entry = self.entry_of(key)
        if entry < 0:
            if len(default) == 0:
                raise key_error(key)
            return default[0]
        value = self.value_at(entry)
        self.delete_entry(entry)
        return value

    def popitem(self) -> tuple[Any, Any]:
        if len(self) == 0:
            raise KeyError("popitem(): dictionary is empty")
        entry = len(self.hashes) - 1
        item = self.item_at(entry)
        self.delete_entry(entry)
        return item

    @lazy
    def update(self, items: Any = (), /, **named: Any) -> None:
        for key, value in items.items() if isinstance(items, dict) else items:
            self[key] = value
        if len(named) != 0:
            dict.update(self, named)

    def keys(self) -> "dict_keys":
        return dict_keys(self)

    def values(self) -> "dict_values":
        return dict_values(self)

    def items(self) -> "dict_items":
        return dict_items(self)


class View:
    """What the three views share. Each has its own `read`."""

    table: dict

    def __len__(self) -> int:
        return len(self.table)

    def __bool__(self) -> bool:
        return len(self.table) != 0

    def __iter__(self: Any) -> Iterator[Any]:
        for entry in self.table.entries():
            yield self.read(entry)

    def __sequence__(self: Any) -> Entries:
        return self.table.sequence_of(lambda entry: self.read(entry))

    def __show__(self, is_repr: bool) -> None:
        show(f"{type_name(self)}([")
        show_items(self)
        show("])")


@record
class dict_keys(View, SetOperators):
    table: dict

    def read(self, entry: int) -> Any:
        return self.table.key_at(entry)

    def __contains__(self, key: Any) -> bool:
        return key in self.table

    def __snapshot__(self) -> "dict_keys":
        return self.table.copy().keys()


@record
class dict_values(View):
    table: dict

    def read(self, entry: int) -> Any:
        return self.table.value_at(entry)

    def __contains__(self, wanted: Any) -> bool:
        for value in self:
            if is_same_item(value, wanted):
                return True
        return False

    def __snapshot__(self) -> "dict_values":
        return self.table.__snapshot__().values()


@record
class dict_items(View, SetOperators):
    table: dict

    def read(self, entry: int) -> tuple[Any, Any]:
        return self.table.item_at(entry)

    def __contains__(self, item: Any) -> bool:
        if not isinstance(item, tuple) or len(item) != 2:
            return False
        entry = self.table.entry_of(item[0])
        return entry >= 0 and bool(is_same_item(self.table.value_at(entry), item[1]))

    def __snapshot__(self) -> "dict_items":
        return self.table.__snapshot__().items()


def keyword_values(options: Any, names: Any) -> Any:
    """For `**options`: the value of each name in a tuple, which is empty if it has none."""
    if not isinstance(options, dict):
        wrong_type(f"argument after ** must be a mapping, not {type_name(options)}")
    for key in options:
        if key not in names:
            raise TypeError(f"got an unexpected or repeated keyword argument {key!r}")
    return tuple((options[name],) if name in options else () for name in names)
