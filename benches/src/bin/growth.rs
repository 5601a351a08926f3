//! Shows that below each limit, time and memory grow no faster than the job.

use anyhow::{Result, ensure};
use clap::Parser;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use wait4::Wait4;
use xvm_benches::synthetic::{self, Shape};
use xvm_benches::{Target, build_xvm, compile, fastest_in_turns, timed};

/// Runs each job at a size near its limit and at a tenth of that, and prints how many times the time
/// and the peak memory the larger one takes.
#[derive(Parser)]
struct Arguments {
    /// How often to time each size; the fastest run counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Measure this binary, instead of building one
    #[arg(long)]
    xvm: Option<PathBuf>,
}

/// Ten times, with room for caches and noise. A quadratic cost would give a hundred.
const LINEAR: Target = Target::AtMost(15.0);

struct Row {
    name: &'static str,
    size: usize,
    status: i32,
    /// Writes the job of a size into a folder, and gives the arguments of `xvm run`.
    write: fn(&Path, usize) -> Result<String>,
}

const fn row(name: &'static str, size: usize, write: fn(&Path, usize) -> Result<String>) -> Row {
    Row { name, size, status: 0, write }
}

const ROWS: [Row; 12] = [
    row("instructions in a document", 5_000_000, |folder, n| {
        Ok(synthetic::write(folder, Shape::ManyRoutines, n)?[0].display().to_string())
    }),
    row("bytes from entities", 200_000_000, |folder, n| {
        let entity = format!("<!DOCTYPE XMLVM [<!ENTITY e '{}'>]>", "x".repeat(1000));
        let shows = "<SHOW text='&e;'/>".repeat(n / 1000);
        save(folder, entity + &document(&format!("<QUIT/>{shows}")))
    }),
    Row {
        status: 2,
        ..row("elements within elements", 2_000_000, |folder, n| {
            save(folder, document(&("<CALL>".repeat(n) + &"</CALL>".repeat(n))))
        })
    },
    row("documents", 10_000, |folder, n| {
        for number in 1..n {
            let fork = format!("<QUIT/><FORK file='{}.xml'/>", number % (n - 1) + 1);
            fs::write(folder.join(format!("{number}.xml")), document(&fork))?;
        }
        save(folder, document("<FORK file='1.xml'/>"))
    }),
    row("register names", 10_000, |folder, n| {
        let declare = |i| format!("<REGISTERS names='n{i}'/><MOVE target='n{i}' source='#1'/>");
        save(folder, document(&String::from_iter((0..n).map(declare))))
    }),
    Row {
        status: 2,
        ..row("compile errors", 1_000_000, |folder, n| {
            let jump = |i| format!("<LABEL name='a{i}'/><JMP to='b{i}'/>\n");
            save(folder, document(&String::from_iter((0..n).map(jump))))
        })
    },
    row("call depth", 1_000_000, |folder, n| {
        save(folder, repeating(n, "<LOCALCALL name='again'/><RETURN/>"))
    }),
    row("fork depth", 100_000, |folder, n| save(folder, repeating(n, "<CALL name='again'/>"))),
    Row {
        status: 1,
        ..row("a fork bomb's bytes", 1_000_000_000, |folder, n| {
            let bomb = repeating(1 << 60, "<FORK name='end'/><JMP to='again'/>");
            Ok(format!("{} --max-memory {n}", save(folder, bomb)?))
        })
    },
    row("cells filled and cloned", 1 << 32, |folder, n| {
        let cells = format!("m0-m{}", n - 1);
        let work = format!("<FILL to='{cells}' value='#1'/><CALL name='end' clone='{cells}'/>");
        save(folder, document(&work))
    }),
    row("lines of an unjoined fork", 20_000_000, |folder, n| {
        let shows = repeating(n, "<SHOW from='r0'/><JMP to='again'/>");
        save(
            folder,
            shows.replace("<START/>", "<START/><CALL name='child'/><QUIT/><LABEL name='child'/>"),
        )
    }),
    Row {
        status: 1,
        ..row("bytes of packed source", 250_000_000, |folder, n| {
            let name = save(folder, document("<FAIL message='no'/>") + "\n" + &" ".repeat(n))?;
            save(folder, compile(&folder.join(name))?.to_bytes())
        })
    },
];

fn document(body: &str) -> String {
    format!("<XMLVM><START/>{body}<LABEL name='end'/><QUIT/></XMLVM>")
}

/// `step` runs `n` times, if it goes on at the label `again`.
fn repeating(n: usize, step: &str) -> String {
    document(&format!(
        "<MOVE target='r0' source='#{n}'/><LABEL name='again'/><SUB first='r0' second='#1'/>
        <CMP first='r0' second='#0'/><JLT to='end'/>{step}"
    ))
}

fn save(folder: &Path, program: impl AsRef<[u8]>) -> Result<String> {
    fs::write(folder.join("program"), program)?;
    Ok("program".into())
}

fn main() -> Result<()> {
    let Arguments { runs, xvm } = Arguments::parse();
    let xvm = std::path::absolute(xvm.map_or_else(build_xvm, Ok)?)?;
    println!("{:28}{:>12}{:>9}{:>8}{:>9}{:>8}  {LINEAR}", "", "size", "ms", "times", "MB", "times");
    for Row { name, size, status, write } in ROWS {
        let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
        let arguments = [write(folders[0].path(), size / 10)?, write(folders[1].path(), size)?];
        // A child's peak is never reported as less than this process's, so that is forgotten.
        fs::write("/proc/self/clear_refs", "5")?;
        let mut peaks = [0.0; 2];
        let seconds = fastest_in_turns(2, runs, |side| {
            let mut command = Command::new(&xvm);
            command.arg("run").args(arguments[side].split(' ')).current_dir(&folders[side]);
            command.stdout(Stdio::null()).stderr(Stdio::null());
            let (seconds, usage) = timed(|| Ok(command.spawn()?.wait4()?))?;
            ensure!(usage.status.code() == Some(status), "{name} ended with {}", usage.status);
            peaks[side] = usage.rusage.maxrss as f64;
            Ok(seconds)
        })?;
        let (time, memory) = (seconds[1] / seconds[0], peaks[1] / peaks[0]);
        let (ms, mb, verdict) =
            (seconds[1] * 1e3, peaks[1] / 1e6, LINEAR.verdict(time.max(memory)));
        println!("{name:28}{size:>12}{ms:>9.0}{time:>8.1}{mb:>9.0}{memory:>8.1}  {verdict}");
    }
    Ok(())
}
