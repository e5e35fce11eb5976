//! The options that all commands share, and what they set up.

use std::{path::PathBuf, sync::Arc, time::Duration};

use crate::{
    Error, Result,
    solver::{Board, Building, Ending, Scoring, Tablebase, Variant},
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
    /// Files x ranks, as in 12x8 [default: 8x8]
    #[arg(long, global = true, value_name = "FxR")]
    board: Option<String>,
    /// Declare a man in Betza notation or as x,y leaps, as in X=WF or X=1,2+0,3
    #[arg(long, global = true, value_name = "X=MOVES")]
    man: Vec<String>,
    /// What pawns promote to [default: QRBN]
    #[arg(long, global = true, value_name = "LETTERS")]
    promotions: Option<String>,
    /// Whether pawns step twice from their second rank [default: true from 6 ranks up]
    #[arg(long, global = true, value_name = "BOOL")]
    double_step: Option<bool>,
    /// What depths count to: dtc (mate or conversion), dtm (mate) or dtz (also a pawn move)
    #[arg(long, global = true, default_value = "dtc")]
    metric: String,
    /// Apply the 50-move rule
    #[arg(long, global = true)]
    rule50: bool,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// Show no progress
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Build missing tables of five or more men, even if the command line does not name them
    #[arg(long, global = true, conflicts_with = "no_solve")]
    solve_missing: bool,
    /// Build no table
    #[arg(long, global = true)]
    no_solve: bool,
    /// Seconds between the checkpoints of a long solve
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 60)]
    checkpoint_every: u32,
}

/// What a command works with.
pub struct Setup {
    options: Options,
    folder: PathBuf,
    pub variant: Arc<Variant>,
    pub scoring: Scoring,
    pub out: Output,
}

impl Setup {
    pub fn new(options: Options) -> Result<Setup> {
        if let Some(threads) = options.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
            pool.map_err(|cause| Error::Input(format!("cannot start {threads} threads: {cause}")))?;
        }
        let given = options.tables.as_ref().filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = given.or_else(|| Some(dirs::cache_dir()?.join("endlore")));
        let mut setup = Setup {
            folder: folder
                .ok_or_else(|| Error::Input("this user has no cache folder; give one with --tables".into()))?,
            variant: Arc::default(),
            scoring: Scoring { metric: options.metric.parse()?, rule50: options.rule50 },
            out: Output::new(options.json, options.quiet),
            options,
        };
        setup.variant = setup.adjusted(Variant::new(setup.board()?.unwrap_or(Board::STANDARD)))?.into();
        Ok(setup)
    }

    /// The board, if one was given.
    pub fn board(&self) -> Result<Option<Board>> {
        Ok(self.options.board.as_deref().map(str::parse).transpose()?)
    }

    /// A variant with the men and the pawns' rules that the options give.
    pub fn adjusted(&self, mut variant: Variant) -> Result<Variant> {
        self.options.man.iter().try_for_each(|declaration| variant.declare(declaration))?;
        self.options.promotions.iter().try_for_each(|letters| variant.set_promotions(letters))?;
        self.options.double_step.iter().try_for_each(|&allowed| variant.set_double_step(allowed))?;
        Ok(variant)
    }

    pub fn ending(&self, name: &str) -> Result<Ending> {
        Ok(Ending::parse(&self.variant, name)?)
    }

    /// The tables, for a command line that names its ending or position.
    pub fn tables(&self) -> Tablebase {
        self.tables_building(Building::Always)
    }

    /// The tables, for endings that come from a file.
    pub fn small_tables(&self) -> Tablebase {
        self.tables_building(if self.options.solve_missing { Building::Always } else { Building::Small })
    }

    fn tables_building(&self, building: Building) -> Tablebase {
        Tablebase::new(&self.folder)
            .with_building(if self.options.no_solve { Building::Never } else { building })
            .with_checkpoint_interval(Duration::from_secs(self.options.checkpoint_every.into()))
            .with_progress(self.out.progress())
    }
}
