# Forks, segments and reports.
import numpy as np
import xvm
from xvm import fork, put, take

# %% results of every kind
def same(x):
    return x
for value in (1, 2.5, None, 1j, (1, [2.0]), {1: 2}, np.arange(4).reshape(2, 2).T, [np.ones(2)], np.int8(3)):
    print(fork(same, value).result())
# %% keywords, defaults and lambdas
def f(a, b=2, c=3):
    return a + b * c
k = 5
print(fork(f, 1, c=0.5).result(), fork(lambda x: x * k, 2).result(), fork(abs, -1).result())
# %% a list of tasks
def work(n):
    return sum(k * k for k in range(n))
tasks = [fork(work, n * 1000) for n in range(8)]
print([t.result() for t in reversed(tasks)])
# %% recursion
def fib(n):
    if n < 10:
        return n if n < 2 else fib(n - 1) + fib(n - 2)
    left = fork(fib, n - 1)
    return fib(n - 2) + left.result()
print(fib(18))
# %% arguments and globals are seen as they were at the fork
scale, items, a = 2, [1, 2], np.ones(3)
def total(items, a):
    return (sum(items) + a.sum()) * scale
task = fork(total, items, a[1:])
items.append(100)
a[:] = 50
scale = 0
print(task.result())
# %% lines arrive at the join
def talk(n):
    print("task", n)
first, second = fork(talk, 1), fork(talk, 2)
print("main")
second.result()
print("between")
first.result()
# %% an error arrives at the join
def fail(n):
    print("failing")
    return 1 / n
task = fork(fail, 0)
print("main")
task.result()
# %% a result is asked for twice
def make():
    print("once")
    return [1]
task = fork(make)
task.result().append(2)
print(task.result())
# %% a task that a function returns
def start(n):
    return fork(np.arange, n)
task = start(3)
print(task.result())
# %% an object as argument and result
class Body:
    def __init__(self, x):
        self.x = x
    def moved(self, by):
        return Body(self.x + by)
print(fork(Body(np.ones(2)).moved, 2).result().x)
# %% a result cannot keep the sharing within it
def make():
    a = np.zeros(3)
    return a, a[1:]
task = fork(make)  # xvm: raises ValueError
whole, part = task.result()
part[0] = 1
print(whole)
# %% nor a list that it holds twice
def make():
    return [[0]] * 2
task = fork(make)  # xvm: raises ValueError
rows = task.result()
rows[0][0] = 1
print(rows)
# %% a result may hold the rows of one array
def make():
    return [row for row in np.eye(3)], {1: [2.0], 3: [4.0]}
print(fork(make).result())
# %% a task that always fails
def fail():
    raise ValueError("no")
task = fork(fail)
print("before")
task.result()
# %% a result may be changed
def make(n):
    return [np.zeros(n)]
parts = fork(make, 2).result()
parts[0] += 1
parts.append(np.ones(1))
print(parts)
# %% a parallel loop in a task
def squares(n):
    out = np.zeros(n)
    for i in xvm.prange(n):
        out[i] = i * i
    return out
print(fork(squares, 1000).result().sum())
# %% a generator of the task's own
def draw(seed):
    return np.random.default_rng(seed).random(2)
print([t.result() for t in [fork(draw, seed) for seed in range(3)]])
# %% a write to an argument
def spoil(a):
    a[0] = 1  # xvm: refused
fork(spoil, np.zeros(2)).result()
# %% a write to an argument through a view and a call
def spoil(a):
    a += 1  # xvm: refused
def outer(a):
    spoil(a[1:])
fork(outer, np.zeros(2)).result()
# %% an append to an argument
def spoil(items):
    items.append(1)  # xvm: refused
fork(spoil, [0]).result()
# %% a write to a global
count = 0
def spoil():
    global count
    count = 1  # xvm: same or refused
fork(spoil).result()
print(count)
# %% a value is put and taken
put("x", 2.5)
put("row", np.arange(3), 1, 2, takes=2)
print(take("x"), take("row", 1, 2), take("row", 1, 2))
# %% a task waits for a value
def double():
    put("answer", take("question") * 2)
task = fork(double)
put("question", 21)
print(take("answer"))
task.result()
# %% neighbours exchange their edges
def part(rank, size):
    u = np.full(4, float(rank))
    for step in range(5):
        put("edge", u[-1], step, rank)
        u = (u + np.roll(u, 1)) / 2
        u[0] = take("edge", step, (rank - 1) % size)
    return u
tasks = [fork(part, rank, 3) for rank in range(3)]
print(np.concatenate([t.result() for t in tasks]))
# %% placement, migration, checkpoints and progress change no value
total = 0
for k in range(3):
    total += fork(abs, -k, requires="true", rank="1").result()
    xvm.migrate()
    xvm.checkpoint()
    xvm.progress(k + 1, 3)
print(total)
# %% outputs
xvm.output("count", 3)
xvm.output("values", np.array([0.5, 2.0]))
# %% main with inputs gives a result
def main(n: int = 4, rate=0.5):
    """Scales a range."""
    print("in main")
    return np.arange(n) * rate
if __name__ == "__main__":
    print("not imported")
# %% main with inputs gives named outputs
def main(n=3):
    return {"square": n * n, "half": n / 2}
