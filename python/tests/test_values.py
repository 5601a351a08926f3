"""Values other than arrays go in and come out with CPython's types."""

import collections
import dataclasses
import functools
import math
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import xvm


class Point(NamedTuple):
    x: float
    y: float = 1.5

    def norm(self):
        return math.hypot(self.x, self.y)


@dataclasses.dataclass
class Body:
    position: np.ndarray
    mass: float = 1.0
    path: list = dataclasses.field(default_factory=list)

    def move(self, step):
        self.position += step
        self.path.append(float(self.position[0]))


class Tank:
    made = 0

    def __init__(self, level):
        self.__level = level
        Tank.made += 1

    @property
    def level(self):
        return self.__level

    @level.setter
    def level(self, level):
        self.__level = max(level, 0.0)

    @staticmethod
    def full():
        return Tank(1.0)

    @xvm.jit
    def drain(self, amount):
        self.level -= amount
        return self.level


@pytest.mark.parametrize(
    "value",
    [
        None, True, -(2**63), -0.0, math.nan, 1 - 2j, "größe", np.float32(0.1), np.uint64(2**64 - 1), np.bool_(True),
        np.complex64(1j), (), (1, (2.0, None)), tuple(range(100)), range(1, 9, 2), slice(1, None), np.dtype("int8"), np.float32,
        [], [1, 2.5], [[1], [], [2, 3]], [None, np.ones(2)], ["a", "b"], {1: 2.0}, {"n": 3, "dt": 0.1, "grid": np.ones(2)}, {1, 2},
        frozenset([3]), collections.deque([1, 2], 3), collections.Counter([1, 1]), collections.defaultdict(list, {1: [2]}),
        Point(1.0), Body(np.zeros(2)), math.sqrt, np.sin,
    ],
    ids=repr,
)  # fmt: skip
def test_a_value_comes_back(same, value):
    same(lambda it: it, value)


def test_containers_are_changed_in_place(same):
    def change(items, table, seen, queue):
        items[0].append(len(items))
        items.append([7])
        table["n"] += 1
        seen.add(5)
        queue.appendleft(0)
        return {k: k * 0.5 for k in items[0]}

    same(change, [[1], [2]], {"n": 1}, {1}, collections.deque([1, 2], 2))


def test_a_change_that_compares_equal_is_still_made(same):
    def change(a, b):
        a[0], b[0] = -0.0, 1.0

    same(change, [0.0], [1])


def test_one_list_under_two_names_stays_one():
    def append(a, b):
        a.append(1)
        return b[0], len(b[0])

    inner, compiled = [0], xvm.jit(append)
    assert compiled([0], [[0], [5]]) == ([0], 1)
    found, length = compiled(inner, [inner, [5]])
    assert found is inner and length == 2 and inner == [0, 1]


def test_a_list_that_is_only_read_is_not_written():
    items = [0.5 * k for k in range(5)]
    before = list(items)
    assert xvm.jit(lambda items: sum(items))(items) == 5
    assert all(a is b for a, b in zip(items, before))


def test_objects(same):
    def step(bodies, at):
        for body in bodies:
            body.move(at.norm())
        bodies[0].mass, bodies[0].age = 2.0, 1
        return Body(np.ones(1)), at._replace(x=0.0), Point(2.0)

    same(step, [Body(np.zeros(2)), Body(np.ones(2), 3.0)], Point(3.0, 4.0))


def test_methods_properties_and_class_variables():
    tank, before = Tank(3.0), Tank.made
    assert (tank.drain(1.0), tank.drain(5.0), tank.level) == (2.0, 0.0, 0.0)
    assert xvm.jit(lambda: Tank.full())().level == 1.0
    assert Tank.made == before + 1


def test_an_object_may_hold_what_only_other_code_uses():
    body = Body(np.zeros(1))
    body.log = log = Path("log")
    xvm.jit(lambda it: it.move(2.0))(body)
    assert body.path == [2.0] and body.log is log
    with pytest.raises(xvm.CompileError, match="PosixPath|WindowsPath"):
        xvm.jit(lambda it: it.log.exists())(body)


def test_functions_as_arguments(same):
    def apply(f, x, *more, scale=2, **named):
        return f(x) * scale + len(more)

    for f in (math.exp, lambda x: x + 1, lambda x: x - 1, functools.partial(pow, 2.0), functools.cache(abs)):
        assert xvm.jit(apply)(f, 0.0, 1, scale=3) == apply(f, 0.0, 1, scale=3)
    same(lambda body: xvm.fork(Point.norm, body).result(), Point(3.0, 4.0))


@pytest.mark.parametrize(
    ("make", "draw"),
    [
        (np.random.default_rng, lambda it: (it.normal(), it.integers(9, dtype=np.int32), it.spawn(1)[0].random())),
        (lambda seed: np.random.Generator(np.random.MT19937(seed)), lambda it: it.random()),
        (np.random.RandomState, lambda it: it.randn()),
        (random.Random, lambda it: it.gauss(0, 1)),
    ],
)
def test_a_generator_goes_on_from_where_the_call_left_it(make, draw):
    ours, theirs, compiled = make(5), make(5), xvm.jit(draw)
    found = [step(ours) for step in (compiled, draw, compiled, compiled, draw)]
    assert np.ravel(found) == pytest.approx(np.ravel([draw(theirs) for _ in found]), rel=1e-14)


def test_a_generator_comes_back():
    made = xvm.jit(lambda: np.random.default_rng(3))()
    assert made.random() == np.random.default_rng(3).random()


def test_the_modules_own_generators_go_on():
    def draw():
        return np.random.rand(), random.random()

    def sequence(step):
        np.random.seed(1)
        random.seed(2)
        return [step(), draw(), step(), draw()]

    assert sequence(xvm.jit(draw)) == sequence(draw)


def test_an_unseeded_generator_takes_the_seed_of_the_options():
    draw = xvm.jit(lambda: np.random.default_rng().random())
    assert draw() != draw()
    with xvm.options(seed=1):
        assert draw() == draw()


def test_a_value_that_contains_itself_is_refused():
    items = []
    items.append(items)
    with pytest.raises(xvm.CompileError, match="contains itself"):
        xvm.jit(lambda items: len(items))(items)
