//! The `endlore` command.

mod cli;

use std::{io::ErrorKind, process::ExitCode};

use clap::Parser;
use endlore::{Error, solver::AtomicFile};

fn main() -> ExitCode {
    // Without the handler, an interrupt only leaves hidden drafts behind.
    let _ = ctrlc::set_handler(|| AtomicFile::abandon_all(|| std::process::exit(130)));
    match cli::Cli::parse().run() {
        Ok(code) => ExitCode::from(code),
        Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            cli::note(&format!("error: {error}"));
            ExitCode::from(error.exit_code())
        }
    }
}
