//! The `endlore` command.

mod cli;

use std::{io::ErrorKind, process::ExitCode};

use clap::Parser;
use endlore::Error;

fn main() -> ExitCode {
    match cli::Cli::parse().run() {
        Ok(code) => ExitCode::from(code),
        Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            cli::note(&format!("error: {error}"));
            ExitCode::from(error.exit_code())
        }
    }
}
