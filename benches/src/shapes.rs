//! Programs in shapes that are hard on an optimiser, at any size and length of run.

use std::fmt::Display;

pub struct Shape {
    pub name: &'static str,
    write: fn(&mut Writer),
}

const fn shape(name: &'static str, write: fn(&mut Writer)) -> Shape {
    Shape { name, write }
}

pub const SHAPES: [Shape; 23] = [
    shape("states-few-registers", |w| w.state_machine(4)),
    shape("states-100-registers", |w| w.state_machine(100)),
    shape("states-a-register-each", |w| w.state_machine(REGISTERS)),
    shape("irreducible", irreducible),
    shape("straight-loop", |w| w.straight_loop(8)),
    shape("straight-loop-many-registers", |w| w.straight_loop(1000)),
    shape("small-loops", |w| w.each(6, |w, n| w.repeat("r1", w.rounds, |w| w.scramble(n)))),
    shape("small-loops-revisited", |w| w.revisited_loops(50)),
    shape("loops-of-two-rounds", |w| w.revisited_loops(2)),
    shape("batchable-loops", batchable_loops),
    shape("loops-of-many-sums", loops_of_many_sums),
    shape("deep-nest", deep_nest),
    shape("if-chain", if_chain),
    shape("diamonds", diamonds),
    shape("call-chain", |w| w.calls(1)),
    shape("call-tree", |w| w.calls(3)),
    shape("fixed-cells", fixed_cells),
    shape("loads-and-stores", loads_and_stores),
    shape("changing-types", changing_types),
    shape("invariants", invariants),
    shape("rare-wide-branch", rare_wide_branch),
    shape("wide-calls", wide_calls),
    shape("forked-state-machines", forked_state_machines),
];

/// # Panics
/// If there is no such shape.
pub fn named(name: &str) -> Shape {
    SHAPES.into_iter().find(|shape| shape.name == name).expect("there is a shape of this name")
}

/// As many as a program may name, nearly.
const REGISTERS: usize = 9000;

impl Shape {
    /// A document of about `instructions` instructions that runs about `steps` of them.
    pub fn document(&self, instructions: usize, steps: usize) -> String {
        let mut writer = Writer {
            text: String::new(),
            instructions,
            rounds: (steps / instructions).max(1),
            labels: 0,
            registers: 1,
            random: fastrand::Rng::with_seed(1),
        };
        (self.write)(&mut writer);
        let names: String = (0..writer.registers).map(|n| format!("v{n} ")).collect();
        let all = || (0..writer.registers).map(|n| format!("v{n}"));
        let start: String = all().map(|v| format!("<MOVE target='{v}' source='#1'/>")).collect();
        let sum: String =
            all().map(|v| format!("<ADD first='r0' second='{v}' wrap='true'/>")).collect();
        format!(
            "<XMLVM><REGISTERS names='{names}'/><START/><FILL to='r0-r255' value='#1'/>
            <FILL to='m0-m119999' value='#1'/>{start}{}
            <LABEL name='end'/>{sum}<RETURN from='r0-r9, m0-m9'/></XMLVM>",
            writer.text
        )
    }
}

/// `r0` holds the state of a random sequence, and `r1` and `r2` count rounds.
struct Writer {
    text: String,
    instructions: usize,
    /// How often each instruction should run.
    rounds: usize,
    labels: usize,
    registers: usize,
    random: fastrand::Rng,
}

impl Writer {
    fn add(&mut self, text: impl Display) {
        self.text += &format!("{text}\n");
    }

    fn register(&mut self, number: usize) -> String {
        self.registers = self.registers.max(number % REGISTERS + 1);
        format!("v{}", number % REGISTERS)
    }

    /// Fills the program with parts of this many instructions.
    fn each(&mut self, length: usize, mut part: impl FnMut(&mut Writer, usize)) {
        (0..self.parts(length)).for_each(|number| part(self, number));
    }

    fn parts(&self, length: usize) -> usize {
        (self.instructions / length).max(1)
    }

    fn repeat(&mut self, counter: &str, times: usize, body: impl FnOnce(&mut Writer)) {
        self.labels += 1;
        let label = format!("loop{}", self.labels);
        self.add(format!("<MOVE target='{counter}' source='#0'/><LABEL name='{label}'/>"));
        body(self);
        self.add(format!("<ADD first='{counter}' second='#1'/>"));
        self.jump_if("JLT", counter, times, label);
    }

    /// One loop around parts of this many instructions.
    fn long_loop(&mut self, length: usize, part: impl FnMut(&mut Writer, usize)) {
        self.repeat("r1", self.rounds, |w| w.each(length, part));
    }

    fn jump_if(&mut self, jump: &str, register: &str, number: usize, to: impl Display) {
        self.add(format!("<CMP first='{register}' second='#{number}'/><{jump} to='{to}'/>"));
    }

