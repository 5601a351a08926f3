"""The state of a random generator, on its way into a call and back.

`xvmlib/xvm/generators.py` of the compiler's library has the other half.
"""

import random
from typing import Any

import numpy as np

_WORD = 1 << 64
_NO_HALF = -1
_CLASSES: dict[str, Any] = {
    cls.__name__: cls
    for cls in (
        np.random.Generator, np.random.PCG64, np.random.MT19937, np.random.SeedSequence, np.random.RandomState, random.Random,
    )
}  # fmt: skip
# The generators that these modules' functions draw from.
OWN: dict[str, Any] = {"numpy.random": np.random.random.__self__, "random": random.random.__self__}  # type: ignore[attr-defined]


def kind_of(value: Any) -> str | None:
    own = (name for name, generator in OWN.items() if generator is value)
    return next(own, type(value).__name__ if type(value) in _CLASSES.values() else None)


def _halves(number: int) -> list[int]:
    """As signed words, the high one first."""
    return [(word + _WORD // 2) % _WORD - _WORD // 2 for word in divmod(number, _WORD)]


def _whole(high: int, low: int) -> int:
    return high % _WORD * _WORD + low % _WORD


def _words(seed: Any) -> list[int]:
    if not isinstance(seed, (int, np.integer)):
        return [word for part in seed for word in _words(part)]
    return [int(seed) >> shift & 0xFFFFFFFF for shift in range(0, max(int(seed).bit_length(), 1), 32)]


def state_of(it: Any) -> tuple[Any, ...] | None:
    """`None` for a generator that xvm lacks."""
    if isinstance(it, np.random.Generator):
        return (it.bit_generator,) if kind_of(it.bit_generator) else None
    if isinstance(it, np.random.SeedSequence):
        words = (np.array(_words(part), np.uint32) for part in (it.entropy, it.spawn_key))
        return (*words, it.n_children_spawned) if it.pool_size == 4 else None
    if isinstance(it, random.Random):
        _, (*key, position), spare = it.getstate()
        return (spare is not None, spare or 0.0, np.array(key, np.uint32), position)
    if isinstance(it, np.random.RandomState):
        whole: Any = it.get_state(legacy=False)
        is_twister, inner = whole["bit_generator"] == "MT19937", whole["state"]
        return (bool(whole["has_gauss"]), whole["gauss"], inner["key"], inner["pos"]) if is_twister else None
    whole, inner = it.state, it.state["state"]
    if not isinstance(it.seed_seq, np.random.SeedSequence):
        return None
    if isinstance(it, np.random.MT19937):
        return (it.seed_seq, inner["key"], inner["pos"])
    return (
        it.seed_seq,
        *_halves(inner["state"]),
        *_halves(inner["inc"]),
        whole["uinteger"] if whole["has_uint32"] else _NO_HALF,
    )


def restore(kind: str, it: Any, state: list[Any]) -> Any:
    """Gives `it` the state, or a new generator if it is `None`."""
    if kind == "Generator":
        return np.random.Generator(state[0]) if it is None else it
    if kind == "SeedSequence":
        entropy, key, children = state[0].tolist(), tuple(state[1].tolist()), state[2]
        if it is None:
            return np.random.SeedSequence(
                entropy[0] if len(entropy) == 1 else entropy, spawn_key=key, n_children_spawned=children
            )
        # NumPy lets nothing else change the count.
        it.spawn(max(children - it.n_children_spawned, 0))
        return it
    if it is None:
        it = _CLASSES[kind](state[0] if kind in ("PCG64", "MT19937") else 0)
    if kind == "Random":
        it.setstate((3, (*state[2].tolist(), state[3]), state[1] if state[0] else None))
    elif kind == "RandomState":
        it.set_state(("MT19937", state[2], state[3], int(state[0]), state[1]))
    elif kind == "MT19937":
        it.state = {"bit_generator": kind, "state": {"key": state[1], "pos": state[2]}}
    else:
        inner = {"state": _whole(*state[1:3]), "inc": _whole(*state[3:5])}
        it.state = {
            "bit_generator": kind,
            "state": inner,
            "has_uint32": int(state[5] != _NO_HALF),
            "uinteger": max(state[5], 0),
        }
    return it
