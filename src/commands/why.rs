//! `why`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Concepts, ForEnding, Item, Positions, StrategySource, SyzygyFolder},
};
use crate::{
    Error, Result,
    analysis::{
        judge::Judge,
        reasons::{ExplainedMove, Explainer, Explanation, Grade},
    },
    games::{
        Letters,
        notation::{self, san, uci},
    },
    mining::landmarks::{self, Map},
    render::{
        self,
        diagram::{self, Overlay},
        reasons::{WordedReason, worded},
        words,
    },
    solver::{Metric, Outcome, Position},
};

/// Say why the best move works and why the others fail
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    override_usage = "endlore why [OPTIONS] <POSITION> [MOVE]",
    after_help = "Examples:\n  endlore why '5K2/7r/4k3/8/6N1/8/8/8 b'\n  endlore why '8/8/4k3/8/8/4K3/4P3/8 w' Kd3"
)]
#[serde(default)]
pub struct Why {
    /// What is asked about.
    #[command(flatten)]
    #[serde(flatten)]
    pub positions: Positions,
    /// The one move to explain; it may also follow the position
    #[arg(long = "move", value_name = "MOVE")]
    #[serde(rename = "move")]
    pub played: Option<String>,
    /// A .lore file or a shipped strategy, whose goals may be reasons
    #[arg(long)]
    pub strategy: Option<StrategySource>,
    /// Find the landmarks of the position's ending first, so that they may be reasons
    #[arg(long, conflicts_with = "file")]
    pub landmarks: bool,
    /// The user's own patterns.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The files to ask first.
    #[command(flatten)]
    #[serde(flatten)]
    pub syzygy: SyzygyFolder,
}

/// The answer for one position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The position.
    pub fen: String,
    /// The result for the side to move.
    pub result: Option<Outcome>,
    /// The moves that the winner still has to make.
    pub depth: Option<u32>,
    /// What depths count to.
    pub metric: Metric,
    /// Always `moves`, as against plies.
    pub unit: &'static str,
    /// The reasons in a few paragraphs, with the moves grouped.
    pub summary: Vec<String>,
    /// The move that was asked about, or else all, best first.
    pub moves: Vec<WordedMove>,
    /// The same as values.
    #[serde(skip)]
    pub explanation: Explanation,
}

/// One move, and why it works or fails.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedMove {
    /// The move, as people write it.
    pub san: String,
    /// The move, as engines write it.
    pub uci: String,
    /// The mover's result.
    pub result: Option<Outcome>,
    /// The depth after it, unless drawn.
    pub depth: Option<u32>,
    /// How it compares with the best.
    pub grade: Grade,
    /// The simplest comes first.
    pub reasons: Vec<WordedReason>,
    /// The first reason's line, or else a few moves of best play, in UCI.
    pub line: Vec<String>,
}

impl Answer {
    fn new(explanation: Explanation, metric: Metric) -> Answer {
        let position = &explanation.position;
        let word = |explained: &ExplainedMove| WordedMove {
            san: san(position, explained.played),
            uci: uci(position.board(), explained.played),
            result: explained.value.outcome(),
            depth: explained.depth,
            grade: explained.grade,
            reasons: worded(position, explained),
            line: explained.line.iter().map(|&played| uci(position.board(), played)).collect(),
        };
        Answer {
            fen: position.to_string(),
            result: explanation.value.outcome(),
            depth: explanation.value.depth(),
            metric,
            unit: "moves",
            summary: render::reasons::summary(&explanation),
            moves: explanation.moves.iter().map(word).collect(),
            explanation,
        }
    }
}

impl Why {
    /// The request with any move that follows the position taken off it.
    ///
    /// A shell splits an unquoted position into words, and some of them look like moves: a list of men, or an en passant
    /// square. So the last word is a move only if the rest is a position, and it is either all in one word or reads as
    /// the same position without it.
    fn with_move_apart(&self, job: &Job) -> Why {
        let mut request = self.clone();
        let read = |words: &[String]| Position::from_fen(job.variant(), &words.join(" ")).ok();
        if let [position @ .., last] = &self.positions.position[..]
            && self.played.is_none()
            && let Some(shorter) = read(position)
        {
            let is_field = last == "-" || last.parse::<u32>().is_ok() || ["w", "b"].contains(&last.as_str());
            let is_quoted = position.len() == 1 && (position[0].contains(' ') || position[0].contains("://"));
            if !is_field && (is_quoted || read(&self.positions.position).is_none_or(|whole| whole == shorter)) {
                request.played = request.positions.position.pop();
            }
        }
        request
    }

    /// The landmarks of the one position's ending, with the stronger side as White.
    fn map(&self, job: &Job) -> Result<Map> {
        let single = self.positions.single(job.variant());
        let ending = single.ok_or_else(|| Error::Input("`landmarks` needs a single position".into()))??.ending()?;
        let ending = if ending.is_stored() { ending } else { ending.swapped() };
        Ok(landmarks::find(&self.concepts.context(job, &ending)?, &landmarks::Options::default())?)
    }

    fn explain(&self, explainer: &Explainer, position: &Position) -> Result<Explanation> {
        let Some(word) = &self.played else { return explainer.explain(position) };
        let played = notation::read(position, word, &Letters::default())
            .map_err(|misread| Error::Input(format!("the move `{}` {misread}", crate::solver::excerpt(word))))?;
        explainer.explain_only(position, played)
    }
}

impl Command for Why {
    type Response = Item<Answer>;

    fn files(&self) -> Files {
        let strategy = self.strategy.as_ref().and_then(StrategySource::path);
        Files::none()
            .reading(&self.positions.file)
            .reading(&self.syzygy.folder)
            .reading(&self.concepts.files)
            .reading(strategy)
    }

    fn run(&self, job: &Job, respond: Respond<Item<Answer>>) -> Result<()> {
        let request = self.with_move_apart(job);
        let syzygy = self.syzygy.open(job)?;
        let judge = Judge::new(self.positions.tables(job), job.scoring(), syzygy.as_ref());
        let concepts = self.concepts.documents(job)?;
        let player =
            self.strategy.as_ref().map(|source| source.player(job, &self.concepts, ForEnding::Own)).transpose()?;
        let mut explainer = Explainer::new(judge, &concepts);
        if let Some(player) = &player {
            explainer = explainer.with_strategy(player.agent())?;
        }
        if self.landmarks {
            explainer = explainer.with_landmarks(&request.map(job)?);
        }
        let answer =
            |position: &Position| Ok(Answer::new(request.explain(&explainer, position)?, judge.scoring.metric));
        request.positions.answer(job, job.variant(), answer, respond)
    }
}

impl Response for Answer {
    fn text(&self) -> String {
        let Explanation { position, value, cursed, .. } = &self.explanation;
        let verdict = words::verdict(position, *value, *cursed);
        format!("{}\n{verdict}\n\n{}", self.fen, self.summary.join("\n\n"))
    }

    fn markup(&self) -> Result<Option<String>> {
        let Explanation { position, moves, .. } = &self.explanation;
        let shown = moves.iter().find(|explained| explained.grade == moves[0].grade && !explained.reasons.is_empty());
        let mut overlay = Overlay::default();
        if let Some(explained) = shown.or(moves.first()) {
            overlay.arrows.push(explained.played);
            if let Some(reason) = explained.reasons.first() {
                overlay.arrows.extend(reason.arrows());
                overlay.marks.clone_from(&reason.squares);
            }
        }
        Ok(Some(diagram::overlaid(position, &overlay)))
    }
}
