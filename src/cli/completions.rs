//! `endlore completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Setup};
use crate::Result;

/// Print a shell's completions for this command
#[derive(Args)]
#[command(after_help = "Example:\n  endlore completions bash > ~/.local/share/bash-completion/completions/endlore")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "endlore", &mut script);
        setup.out.line(String::from_utf8_lossy(&script).trim_end()).map(|()| 0)
    }
}
