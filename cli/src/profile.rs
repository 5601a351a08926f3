//! A profile as its user reads it: the hottest lines and routines, or folded stacks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, Write};
use std::time::Duration;
use xvm_bytecode::{Program, printable};
use xvm_jobs::Tier;
use xvm_jobs::watch::{Profile, Sample};

const LISTED: usize = 15;
const SOURCE_WIDTH: usize = 70;

pub struct ProfileReport<'a> {
    pub program: &'a Program,
    pub profile: &'a Profile,
}

/// The time of one line or routine, in each tier.
#[derive(Default)]
struct Times(BTreeMap<Tier, Duration>);

impl ProfileReport<'_> {
    /// One line for each stack, with its microseconds.
    pub fn write_folded(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut stacks = BTreeMap::<String, Duration>::new();
        for (Sample { entries, pc, tier }, &time) in &self.profile.0 {
            let at = self.program.location(*pc);
            let leaf = format!("{} ({})", at.line_name(), tier_name(*tier));
            let frames = entries.iter().map(|&entry| self.program.entry_name(entry)).chain([leaf]);
            let frames: Vec<String> =
                frames.map(|name| printable(name.chars()).replace(';', ",")).collect();
            *stacks.entry(frames.join(";")).or_default() += time;
        }
        stacks.iter().try_for_each(|(stack, time)| writeln!(out, "{stack} {}", time.as_micros()))
    }
}

impl fmt::Display for ProfileReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all: Duration = self.profile.0.values().sum();
        if all.is_zero() {
            return f.write_str("profile: the job ended before its first sample, a millisecond in");
        }
        let (mut lines, mut routines) =
            (BTreeMap::<_, Times>::new(), BTreeMap::<_, (Times, Duration)>::new());
        // The specialisations of a library routine have one name, and so share a row.
        let routine = |pc| (self.program.document_at(pc).code.start, self.program.entry_name(pc));
        for (Sample { entries, pc, tier }, &time) in &self.profile.0 {
            let at = self.program.location(*pc);
            let name = at.line_name();
            let text = if at.is_in_library() { Default::default() } else { at.text };
            lines.entry((name, text)).or_default().add(*tier, time);
            routines.entry(routine(entries[entries.len() - 1])).or_default().0.add(*tier, time);
            BTreeSet::from_iter(entries.iter().map(|&entry| routine(entry)))
                .into_iter()
                .for_each(|routine| routines.entry(routine).or_default().1 += time);
        }
        let share = |time: Duration| format!("{:.1}%", 100.0 * time.div_duration_f64(all));
        writeln!(
            f,
            "profile of {all:.2?} on all threads; the lines of an optimised loop share its time by estimate"
        )?;
        writeln!(f, "\n{:>7}  {:24}line", "time", "tier")?;
        for ((name, text), times) in hottest(lines, Times::total) {
            let source = text.trim().chars().take(SOURCE_WIDTH);
            let line = printable(format!("{name}  ").chars().chain(source));
            writeln!(f, "{:>7}  {:24}{line}", share(times.total()), times.tiers())?;
        }
        write!(f, "\n{:>7}{:>12}  {:24}routine", "time", "with calls", "tier")?;
        for ((_, name), (times, with_calls)) in
            hottest(routines, |(times, with_calls)| (times.total(), *with_calls))
        {
            let name = printable(name.chars());
            write!(
                f,
                "\n{:>7}{:>12}  {:24}{name}",
                share(times.total()),
                share(with_calls),
                times.tiers()
            )?;
        }
        Ok(())
    }
}

impl Times {
    fn add(&mut self, tier: Tier, time: Duration) {
        *self.0.entry(tier).or_default() += time;
    }

    fn total(&self) -> Duration {
        self.0.values().sum()
    }

    /// Those that had a tenth of the time at least, the busiest first.
    fn tiers(&self) -> String {
        let notable = self.0.iter().filter(|(_, time)| **time >= self.total() / 10);
        Vec::from_iter(hottest(notable, |time| **time).map(|(&tier, _)| tier_name(tier))).join(", ")
    }
}

fn hottest<K, V, H: Ord>(
    all: impl IntoIterator<Item = (K, V)>,
    heat: impl Fn(&V) -> H,
) -> impl Iterator<Item = (K, V)> {
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|(_, value)| std::cmp::Reverse(heat(value)));
    all.into_iter().take(LISTED)
}

fn tier_name(tier: Tier) -> &'static str {
    match tier {
        Tier::Stepper => "reference",
        Tier::Interpreter => "interp",
        Tier::Batches => "batch",
        Tier::MachineCode => "jit",
    }
}
