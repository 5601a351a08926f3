//! The `xvmc` command.

fn main() -> std::process::ExitCode {
    xvm::commands::xvmc::main(&Vec::from_iter(std::env::args_os()))
}
