# Inner functions, and the variables that they share.

# %% a closure sees later assignments
def outer():
    k = 1
    f = lambda x: x * k
    first = f(10)
    k = 2
    return first, f(10)
print(outer())
# %% a closure sees a variable that is assigned after it is made
def outer():
    def f():
        return late + 1
    late = 4.5
    return f()
print(outer())
# %% a closure sees a change of type
def outer():
    k = 1
    def f():
        return k * 2
    print(f())
    k = 0.25
    print(f())
outer()
# %% closures made in a loop share its variable
def outer():
    fs = []
    for k in range(3):
        fs.append(lambda: k)
    return [f() for f in fs]
print(outer())
# %% closures made in a comprehension share its variable
print([f(1) for f in [lambda x: x + k for k in range(3)]])  # xvm: same or refused
# %% a default fixes the value
print([f(1) for f in [lambda x, k=k: x + k for k in range(3)]])
# %% closures at the top level read the global
fs = []
for k in range(3):
    fs.append(lambda: k * 10)
k = 7
print([f() for f in fs])
# %% each call has its own variables
def counter(start):
    count = start
    def bump(by=1):
        nonlocal count
        count += by
        return count
    return bump
a, b = counter(0), counter(100)
print(a(), a(), b(), a(5), b())
# %% two closures share a variable
def account():
    balance = 0
    def put(x):
        nonlocal balance
        balance += x
    def get():
        return balance
    return put, get
put, get = account()
print(get())
put(2)
print(get())
put(0.5)
print(get())
# %% nonlocal through two levels
def a():
    x = 1
    def b():
        def c():
            nonlocal x
            x *= 3
        c()
        c()
        return x
    return b() + x
print(a())
# %% an operand is read before the call that changes it
def outer():
    x = 1
    def bump():
        nonlocal x
        x += 10
        return 0
    y = x + bump() + x
    x += bump()
    return x, y
print(outer())
# %% nonlocal in a hot loop
def outer(n):
    state = 12345
    def draw():
        nonlocal state
        state = (state * 1103515245 + 12345) % 2147483648
        return state / 2147483648
    return sum(draw() < 0.5 for _ in range(n)), state
print(outer(100_000))
# %% an inner function that calls itself
def queens(n):
    columns, found = [], 0
    def place(row):
        nonlocal found
        if row == n:
            found += 1
            return
        for c in range(n):
            if all(c != d and abs(c - d) != row - r for r, d in enumerate(columns)):
                columns.append(c)
                place(row + 1)
                columns.pop()
    place(0)
    return found
print(queens(6))
# %% inner functions that call each other
def parity(n):
    def even(k):
        return k == 0 or odd(k - 1)
    def odd(k):
        return k != 0 and even(k - 1)
    return even(n)
print(parity(10), parity(7))
# %% composition
def compose(f, g):
    return lambda x: f(g(x))
def derivative(f, h=0.125):
    return lambda x: (f(x + h) - f(x - h)) / (2 * h)
cube = lambda x: x * x * x
print(compose(cube, compose(abs, cube))(-2), derivative(derivative(cube))(2.0))
# %% a function wrapped again in each iteration
def shifted(f, by):
    return lambda x: f(x) + by  # xvm: same or refused
f = abs
for k in (1, 2, 3):
    f = shifted(f, k)
print(f(-1))
# %% a closure keeps its array alive
import numpy as np
def table(n):
    values = np.arange(n) * 1.5
    return lambda k: values[k]
f, g = table(4), table(6)
junk = [np.ones(4) for _ in range(10)]
print(f(3), g(5), len(junk))
# %% a parameter that is captured and assigned
def outer(x):
    f = lambda: x
    x = x + 1
    return f()
print(outer(1))
# %% an inner name hides an outer one
x = 1
def outer():
    x = 2
    def inner():
        x = 3
        return x
    def reader():
        global x
        return x
    return inner(), x, reader()
print(outer(), x)
# %% a global that a function makes
def setup(n):
    global table, size
    size = n
    table = [k * k for k in range(n)]
def last():
    return table[size - 1]
setup(3)
print(last())
setup(5)
print(last(), table)
# %% a global changes its type
step = 1
def advance(x):
    return x + step
print(advance(1))
step = 0.5
print(advance(1))
# %% a global changed in the loop that tests it
done = False
count = 0
def work():
    global done, count
    count += 1
    done = count >= 50_000
while not done:
    work()
print(count)
# %% a global is the variable of a loop
def current():
    return i * i
total = 0
for i in range(4):
    total += current()
print(total)
# %% a global is read before the call that changes it
x = 1
def bump():
    global x
    x *= 10
    return x
print(x + bump(), x, [x, bump(), x])
x += bump()
print(x)
# %% a free variable that is not yet assigned
def outer(n):
    def f():
        return y
    if n > 1:
        y = 1
    return f()
print(outer(2))
print(outer(1))
