//! Python programs of any length, and some that would be specialised without end.

/// A program is its `start`, a `part` for each number from 1, and its `end`. In those, `{n}` is the
/// number, `{before}` the one before it and `{half}` half of it. So every part is reached.
pub struct Shape {
    pub name: &'static str,
    start: &'static str,
    part: &'static str,
    end: &'static str,
}

impl Shape {
    pub fn with_lines(&self, lines: usize) -> String {
        let fill = |text: &str, n: usize| {
            let numbers = [("{n}", n), ("{before}", n - 1), ("{half}", n / 2)];
            numbers.iter().fold(text.to_owned(), |text, it| text.replace(it.0, &it.1.to_string()))
        };
        let parts = lines.div_ceil(self.part.lines().count());
        let middle = String::from_iter((1..=parts).map(|n| fill(self.part, n)));
        [self.start, &middle, &fill(self.end, parts)].concat()
    }
}

pub const SHAPES: [Shape; 6] = [
    Shape {
        name: "many functions",
        start: "import math\ndef f0(x, steps):\n    return x\ntotal = 0.0\n",
        part: "\
def f{n}(x, steps):
    for i in range(steps):
        if i % 3 == 0:
            x += math.sqrt(i + {n})
        else:
            x *= 0.5
    return f{half}(x, steps - 1)
total += f{n}(total % 7, 4)
",
        end: "print(total)\n",
    },
    Shape {
        name: "one long function",
        start: "def work(x, count):\n    v0 = x\n",
        part: "    v{n} = v{before} * 0.5 + {n}
    if v{n} > x:
        count += 1
    for i in range(count % 3):
        x += i
",
        end: "    return v{n}, count\nprint(work(1.5, 0))\n",
    },
    Shape {
        name: "a long top level",
        start: "import random\nv0 = random.random()\nkept = [v0]\n",
        part: "\
v{n} = v{before} * 0.5 + {n}
if v{n} > kept[-1]:
    kept.append(v{n})
print(f'{n}: {v{n}:.3f}')
",
        end: "print(len(kept))\n",
    },
    Shape {
        name: "many classes",
        start: "from dataclasses import dataclass\ntotal = 0.0\n",
        part: "\
@dataclass
class C{n}:
    scale: float
    seen: list
    def add(self, x):
        self.seen.append(x * self.scale)
        return sum(self.seen)
total += C{n}(0.5, [1.0]).add(total % {n})
",
        end: "print(total)\n",
    },
    Shape {
        name: "functions of arrays",
        start: "import numpy as np\ngrid = np.ones((8, 8))\n",
        part: "\
def f{n}(a):
    b = np.zeros_like(a)
    b[1:-1] = 0.5 * (a[2:] + a[:-2]) + {n}
    for i in range(len(a)):
        b[i, 0] = a[i, -1]
    c = np.sqrt(np.abs(b)) - b.mean(axis=0)
    return c / (1 + np.abs(c).max())
grid = f{n}(grid)
",
        end: "print(grid.sum())\n",
    },
    Shape {
        name: "a top level of arrays",
        start: "import numpy as np\na0 = np.ones(8)\ntotal = 0.0\n",
        part: "\
a{n} = 0.5 * a{before} + {n}
a{n}[1:] -= a{before}[:-1]
a{n}[0] = total % 3
total += a{n}.sum()
",
        end: "print(total)\n",
    },
];

pub const ENDLESS: [(&str, &str); 5] = [
    ("a tuple that grows", "def f(t, n):\n    return f(t + (n,), n - 1) if n else 0\nf((), 9)\n"),
    ("a tuple that doubles", "def f(t, n):\n    return f((t, t), n - 1) if n else 0\nf(0, 9)\n"),
    (
        "a function that wraps another",
        "def f(g, n):\n    return f(lambda: g() + 1, n - 1) if n else g()\nf(lambda: 0, 9)\n",
    ),
    (
        "types that double in number",
        "def f(t):\n    return f(t + (0,)) + f(t + (0.5,)) if len(t) < 24 else 0\nf(())\n",
    ),
    ("a loop that nests a tuple", "t = ()\nfor i in range(99):\n    t = (t, i)\nprint(t)\n"),
];
