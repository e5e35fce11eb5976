//! The command line: reads a request from the arguments, has the [`Workbench`](crate::commands::Workbench) answer it,
//! and prints the responses.

mod completions;
mod options;
mod output;
mod play;
mod serve;
mod signals;
mod uci;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::{
    Result,
    commands::{play::Play, uci::Uci},
};
use completions::Completions;
use options::{Options, Setup};
use serve::Serve;

/// Solves chess endgames, learns rules and strategies from them, and proves those on every position.
#[derive(Parser)]
#[command(
    name = "endlore",
    version,
    after_help = "Exit codes: 0 success; 1 a failed check (not proved, table wrong or damaged); 2 bad input.\n\n\
                  Example:\n  endlore mine KRvK -o out/krk"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

macro_rules! subcommands {
    ($($name:literal => $variant:ident($request:ty),)*) => {
        /// The commands that every adapter has.
        #[derive(Subcommand)]
        enum Shared {
            $(#[command(name = $name)] $variant($request),)*
        }

        impl Shared {
            fn run(self, setup: &Setup) -> Result<u8> {
                match self {
                    $(Shared::$variant(request) => setup.print(&request),)*
                }
            }
        }
    };
}

crate::commands::with_commands!(subcommands);

// The shared commands, and those that need a terminal or a shell.
#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Shared(Box<Shared>),
    Play(Box<Play>),
    Uci(Box<Uci>),
    Serve(Serve),
    Completions(Completions),
}

impl Command {
    fn run(self, setup: &Setup) -> Result<u8> {
        match self {
            Command::Shared(command) => command.run(setup),
            Command::Play(request) => play::run(&request, setup),
            Command::Uci(request) => uci::run(&request, setup),
            Command::Serve(command) => command.run(setup),
            Command::Completions(command) => command.run(setup),
        }
    }
}

/// Runs a command line, whose first argument is the program's name, and returns its exit code. It takes over the
/// process's handling of interrupts.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    signals::handle();
    let Cli { command, options } = Cli::parse_from(arguments);
    let run = |setup: Setup| {
        let code = match command {
            // A server would keep one of the pool's threads from its jobs for ever.
            Command::Serve(_) => command.run(&setup)?,
            // On one of the pool's own threads, short parallel steps need not wake a sleeping caller.
            _ => rayon::scope(|_| command.run(&setup))?,
        };
        match setup.out.flush() {
            Err(error) if !error.is_closed_pipe() => Err(error),
            _ => Ok(code),
        }
    };
    match Setup::new(options).and_then(run) {
        Ok(code) => code,
        Err(error) if error.is_closed_pipe() => 0,
        Err(error) => {
            output::note(&format!("error: {error}"));
            error.exit_code()
        }
    }
}
