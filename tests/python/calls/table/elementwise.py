"""Ufuncs, operators, and the other functions that work element by element."""

from calls.closeness import equal, summed, ulps
from calls.rows import rows

ANY = "vector matrix lazy scalar number list"
FEW = "vector scalar number"
# Complex products use fused multiplication on some processors, and overflow at other points.
WILD = "c:special c:extreme"

UNARY = "np.@f(a)"
ALL_PAIRS = "np.@f(a[:, None], b)"
MIXED = "np.@f(a, o)"


def binary(names: str, **options) -> list:
    return [
        *rows(names, ALL_PAIRS, on="vector", **options),
        *rows(names, MIXED, on=FEW, **options),
    ]


ROWS = [
    *rows("negative positive conjugate isnan isinf isfinite logical_not", UNARY, on=ANY),
    *rows("floor ceil trunc rint fix fabs signbit spacing modf frexp invert", UNARY, on=FEW),
    *rows("isposinf isneginf bitwise_count real imag iscomplex isreal", UNARY, on=FEW),
    *rows("conj conjugate", "a.@f()", on="vector scalar"),
    *rows("iscomplexobj isrealobj nan_to_num real_if_close", UNARY, on=FEW),
    *rows("sqrt square reciprocal absolute sign", UNARY, on=ANY, skip="c"),
    *rows("sqrt absolute sign", UNARY, on=FEW, closeness=ulps, skip="b i u f"),
    *rows("square reciprocal", UNARY, on=FEW, closeness=ulps, skip=f"b i u f {WILD}"),
    *rows("exp log sin cos tan sinh cosh tanh cbrt angle", UNARY, on=FEW, closeness=ulps),
    *rows("arcsin arccos arctan arcsinh arccosh arctanh", UNARY, on=FEW, closeness=ulps),
    *rows("log2 log10 degrees radians", UNARY, on=FEW, closeness=ulps),
    *rows("exp2 expm1 log1p", UNARY, on=FEW, closeness=ulps, skip="c:extreme"),
    *rows("sinc", UNARY, on=FEW, closeness=summed, skip=WILD),
    *rows("abs conj bitwise_not bitwise_invert rad2deg deg2rad", "np.@f(np.arange(-2, 3))"),
    *rows("asin acos atan asinh acosh atanh", "np.@f([0.25, 1.5])", closeness=ulps),
    *rows(
        "true_divide mod pow atan2 bitwise_left_shift bitwise_right_shift",
        "np.@f([7, -7], 2)",
        closeness=ulps,
    ),
    *binary("add subtract remainder fmod gcd lcm"),
    *binary("floor_divide divmod", skip="f:extreme"),
    *rows("floor_divide", ALL_PAIRS, on="vector", closeness=ulps, skip="b i u c"),
    *binary("copysign heaviside nextafter ldexp"),
    *binary("less less_equal greater greater_equal equal not_equal"),
    *binary("logical_and logical_or logical_xor"),
    *binary("bitwise_and bitwise_or bitwise_xor left_shift right_shift"),
    *binary("multiply divide", skip="c"),
    *binary("multiply divide", closeness=ulps, skip=WILD),
    *binary("maximum minimum fmax fmin", closeness=equal),
    *binary("hypot arctan2", closeness=ulps),
    *rows("hypot nextafter", "np.@f(a, np.uint16(3))", on="vector", closeness=ulps),
    *binary("logaddexp logaddexp2", closeness=summed),
    *binary("power float_power", closeness=ulps, skip="c"),
    *rows("power float_power", "np.@f(a, b / 4)", on=FEW, closeness=summed, skip=WILD),
    *rows("+ - // % & << < ==", "a @f 3", "-2 @f a", "a @f 300", on="vector scalar"),
    *rows("+ * / // >=", "a @f 0.1", "a @f o", on="vector scalar", closeness=ulps, skip=WILD),
    *rows("2 3 -1 0.5 0 1.5", "a ** @f", on="vector scalar", closeness=ulps, skip=WILD),
    *rows("", "2 ** a", "a * 1j", "abs(a)", "-a", "~a", on="vector", closeness=ulps, skip=WILD),
    *rows("", "divmod(a, b)", "np.ldexp(a, 3)", "np.power(a, 0.5)", on="vector", skip="c"),
    *rows("add less", "np.@f(a, b)", "np.@f.outer(a, b)", on=f"{ANY} cube written"),
    *rows(
        "",
        "np.add(a, b, out=a)",
        "np.subtract(a, b, o)",
        "np.negative(a[::-1], out=a)",
        "np.less(a, b, out=o)",
        "np.add(a, b, dtype=np.float32)",
        "np.add(a, b, dtype=np.int16)",
        "np.less(a, b, dtype=bool)",
        "np.add(a, b, out=a, where=b != 0)",
        "(np.add.at(a, [0, 0, -1], b[0]), a)",
        on="vector matrix",
    ),
    *rows("round", UNARY, "np.around(a, 1)", "a.round(2)", on=FEW),
    # An int that is rounded beyond its type becomes what the processor makes of it.
    *rows("", "np.round(a, -1)", on=FEW, skip="u:special u:extreme"),
    *rows("", "np.nan_to_num(a, nan=-1, posinf=9, neginf=-9)", on="vector"),
    *rows("", "np.nan_to_num(a, copy=False)", on="vector"),
    *rows("", "np.angle(a, deg=True)", on="vector", closeness=ulps),
    *rows("", "np.where(a, b, o)", "np.where(a, 1, b)", "np.where(a, b, 0.5)", on=ANY),
    *rows("", "np.where(a, b, 300)", "np.where(a, -1, 2.5)", on="vector"),
    *rows("", "np.select([a > b, a == b], [a, o], 3)", on="vector matrix"),
    *rows("", "np.clip(a, 0, 2)", "np.clip(a, b, o)", on=ANY, closeness=equal, skip=WILD),
    *rows(
        "",
        "np.clip(a, -0.5, 1.5)",
        "a.clip(min=1)",
        "np.clip(a, None, 300)",
        "np.clip(a, -300, 300)",
        "np.clip(a, 3, 1)",
        "np.clip(a, 1, 3, out=a)",
        on="vector",
        closeness=equal,
        skip=WILD,
    ),
    *rows("isclose allclose array_equal", MIXED, "np.@f(a, a, equal_nan=True)", on=ANY),
    *rows("", "np.isclose(a[:, None], b, 0.25, 0.55)", on="vector"),
    *rows("", "np.piecewise(a, [a == b, a != 0], [lambda x: x + x, 3, abs])", on="vector matrix", skip="c"),
    *rows(
        "",
        "np.apply_along_axis(lambda x: x[-1], 0, a)",
        "np.apply_along_axis(np.tile, 0, a, (2, 1))",
        on="list matrix cube",
    ),
    *rows("", "np.polyval([2, -1, 3], a)", on=ANY, closeness=summed, skip=f"{WILD} f:extreme"),
    *rows("", "np.polyval(a, o)", on="written", closeness=summed, skip="special extreme"),
    *rows("", "np.vectorize(lambda x, y: x if x != 0 else y)(a, b)", on=ANY, skip="u:special u:extreme"),
    *rows("", "np.vectorize(lambda x: x != 1, otypes=[float])(a)", on="vector", skip="u:special u:extreme"),
]
