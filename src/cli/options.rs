//! The options that all commands share, and what they set up.

use std::{path::PathBuf, sync::Arc, time::Duration};

use crate::{
    Error, Result,
    commands::{Command, Files, Job, Response, Settings, Workbench},
};
use clap::Args;

use super::output::Output;

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// The folder that tables are cached in [default: the user's cache folder]
    #[arg(long, global = true, value_name = "DIR", env = "ENDLORE_TABLES", hide_env_values = true)]
    tables: Option<std::ffi::OsString>,
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    settings: Settings,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// Show no progress
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Seconds between the checkpoints of a long solve
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 60)]
    checkpoint_every: u32,
}

/// A job whose responses go to standard output.
pub struct Setup {
    pub job: Job,
    pub out: Arc<Output>,
}

impl Setup {
    pub fn new(options: Options) -> Result<Setup> {
        if let Some(threads) = options.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
            pool.map_err(|cause| Error::Input(format!("cannot start {threads} threads: {cause}")))?;
        }
        let workbench = Workbench::new(Workbench::folder(options.tables.map(PathBuf::from))?)
            .with_checkpoint_interval(Duration::from_secs(options.checkpoint_every.into()));
        let out = Arc::new(Output::new(options.json, options.quiet));
        let job = workbench.job(options.settings)?.with_listener(out.clone());
        Ok(Setup { job, out })
    }

    /// Runs a request, prints its responses, and gives the gravest of their exit codes.
    pub fn print<C: Command>(&self, request: &C) -> Result<u8> {
        let files = request.files();
        let matters_unread = C::IS_CHECK || files.has_outputs();
        self.share_standard_output(files)?;
        let mut code = 0;
        let ran = self.job.run(request, &mut |response| {
            code = C::graver(code, response.exit_code());
            match self.out.show(&response) {
                Err(error) if error.is_closed_pipe() && matters_unread => Ok(()),
                shown => shown,
            }
        });
        match ran {
            Err(error) if !error.is_closed_pipe() => Err(error),
            _ => Ok(code),
        }
    }

    /// Leaves standard output to a file that is written there. Otherwise it is one more output for the guard to check.
    pub fn share_standard_output(&self, files: Files) -> Result<()> {
        if files.fill_standard_output() {
            self.out.stand_aside();
            return Ok(());
        }
        files.writing(["-"]).check()
    }
}