    fn label(&mut self, name: impl Display) {
        self.add(format!("<LABEL name='{name}'/>"));
    }

    fn scramble(&mut self, salt: usize) {
        self.add("<MUL first='r0' second='#6364136223846793005' wrap='true'/>");
        self.add(format!("<ADD first='r0' second='#{}' wrap='true'/>", 2 * salt + 1));
    }

    /// Jumps half of the time, at random.
    fn toss(&mut self, to: impl Display) {
        self.scramble(0);
        self.jump_if("JLT", "r0", 0, to);
    }

    fn state_machine(&mut self, registers: usize) {
        let states = self.parts(9);
        self.each(9, |w, state| {
            let (counter, other) = (w.register(state % registers), w.random.usize(..states));
            w.label(format!("q{state}"));
            w.add(format!("<ADD first='{counter}' second='#1'/><ADD first='r1' second='#1'/>"));
            w.jump_if("JGR", "r1", w.rounds * states, "end");
            w.toss(format!("q{other}"));
            w.add(format!("<JMP to='q{}'/>", (state + 1) % states));
        });
    }

    fn straight_loop(&mut self, registers: usize) {
        self.long_loop(2, |w, n| {
            let [a, b] = [n, n + 1].map(|n| w.register(n % registers));
            w.add(format!(
                "<ADD first='{a}' second='{b}'/><AND first='{a}' second='#{}'/>",
                n | 255
            ));
        });
    }

    fn revisited_loops(&mut self, times: usize) {
        self.repeat("r1", self.rounds.div_ceil(times), |w| {
            w.each(6, |w, n| w.repeat("r2", times, |w| w.scramble(n)))
        });
    }

    /// Each routine calls this many others.
    fn calls(&mut self, width: usize) {
        let routines = self.parts(4);
        self.repeat("r1", self.rounds, |w| w.add("<LOCALCALL name='f0' to='r0'/>"));
        self.add("<JMP to='end'/>");
        self.each(4, |w, n| {
            w.label(format!("f{n}"));
            w.scramble(n);
            for callee in (n * width + 1..routines).take(width) {
                w.add(format!("<LOCALCALL name='f{callee}' to='r0'/>"));
            }
            w.add("<RETURN from='r0'/>");
        });
    }
}

/// A ladder of cycles that can each be entered at both ends.
fn irreducible(w: &mut Writer) {
    w.repeat("r1", w.rounds / 2, |w| {
        w.each(14, |w, n| {
            let counter = w.register(n % 20);
            w.toss(format!("b{n}"));
            w.label(format!("a{n}"));
            w.add(format!("<ADD first='{counter}' second='#1'/>"));
            w.toss(format!("c{n}"));
            w.label(format!("b{n}"));
            w.add(format!("<XOR first='{counter}' second='r1'/>"));
            w.toss(format!("a{n}"));
            w.label(format!("c{n}"));
        })
    });
}

fn batchable_loops(w: &mut Writer) {
    let times = w.rounds.min(1000);
    w.repeat("r1", w.rounds / times, |w| {
        w.each(8, |w, n| {
            w.repeat("r2", times, |w| {
                w.add(format!("<LOAD register='r3' index='m{}' offset='r2'/>", n % 7 * 2000));
                w.add(format!("<XOR first='r3' second='#{n}'/><ADD first='r4' second='r3'/>"));
                w.add(format!("<STORE to='m{}' offset='r2' from='r3'/>", (n + 1) % 7 * 2000));
            })
        })
    });
}

/// Each sum is read on the way, which a batch planner finds out one sum at a time.
fn loops_of_many_sums(w: &mut Writer) {
    w.each(150, |w, _| {
        w.repeat("r1", w.rounds, |w| {
            for n in 0..73 {
                let sum = w.register(n);
                w.add(format!(
                    "<ADD first='{sum}' second='r1' wrap='true'/><XOR first='r3' second='{sum}'/>"
                ));
            }
        })
    });
}

/// Each level goes round again one time in as many as there are levels.
fn deep_nest(w: &mut Writer) {
    let levels = w.parts(7);
    w.add("<MOVE target='r2' source='#0'/>");
    w.label("again");
    w.each(7, |w, n| w.add(format!("<LABEL name='n{n}'/><ADD first='r2' second='#1'/>")));
    w.jump_if("JGR", "r2", w.rounds * levels, "end");
    w.each(7, |w, n| {
        w.scramble(n);
        w.add("<SHR target='r3' first='r0' second='#40'/>");
        w.jump_if("JLT", "r3", (1 << 24) / levels, format!("n{}", levels - 1 - n));
    });
    w.add("<JMP to='again'/>");
}

