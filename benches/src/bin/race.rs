//! Times each kernel on xvm and on its peers, as whole processes that take turns.

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::Command;
use xvm_benches::{build_xvm, fastest_in_turns, in_repository, run, timed};

/// Compares xvm with other engines. A kernel is NAME.xml, NAME.c and NAME.lua, which do the same
/// work; the folder's results.tsv holds each one's input, and the result that every run must print.
#[derive(Parser)]
struct Arguments {
    /// Folders of kernels [default: every folder in benches/kernels]
    folders: Vec<PathBuf>,
    /// Run only these kernels
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Leave out these engines
    #[arg(long, value_delimiter = ',')]
    skip: Vec<String>,
    /// How often to run each; the fastest run counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Measure this binary, instead of building one
    #[arg(long)]
    xvm: Option<PathBuf>,
}

struct Engine {
    name: &'static str,
    role: Role,
    /// Words in braces stand for the kernel's files and input.
    command: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    JitlessPeer,
    /// Shown for scale, and part of no ratio.
    Compiled,
    Ours,
}

const ENGINES: [Engine; 6] = [
    Engine { name: "silverfir", role: Role::JitlessPeer, command: "sf-run {wasm} {n}" },
    Engine {
        name: "wasmi",
        role: Role::JitlessPeer,
        command: "wasmi run --compilation-mode eager --invoke run {wasm} {n}",
    },
    Engine { name: "luajit-off", role: Role::JitlessPeer, command: "luajit -joff {lua} {n}" },
    Engine { name: "luajit", role: Role::Compiled, command: "luajit {lua} {n}" },
    Engine { name: "c-O2", role: Role::Compiled, command: "{native} {n}" },
    Engine {
        name: "xvm",
        role: Role::Ours,
        command: "{xvm} run --engine interp --threads 1 {xml} n={n}",
    },
];

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    if arguments.folders.is_empty() {
        for entry in in_repository("benches/kernels").read_dir()? {
            arguments.folders.extend(Some(entry?.path()).filter(|path| path.is_dir()));
        }
        arguments.folders.sort();
    }
    let race = Race {
        engines: ENGINES
            .iter()
            .filter(|e| !arguments.skip.iter().any(|name| name == e.name))
            .collect(),
        xvm: arguments.xvm.clone().map_or_else(build_xvm, Ok)?,
        scratch: tempfile::tempdir()?,
        arguments,
    };
    for role in [Role::JitlessPeer, Role::Ours] {
        ensure!(
            race.engines.iter().any(|e| e.role == role),
            "xvm and one JIT-less peer must stay in"
        );
    }
    let mut kernels = 0;
    for folder in &race.arguments.folders {
        kernels += race.folder(folder)?;
    }
    ensure!(kernels > 0, "no kernel has such a name");
    Ok(())
}

struct Race {
    arguments: Arguments,
    engines: Vec<&'static Engine>,
    xvm: PathBuf,
    scratch: tempfile::TempDir,
}

impl Race {
    /// Prints the folder's table, and gives the number of kernels in it.
    fn folder(&self, folder: &Path) -> Result<usize> {
        let list = folder.join("results.tsv");
        let rows =
            std::fs::read_to_string(&list).with_context(|| format!("cannot read {list:?}"))?;
        let mut table = Vec::new();
        for row in rows.lines() {
            let [name, n, result] = row.split('\t').collect::<Vec<_>>()[..] else {
                bail!("{list:?}: {row:?} is not a name, an input and a result with tabs between");
            };
            if !self.arguments.only.is_empty()
                && !self.arguments.only.iter().any(|only| only == name)
            {
                continue;
            }
            if table.is_empty() {
                let names: String =
                    self.engines.iter().map(|e| format!("{:>11}", e.name)).collect();
                println!("{}, in ms\n{:11}{names}{:>8}", folder.display(), "", "ratio");
            }
            let seconds = self.kernel(&folder.join(name), n, result)?;
            let ratio = self.best(&seconds, Role::JitlessPeer) / self.best(&seconds, Role::Ours);
            print_row(name, &seconds, ratio);
            table.push((name, seconds, ratio));
        }
        if let Some((worst, _, least)) = table.iter().min_by(|a, b| a.2.total_cmp(&b.2)) {
            let column = |engine| geometric_mean(table.iter().map(|row| row.1[engine]));
            let mean = geometric_mean(table.iter().map(|row| row.2));
            print_row("geomean", &Vec::from_iter((0..self.engines.len()).map(column)), mean);
            println!(
                "times as fast as the best JIT-less peer: {mean:.2}, worst {least:.2} ({worst})\n"
            );
        }
        Ok(table.len())
    }

    /// Each engine's time in seconds.
    fn kernel(&self, stem: &Path, n: &str, result: &str) -> Result<Vec<f64>> {
        let (native, wasm) =
            (self.scratch.path().join("kernel"), self.scratch.path().join("kernel.wasm"));
        let freestanding = ["--target=wasm32", "-mbulk-memory", "-nostdlib", "-Wl,--no-entry"];
        for (output, flags) in [(&native, &[][..]), (&wasm, &freestanding)] {
            let mut clang = Command::new("clang");
            clang.args(["-O2", "-ffp-contract=off", "-fno-math-errno"]).args(flags);
            run(clang.arg(stem.with_extension("c")).arg("-o").arg(output)).context(INSTALL)?;
        }
        let (xml, lua) = (stem.with_extension("xml"), stem.with_extension("lua"));
        let fill_in = |word: &str| match word {
            "{xvm}" => self.xvm.clone(),
            "{native}" => native.clone(),
            "{wasm}" => wasm.clone(),
            "{xml}" => xml.clone(),
            "{lua}" => lua.clone(),
            _ => word.replace("{n}", n).into(),
        };
        fastest_in_turns(self.engines.len(), self.arguments.runs, |engine| {
            let words: Vec<PathBuf> =
                self.engines[engine].command.split(' ').map(fill_in).collect();
            let mut command = Command::new(locate(&words[0])?);
            let (seconds, printed) = timed(|| run(command.args(&words[1..])))?;
            let last = printed.split_whitespace().last();
            ensure!(last == Some(result), "{command:?} printed {printed:?}, not {result}");
            Ok(seconds)
        })
    }

    fn best(&self, seconds: &[f64], role: Role) -> f64 {
        let of_role = self.engines.iter().zip(seconds).filter(|(engine, _)| engine.role == role);
        of_role.map(|(_, &seconds)| seconds).fold(f64::INFINITY, f64::min)
    }
}

const INSTALL: &str = "benches/peers/install.sh installs clang and the peers";

/// Looks on `PATH`, and then where the install script puts the peers. A missing peer is an error,
/// since a race without it would flatter xvm.
fn locate(program: &Path) -> Result<PathBuf> {
    let installed = std::env::home_dir().map(|home| home.join(".cache/xvm-peers/bin"));
    which::which(program)
        .or_else(|_| which::which_in(program, installed, "."))
        .with_context(|| format!("cannot find {program:?}; {INSTALL}, and --skip leaves one out"))
}

fn print_row(name: &str, seconds: &[f64], ratio: f64) {
    let times: String = seconds.iter().map(|seconds| format!("{:11.0}", seconds * 1e3)).collect();
    println!("{name:11}{times}{ratio:8.2}");
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
