# print, f-strings, % and format.
import numpy as np

# %% sep and end
print()
print(1, 2.0, "three", None, True, sep=" | ", end=".\n")
print("a", end="")
print("b", flush=True)
print(1, 2, sep="", end=None)
print("tab\there", 'quote"s', "back\\slash", "two\nlines", "<&>", "{braces}", "  spaces  ", "")
# %% a last line with no end
print(1, end="")
# %% floats have their shortest digits
for x in [0.1, 1e15, 1e16, 123456789.123, 1e-4, 1e-5, 5e-324, 1.7976931348623157e308, 2.5e-7, 100.0]:
    print(x, -x, f"{x}", "%s %r" % (x, x), str(x), repr(x))
# %% specifications of ints
for n in [0, -42, 1234567]:
    print(f"{n:d}|{n:8}|{n:<8}|{n:^8}|{n:+08d}|{n: d}|{n:,}|{n:_}|{n:#x}|{n:b}|{n:o}|{n:*>9}|{n:.2f}|{n:e}")
# %% specifications of floats
for x in [0.0, -1.5, 12345.678, 1e-7, float("inf"), float("nan")]:
    print(f"{x:f}|{x:.0f}|{x:10.3f}|{x:+.2e}|{x:E}|{x:g}|{x:.3}|{x:,.1f}|{x:.1%}|{x:012.2f}|{x:<9}|")
# %% widths known only when it runs
for width in range(4, 7):
    print(f"{3.14159:{width}.{width - 3}f}|{width:>{width}}|")
# %% conversions and expressions in fields
x, a = 2.5, [1, 2]
print(f"{x!r} {x=} {x = :.2f} {a[0] + 1} {{x}} {a} {(x, 1)} {None} {x > 1} {'text'!r} {'left':<6}|{'right':>6}|{x!s:>5}")
# %% bools in fields
for b in [True, False]:
    print(f"{b} {b:d} {b:5} {b!s:5}| {b:.1f}", "%d %s" % (b, b))
# %% percent
for n, x in [(3, 2.5), (-70, 1e-9)]:
    print("%d %5d|%-5d|%05d %+d %x %i" % (n, n, n, n, n, n, n), "%f %.2e %8.3g %g%%" % (x, x, x, x), "%d" % x, "%.1f" % n, "%6s|%-6s|" % (n, "a"))
# %% percent with a tuple in a variable
row = (1, 2.5)
print("%d: %.1f" % row, "%s" % (row,), "%s" % [1, 2])
# %% format
print("{} and {}".format(1, 2.5), "{1} {0} {1:.1f}".format(1, 2), "{a:>4} {b}".format(a=1, b=[2]), format(0.125, ".2f"))
# %% constant strings
TITLE = "Results"
ROW = "{:>4} {:8.3f}"
print("=" * 20, TITLE + ":", len(TITLE), TITLE.upper(), TITLE.center(11, "-"))
print(ROW.format(1, 0.5))
# %% text joined with plus
for k in range(2):
    print("step " + str(k) + ": " + f"{k / 4:.2f}")
# %% a bar whose length is known only when it runs
for k in range(3):
    print(k, "#" * k)
# %% a row joined with spaces
row = [1.5, 2.25]
print(" ".join(f"{x:5.1f}" for x in row), ", ".join(str(x) for x in row), "-".join(map(str, row)))
# %% text in a variable keeps the values that it was made from
a, n = [1], 1
message = f"{a} {n}"
a.append(2)
n += 1
print(message)
# %% all arguments are evaluated before any is printed
def noted(a):
    print("inside")
    a.append(0)
    return 1
a = [5]
print("before", a, f"{a}", noted(a))
# %% an error in an argument prints nothing
print("never", 1 // [0][0])
# %% text that a function returns
def describe(x):
    return f"{x:.1f} m" if x < 1000 else f"{x / 1000:.1f} km"
for x in [5.0, 2500.0]:
    print("distance:", describe(x))
# %% containers
print([1.0, 2.5], (1,), [(1, [2.0])], {1: (2, None)}, {3}, set(), [True], ["a", "b"], (1j, "c"), range(3))
# %% NumPy's scalars
a = np.array([1.5, 2.0])
print(a[0], [a[0]], (np.int32(1), np.True_, np.float32(0.1), np.complex128(1j)), f"{a[0]} {a[0]!r} {a[1]:.2f} {np.float32(0.1)}")
print("%d %.1f %s" % (np.int8(3), a[0], a[1]), f"{np.uint64(18446744073709551615):,}", list(a), a.tolist())
# %% arrays in text
a = np.arange(4).reshape(2, 2)
print(f"a = {a}", "%s" % a[0], [a[1]], repr(a), a.dtype, a.shape)
# %% a specification that does not fit the type
x = [2.5][0]
print(f"{x:d}")  # xvm: same or refused
# %% types
print(type(1), type(2.5).__name__, type(np.ones(1)), type(1) is int, type(1.0) == int)
