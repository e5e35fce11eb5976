//! The command line. Each command parses its arguments, calls a library, and prints.

mod batch;
mod options;
mod output;
mod probe;
mod solve;
mod stats;
mod tables;

use clap::{Parser, Subcommand};
use endlore::Result;

use options::{Options, Session};
pub use output::note;

/// Solves chess endgames, learns rules and strategies from them, and proves those on every position.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 success; 1 a failed check (not proved, table wrong or damaged); 2 bad input.\n\n\
                  Example:\n  endlore mine KRvK -o out/krk"
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Stats(stats::Stats),
    Probe(probe::Probe),
    Tables(tables::Tables),
}

impl Cli {
    /// Runs the command, and returns its exit code.
    pub fn run(self) -> Result<u8> {
        let session = Session::new(self.options)?;
        let code = match self.command {
            Command::Solve(command) => command.run(&session),
            Command::Stats(command) => command.run(&session),
            Command::Probe(command) => command.run(&session),
            Command::Tables(command) => command.run(&session),
        }?;
        session.out.flush()?;
        Ok(code)
    }
}
