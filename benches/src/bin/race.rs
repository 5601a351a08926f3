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
    JitPeer,
    /// Cranelift over flat memory.
    Ceiling,
    Native,
    Interp,
    Jit,
}

const ENGINES: [Engine; 9] = [
    Engine { name: "silverfir", role: Role::JitlessPeer, command: "sf-run {wasm} {n}" },
    Engine {
        name: "wasmi",
        role: Role::JitlessPeer,
        command: "wasmi run --compilation-mode eager --invoke run {wasm} {n}",
    },
    Engine { name: "luajit-off", role: Role::JitlessPeer, command: "luajit -joff {lua} {n}" },
    Engine { name: "luajit", role: Role::JitPeer, command: "luajit {lua} {n}" },
    Engine { name: "v8", role: Role::JitPeer, command: "node --no-liftoff -e {js} {wasm} {n}" },
    Engine { name: "wasmtime", role: Role::Ceiling, command: "wasmtime-python -c {py} {wasm} {n}" },
    Engine { name: "c-O2", role: Role::Native, command: "{native} {n}" },
    Engine {
        name: "interp",
        role: Role::Interp,
        command: "{xvm} run --engine interp --threads 1 {xml} n={n}",
    },
    Engine {
        name: "jit",
        role: Role::Jit,
        command: "{xvm} run --engine jit --threads 1 {xml} n={n}",
    },
];

/// Each says how many times as fast the one is as the best of the others.
const RATIOS: [(&str, Role, Role); 6] = [
    ("interp against the best JIT-less peer", Role::Interp, Role::JitlessPeer),
    ("interp against C", Role::Interp, Role::Native),
    ("jit against the best JIT peer", Role::Jit, Role::JitPeer),
    ("jit against Wasmtime", Role::Jit, Role::Ceiling),
    ("jit against C", Role::Jit, Role::Native),
    ("jit against interp", Role::Jit, Role::Interp),
];

/// It times itself, which leaves out starting Node.
const V8_DRIVER: &str = "const start = performance.now(), [, file, n] = process.argv;
    const code = new WebAssembly.Module(require('fs').readFileSync(file));
    const result = new WebAssembly.Instance(code).exports.run(BigInt(n));
    console.log('seconds', (performance.now() - start) / 1e3, `${result}`);";

/// So does this, which leaves out starting Python.
const WASMTIME_DRIVER: &str = "import sys, time, wasmtime
start, store = time.perf_counter(), wasmtime.Store()
code = wasmtime.Module.from_file(store.engine, sys.argv[1])
result = wasmtime.Instance(store, code, []).exports(store)['run'](store, int(sys.argv[2]))
print('seconds', time.perf_counter() - start, result)";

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
                println!("\n{}, in ms\n{:13}{names}", folder.display(), "");
            }
            let seconds = self.kernel(&folder.join(name), n, result)?;
            print_row(name, &seconds);
            table.push((name, seconds));
        }
        if !table.is_empty() {
            self.sum_up(&table);
        }
        Ok(table.len())
    }

    fn sum_up(&self, table: &[(&str, Vec<f64>)]) {
        let column = |engine| geometric_mean(table.iter().map(|row| row.1[engine]));
        print_row("geomean", &Vec::from_iter((0..self.engines.len()).map(column)));
        for (title, ours, others) in RATIOS {
            let ratios = table.iter().map(|(name, seconds)| {
                Some((self.best(seconds, others)? / self.best(seconds, ours)?, name))
            });
            if let Some(ratios) = ratios.collect::<Option<Vec<_>>>()
                && let Some((least, worst)) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0))
            {
                let mean = geometric_mean(ratios.iter().map(|ratio| ratio.0));
                println!("{title}: {mean:.2} times as fast, at worst {least:.2} ({worst})");
            }
        }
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
            "{js}" => V8_DRIVER.into(),
            "{py}" => WASMTIME_DRIVER.into(),
            _ => word.replace("{n}", n).into(),
        };
        fastest_in_turns(self.engines.len(), self.arguments.runs, |engine| {
            let words: Vec<PathBuf> =
                self.engines[engine].command.split(' ').map(fill_in).collect();
            let mut command = Command::new(locate(&words[0])?);
            let (seconds, printed) = timed(|| run(command.args(&words[1..])))?;
            let last = printed.split_whitespace().last();
            ensure!(last == Some(result), "{command:?} printed {printed:?}, not {result}");
            match printed.split(' ').collect::<Vec<_>>()[..] {
                ["seconds", own, _] => Ok(own.parse()?),
                _ => Ok(seconds),
            }
        })
    }

    fn best(&self, seconds: &[f64], role: Role) -> Option<f64> {
        let of_role = self.engines.iter().zip(seconds).filter(|(engine, _)| engine.role == role);
        of_role.map(|(_, &seconds)| seconds).reduce(f64::min)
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

fn print_row(name: &str, seconds: &[f64]) {
    let times: String = seconds.iter().map(|seconds| format!("{:11.0}", seconds * 1e3)).collect();
    println!("{name:13}{times}");
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
