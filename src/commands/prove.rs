//! `prove`

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Notation, OwnPositions, StrategyChoice},
};
use crate::{
    Error, Result,
    analysis::{proof::ProofFigures, reach::Reach},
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
    /// Count the games of a PGN file that pass through its start, and those in which that could be forced
    #[arg(long, value_name = "F")]
    pub played: Option<PathBuf>,
    /// The language of that file's moves.
    #[command(flatten)]
    #[serde(flatten)]
    pub notation: Notation,
}

/// A strategy's proof, whether or not it is complete.
///
/// ```
/// use endlore::commands::{Settings, Workbench, options::StrategyChoice, prove::Prove};
///
/// let folder = tempfile::tempdir()?;
/// let job = Workbench::new(folder.path()).job(Settings::default())?;
/// let proved = job.answer(&Prove { choice: StrategyChoice::named("krk-induced"), ..Prove::default() })?;
/// assert_eq!(proved.figures.proved, 175_168);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Serialize)]
#[non_exhaustive]
pub struct Proved {
    /// Its figures.
    #[serde(flatten)]
    pub figures: ProofFigures,
    /// How often the games of `played` reach its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<Reach>,
    /// The whole proof, with the length of every position's game.
    #[serde(skip)]
    pub proof: Proof,
}

impl Proved {
    pub(super) fn new(proof: Proof) -> Proved {
        Proved { figures: render::proof::figures(&proof), played: None, proof }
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
        self.choice.files().reading(&self.played)
    }

    fn run(&self, job: &Job, respond: Respond<Proved>) -> Result<()> {
        note_metric(job);
        let mut recipe = self.choice.recipe(job)?;
        recipe.start = self.from.as_ref().map(|from| Formula::parse("--from", from)).transpose()?;
        if self.played.is_some() && recipe.load(job.tables())?.0.start.is_none() {
            return Err(Error::Input(
                "`played` needs a start, and the strategy states none; give one with `from`".into(),
            ));
        }
        let read = |path| OwnPositions::read(job, path, &self.notation, &recipe.ending);
        let games = self.played.as_deref().map(read).transpose()?;
        let player = job.player(&recipe)?;
        let mut proved = Proved::new(player.agent().prove()?);
        if let Some(games) = games {
            proved.played = Some(Reach::new(player.agent(), &proved.proof, &games.found, games.unreadable)?);
        }
        respond(proved)
    }
}

impl Response for Proved {
    fn text(&self) -> String {
        let mut text = render::proof::text(&self.proof).trim_end().to_owned();
        text.extend(self.played.iter().map(|reach| format!("\n\n{}", render::reach::text(reach))));
        text
    }

    fn exit_code(&self) -> u8 {
        if self.played.as_ref().is_some_and(|reach| !reach.unreadable.is_empty()) {
            return 2;
        }
        u8::from(!self.proof.is_complete())
    }
}
