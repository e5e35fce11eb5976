//! The `endlore` command.

fn main() -> std::process::ExitCode {
    endlore::cli::main(std::env::args_os()).into()
}
