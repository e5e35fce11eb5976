//! `prove`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Command, Files, Job, Respond, Response, options::StrategyChoice};
use crate::{
    Result,
    analysis::proof::ProofFigures,
    mining::{Formula, strategy::Proof},
    render,
    solver::Metric,
};

/// Prove a strategy on every won position, against every defence; or a defender's on every drawn one
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore prove krk-bratko\n  endlore prove search-3 --ending KQvK --from 'edge(k) == 0'"
)]
#[serde(default)]
pub struct Prove {
    /// The strategy to prove.
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: StrategyChoice,
    /// Start only from the positions in which a condition holds, in place of the file's `start`
    #[arg(long, value_name = "EXPR")]
    pub from: Option<String>,
}

/// A strategy's proof, whether or not it is complete.
///
/// ```
/// use endlore::commands::{Settings, Workbench, options::StrategyChoice, prove::Prove};
///
/// let folder = tempfile::tempdir()?;
/// let job = Workbench::new(folder.path()).job(Settings::default())?;
/// let proved = job.answer(&Prove { choice: StrategyChoice::named("krk-induced"), from: None })?;
/// assert_eq!(proved.figures.proved, 175_168);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Serialize)]
#[non_exhaustive]
pub struct Proved {
    /// Its figures.
    #[serde(flatten)]
    pub figures: ProofFigures,
    /// The whole proof, with the length of every position's game.
    #[serde(skip)]
    pub proof: Proof,
}

impl Proved {
    pub(super) fn new(proof: Proof) -> Proved {
        Proved { figures: render::proof::figures(&proof), proof }
    }
}

/// Tells a user who has named a metric that a proof does not count by it.
pub(super) fn note_metric(job: &Job) {
    if job.scoring().metric != Metric::Dtc {
        job.notice(
            "note: games are counted to mate or conversion; --metric changes only what `depth` means in a formula",
        );
    }
}

impl Command for Prove {
    type Response = Proved;

    fn files(&self) -> Files {
        self.choice.files()
    }

    fn run(&self, job: &Job, respond: Respond<Proved>) -> Result<()> {
        note_metric(job);
        let mut recipe = self.choice.recipe(job)?;
        recipe.start = self.from.as_ref().map(|from| Formula::parse("--from", from)).transpose()?;
        respond(Proved::new(job.player(&recipe)?.agent().prove()?))
    }
}

impl Response for Proved {
    fn text(&self) -> String {
        render::proof::text(&self.proof).trim_end().into()
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.proof.is_complete())
    }
}
