//! The command line. Each command parses its arguments, calls a library, and prints.

mod advise;
mod batch;
mod concepts;
mod export;
mod features;
mod find;
mod induce;
mod learn;
mod mine;
mod options;
mod output;
mod probe;
mod prove;
mod solve;
mod stats;
mod survey;
mod tables;
mod verify;

use clap::{Parser, Subcommand};
use endlore::Result;

use options::{Options, Setup};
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
    Mine(mine::Mine),
    Solve(solve::Solve),
    Verify(verify::Verify),
    Stats(stats::Stats),
    Probe(probe::Probe),
    Survey(survey::Survey),
    Tables(tables::Tables),
    Features(features::Features),
    Find(find::Find),
    Export(export::Export),
    Learn(learn::Learn),
    Induce(induce::Induce),
    Prove(prove::Prove),
    Advise(advise::Advise),
}

impl Cli {
    /// Runs the command, and returns its exit code.
    pub fn run(self) -> Result<u8> {
        let setup = Setup::new(self.options)?;
        // On one of the pool's own threads, short parallel steps need not wake a sleeping caller.
        let code = rayon::scope(|_| match self.command {
            Command::Mine(command) => command.run(&setup),
            Command::Features(command) => command.run(&setup),
            Command::Find(command) => command.run(&setup),
            Command::Export(command) => command.run(&setup),
            Command::Learn(command) => command.run(&setup),
            Command::Induce(command) => command.run(&setup),
            Command::Prove(command) => command.run(&setup),
            Command::Advise(command) => command.run(&setup),
            Command::Solve(command) => command.run(&setup),
            Command::Verify(command) => command.run(&setup),
            Command::Survey(command) => command.run(&setup),
            Command::Stats(command) => command.run(&setup),
            Command::Probe(command) => command.run(&setup),
            Command::Tables(command) => command.run(&setup),
        })?;
        setup.out.flush()?;
        Ok(code)
    }
}
