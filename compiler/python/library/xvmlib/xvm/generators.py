"""The state of a random generator, on its way from a running Python and back.

`_generators.py` of the package has the other half. Each state is a tuple.
"""

import random
from typing import Any

import numpy as np
from xvmlib.machine import class_of, is_library, rebuild, type_name
from xvmlib.numpy import random as numpy_random
from xvmlib.numpy.random.mt19937 import Twister
from xvmlib.numpy.random.seeding import append_words


def is_generator(value: Any) -> bool:
    """Whether it is a generator or a part of one. Asking by name loads no module."""
    names = ("Generator", "PCG64", "MT19937", "SeedSequence", "RandomState", "Random")
    return type_name(value) in names and is_library(class_of(value))


def _ints(words: Any) -> list[int]:
    return [int(word) for word in words]


def _words(seed: Any) -> Any:
    words: list[int] = []
    append_words(words, seed)
    return np.array(words, np.uint32)


def _with_twister(generator: Any, state: Any) -> Any:
    generator.bits.__adopt__(state)
    return generator


def new_generator(kind: str, state: Any) -> Any:
    if kind == "Generator":
        return np.random.Generator(state[0])
    if kind == "SeedSequence":
        return np.random.SeedSequence(_ints(state[0]), spawn_key=_ints(state[1]), n_children_spawned=state[2])
    if kind == "numpy.random":
        return _with_twister(numpy_random._state, state)
    if kind == "random":
        return _with_twister(random._state, state)  # type: ignore[attr-defined]
    if kind == "RandomState":
        return _with_twister(np.random.RandomState(Twister()), state)
    if kind == "Random":
        return _with_twister(rebuild(random.Random, ("bits",), (Twister(),)), state)
    bits = rebuild(np.random.PCG64 if kind == "PCG64" else np.random.MT19937, ("seed_seq",), state[:1])
    if kind == "PCG64":
        bits.start_outside_loops()
    else:
        Twister.__init__(bits)
    bits.restore_state(state[1:])
    return bits


def state_of(it: Any) -> Any:
    kind = type_name(it)
    if kind == "Generator":
        return (it.bits,)
    if kind == "SeedSequence":
        return (_words(it.entropy), _words(it._key_words), it.n_children_spawned)
    if kind in ("RandomState", "Random"):
        return (it.bits.has_spare_normal, it.bits.spare_normal, *it.bits.saved_state())
    return (it.seed_seq, *it.saved_state())
