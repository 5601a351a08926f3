//! The `xvm` command.

fn main() -> std::process::ExitCode {
    xvm::commands::xvm::main(&Vec::from_iter(std::env::args_os()))
}