fn if_chain(w: &mut Writer) {
    let cases = w.parts(4);
    w.repeat("r1", 4 * w.rounds, |w| {
        w.add(format!(
            "<MUL target='r3' first='r1' second='#7919'/><MOD first='r3' second='#{cases}'/>"
        ));
        w.each(4, |w, n| {
            let counter = w.register(n % 30);
            w.jump_if("JNEQ", "r3", n, format!("not{n}"));
            w.add(format!("<ADD first='{counter}' second='#{n}'/><JMP to='done'/>"));
            w.label(format!("not{n}"));
        });
        w.label("done");
    });
}

fn diamonds(w: &mut Writer) {
    w.long_loop(7, |w, n| {
        let [a, b] = [n, n + 7].map(|n| w.register(n % 50));
        w.toss(format!("else{n}"));
        w.add(format!("<ADD first='{a}' second='#1'/><JMP to='fi{n}'/><LABEL name='else{n}'/>"));
        w.add(format!("<STORE to='m{}' offset='r1' from='{b}'/><LABEL name='fi{n}'/>", n % 5));
    });
}

fn fixed_cells(w: &mut Writer) {
    w.long_loop(3, |w, n| {
        w.add(format!("<LOAD register='r3' index='m{n}'/><ADD first='r3' second='#1'/>"));
        w.add(format!("<STORE to='m{}' from='r3'/>", n * 7 % w.parts(3)));
    });
}

/// Each address is one more than the last.
fn loads_and_stores(w: &mut Writer) {
    w.long_loop(3, |w, n| {
        if n == 0 {
            w.add("<AND target='r2' first='r1' second='#1023'/><LOAD register='r2' index='m0' offset='r2'/>");
        }
        w.add("<ADD first='r2' second='#1'/><LOAD register='r3' index='m9' offset='r2'/>");
        w.add("<STORE to='m0' offset='r2' from='r3'/>");
    });
}

fn changing_types(w: &mut Writer) {
    w.repeat("r1", w.rounds.div_ceil(10), |w| {
        w.each(40, |w, part| {
            w.repeat("r2", 10, |w| {
                for n in 0..5 {
                    let (value, skip) = (format!("r{}", 10 + (part + n) % 30), format!("s{part}x{n}"));
                    w.add(format!("<ADD target='r9' first='{value}' second='#0.5'/><MOVE target='{value}' source='#1'/>"));
                    w.toss(&skip);
                    w.add(format!("<MOVE target='{value}' source='#2.5'/><LABEL name='{skip}'/>"));
                }
            })
        })
    });
}

/// Thousands of values leave the inner loop, and are then live in all of its blocks.
fn invariants(w: &mut Writer) {
    w.repeat("r1", w.rounds.div_ceil(20), |w| {
        w.repeat("r2", 20, |w| {
            w.each(7, |w, n| {
                w.add(format!(
                    "<XOR target='r3' first='r1' second='#{n}'/><XOR first='r0' second='r3'/>"
                ));
                w.toss(format!("s{n}"));
                w.add(format!("<STORE to='m0' offset='r2' from='r0'/><LABEL name='s{n}'/>"));
            })
        })
    });
}

/// Loops that are entered often and soon left, and that once touched many registers.
fn rare_wide_branch(w: &mut Writer) {
    w.repeat("r1", w.rounds * 20, |w| {
        w.each(320, |w, part| {
            w.repeat("r2", 2, |w| {
                w.jump_if("JGR", "r1", 0, format!("s{part}"));
                for n in 0..300 {
                    let counter = w.register(n);
                    w.add(format!("<ADD first='{counter}' second='#1'/>"));
                }
                w.label(format!("s{part}"));
            });
            w.add("<JOIN/>");
        })
    });
}

/// A routine that seldom reads the many registers that its caller seldom changes.
fn wide_calls(w: &mut Writer) {
    w.repeat("r1", w.rounds * w.parts(8), |w| {
        w.jump_if("JGR", "r1", 1, "call");
        w.each(2, |w, n| {
            let counter = w.register(n);
            w.add(format!("<ADD first='{counter}' second='#1'/>"));
        });
        w.add("<LABEL name='call'/><LOCALCALL name='f' to='r0'/>");
    });
    w.add("<JMP to='end'/><LABEL name='f'/><STORE to='m0' offset='r2' from='r1'/>");
    w.jump_if("JGR", "r1", 1, "back");
    w.each(2, |w, n| {
        let counter = w.register(n);
        w.add(format!("<XOR first='r0' second='{counter}'/>"));
    });
    w.add("<LABEL name='back'/><RETURN from='r0'/>");
}

fn forked_state_machines(w: &mut Writer) {
    const FORKS: usize = 8;
    for fork in 0..FORKS {
        w.add(format!(
            "<MOVE target='r0' source='#{fork}'/><FORK name='q0' to='m{}-m{}'/>",
            20 * fork,
            20 * fork + 19
        ));
    }
    w.add("<JOIN/><JMP to='end'/>");
    w.rounds = w.rounds.div_ceil(FORKS);
    w.state_machine(30);
}
