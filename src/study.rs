//! Checks a study against the tables, after van den Herik and Herschberg, or a short direct mate by forward search.

use endlore_mining::{Context, Scope};
use endlore_solver::{Colour, Metric, Outcome, Position, Probe, ProbedMove, Scoring, excerpt};
use serde::Serialize;

use crate::{
    Error, Result,
    games::{Game, State},
    judge::Judge,
    notation::san,
    words::counted,
};

/// The studies that come with the program, by name.
pub const SHIPPED: &[(&str, &str)] =
    &[("krkb-studies", include_str!("../data/studies/krkb.pgn")), ("prinz", include_str!("../data/studies/prinz.pgn"))];
/// The longest mate that is searched for, and the most positions that the search visits.
const LONGEST_MATE: u32 = 5;
const MOST_VISITS: u64 = 30_000_000;

/// The shipped studies that a path names, unless a file has that name.
pub fn shipped(path: &std::path::Path) -> Option<&'static str> {
    SHIPPED.iter().find(|shipped| path.as_os_str() == shipped.0 && !path.exists()).map(|shipped| shipped.1)
}

/// What a study asks of its solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stipulation {
    /// To win, in so many moves if it says.
    Win(Option<u32>),
    /// To draw.
    Draw,
    /// To mate within so many moves.
    Mate(u32),
}

impl std::str::FromStr for Stipulation {
    type Err = Error;

    /// Reads `+`, `=`, `#2`, `win in 11`, `White to play and draw` and the like.
    fn from_str(text: &str) -> Result<Stipulation> {
        let lower = text.to_lowercase();
        let words = ["one", "two", "three", "four", "five"]
            .into_iter()
            .zip(1..)
            .find(|word| lower.ends_with(word.0))
            .map(|word| word.1);
        // A GBR code may follow a sign.
        let moves = lower
            .rsplit(|c: char| !c.is_ascii_digit())
            .find(|digits| !digits.is_empty())
            .filter(|_| !lower.contains('.') || lower.contains(" in "))
            .and_then(|digits| digits.parse().ok())
            .or(words);
        let is_other = ["help", "self", "h#", "s#"].iter().any(|kind| lower.contains(kind));
        match moves {
            _ if !is_other && (lower.contains("draw") || lower.starts_with('=')) => Ok(Stipulation::Draw),
            Some(moves @ 1..) if !is_other && (lower.contains("mate") || lower.starts_with('#')) => {
                Ok(Stipulation::Mate(moves))
            }
            _ if !is_other && (lower.contains("win") || lower.starts_with('+')) => Ok(Stipulation::Win(moves)),
            _ => Err(Error::Input(format!(
                "`{}` is not a stipulation such as win, win in 11, draw or #2",
                excerpt(text)
            ))),
        }
    }
}

/// A move of the solution that leaves the optimal path, with the depths before and after it. A draw has none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the type's own line says it")]
pub struct Deviation {
    pub at: String,
    pub side: Colour,
    pub from: Option<u32>,
    pub to: Option<u32>,
    pub changes_result: bool,
    pub optimal: Vec<String>,
}

/// The solver's other moves that keep the result. Those that waste time win only by coming back to this move's position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the type's own line says it")]
pub struct Alternatives {
    pub at: String,
    pub duals: Vec<String>,
    pub waste_time: Vec<String>,
}

/// What is found of a study.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "docs/games.md defines each key")]
pub struct Verdict {
    pub title: String,
    pub fen: String,
    pub stipulation: String,
    pub stipulation_right: bool,
    /// The metric, or `search`.
    pub by: String,
    pub result: Option<Outcome>,
    pub claimed_length: Option<u32>,
    pub length: Option<u32>,
    pub keys: Vec<String>,
    pub deviations: Vec<Deviation>,
    pub only_moves: Vec<String>,
    pub alternatives: Vec<Alternatives>,
}

/// Whether the side that has just moved mates within so many more moves.
fn forces_mate(state: &State, moves: u32, visits: &mut u64) -> Result<bool> {
    *visits += 1;
    if *visits > MOST_VISITS {
        return Err(Error::Input(format!(
            "no table has this position, and the search passed its limit of {MOST_VISITS} positions"
        )));
    } else if moves == 0 && !state.in_check() {
        return Ok(false);
    }
    let replies = state.moves();
    'replies: for &reply in replies.iter().filter(|_| moves > 0) {
        let next = state.play(reply);
        for played in next.moves() {
            if forces_mate(&next.play(played), moves - 1, visits)? {
                continue 'replies;
            }
        }
        return Ok(false);
    }
    Ok(if replies.is_empty() { state.in_check() } else { moves > 0 })
}

/// Checks a study. The solver is White unless its result is `0-1`; in a direct mate, the side to move.
/// With no stipulation given, its `Stipulation` tag says, or else its result; the main line's length is then the claim.
pub fn check(judge: Judge, game: &Game, given: Option<Stipulation>) -> Result<Verdict> {
    let stated = given.map(Ok).or(game.tag("Stipulation").map(str::parse)).transpose()?;
    let stipulation =
        stated.unwrap_or(if game.result == "1/2-1/2" { Stipulation::Draw } else { Stipulation::Win(None) });
    let (turn, mut verdict) =
        (game.start.turn().0, Verdict { title: game.title(), fen: game.start.fen(), ..Verdict::default() });
    let solver = if matches!(stipulation, Stipulation::Mate(_))
        || (game.line.steps.is_empty() && stipulation == Stipulation::Draw)
    {
        turn
    } else {
        Colour::BOTH[usize::from(game.result == "0-1")]
    };
    let judge = if matches!(stipulation, Stipulation::Mate(_)) {
        Judge { scoring: Scoring { metric: Metric::Dtm, ..judge.scoring }, syzygy: None, ..judge }
    } else {
        judge
    };
    let own_moves = game.line.steps.iter().filter(|step| step.side == solver);
    let converting = own_moves.clone().position(|step| {
        step.san.ends_with('#') || (step.san.contains(['x', '=']) && judge.scoring.metric != Metric::Dtm)
    });
    (verdict.stipulation, verdict.claimed_length) = match stipulation {
        Stipulation::Win(moves) => (format!("{solver} wins"), moves.or(converting.map(|place| place as u32 + 1))),
        Stipulation::Draw => (format!("{solver} draws"), None),
        Stipulation::Mate(moves) => (format!("{solver} mates in {moves}"), Some(moves)),
    };
    // A short mate is searched sooner than a large table is built.
    let by_search = matches!(stipulation, Stipulation::Mate(..=3))
        && game.start.position().is_none_or(|position| position.men().len() > 4);
    let probe =
        game.start.position().filter(|_| !by_search).map(|position| judge.try_probe(position)).transpose()?.flatten();
    match (probe.zip(game.start.position()), stipulation) {
        (Some((probe, position)), _) => {
            let value = if turn == solver { probe.value } else { probe.value.before(true) };
            (verdict.by, verdict.result, verdict.length) =
                (judge.scoring.metric.to_string(), value.outcome(), probe.value.depth());
            let limit = if let Stipulation::Mate(moves) = stipulation { moves } else { u32::MAX };
            let solves = |value: endlore_solver::Value| {
                if stipulation == Stipulation::Draw {
                    value.outcome() == Some(Outcome::Draw)
                } else {
                    value.is_win() && value.depth() <= Some(limit)
                }
            };
            verdict.stipulation_right = solves(value);
            verdict.keys = probe
                .moves
                .iter()
                .filter(|probed| turn == solver && solves(probed.value))
                .map(|probed| san(position, probed.played))
                .collect();
        }
        (None, Stipulation::Mate(longest @ ..=LONGEST_MATE)) => {
            let mut visits = 0;
            for moves in 1..=longest {
                verdict.keys.clear();
                for played in game.start.moves() {
                    verdict.keys.extend(
                        forces_mate(&game.start.play(played), moves - 1, &mut visits)?.then(|| game.start.san(played)),
                    );
                }
                verdict.length = verdict.length.or((!verdict.keys.is_empty()).then_some(moves));
            }
            (verdict.by, verdict.stipulation_right, verdict.result) =
                ("search".into(), verdict.length.is_some(), verdict.length.map(|_| Outcome::Win));
        }
        _ => {
            let cause = game
                .start
                .position()
                .and_then(|position| judge.probe(position).err())
                .map_or("it has a castling right or too many men".into(), |cause| cause.to_string());
            return Err(Error::Input(format!(
                "no table has the study's position ({cause}), and search solves only mates in up to {LONGEST_MATE}"
            )));
        }
    }
    for step in game.line.steps.iter().filter(|_| !by_search) {
        let Some((position, Some(played))) = &step.from else { continue };
        let Some(probe) = judge.try_probe(position)? else { continue };
        let (best, own) =
            (probe.moves[0], *probe.moves.iter().find(|probed| probed.played == *played).expect("a legal move"));
        if !own.optimal {
            let optimal =
                probe.moves.iter().filter(|probed| probed.optimal).map(|probed| san(position, probed.played)).collect();
            let changes_result = own.value.outcome() != best.value.outcome();
            verdict.deviations.push(Deviation {
                at: step.name(),
                side: step.side,
                from: best.value.depth(),
                to: own.depth,
                changes_result,
                optimal,
            });
        }
        if step.side == solver && own.value.outcome() == best.value.outcome() && !own.value.is_loss() {
            match alternatives(judge, position, &probe, own)? {
                (duals, waste_time) if duals.is_empty() && waste_time.is_empty() => {
                    verdict.only_moves.push(step.name())
                }
                (duals, waste_time) => verdict.alternatives.push(Alternatives { at: step.name(), duals, waste_time }),
            }
        }
    }
    Ok(verdict)
}

/// The duals, and the moves that waste time. Those are told apart in endings of up to five men.
fn alternatives(
    judge: Judge,
    position: &Position,
    probe: &Probe,
    own: ProbedMove,
) -> Result<(Vec<String>, Vec<String>)> {
    let others = Vec::from_iter(
        probe.moves.iter().filter(|other| other.played != own.played && other.value.outcome() == own.value.outcome()),
    );
    let slower = Vec::from_iter(
        others.iter().filter(|other| other.value < own.value && !other.played.converts()).map(|other| other.played),
    );
    let as_white = |position: Position| if position.turn() == Colour::Black { position } else { position.swapped() };
    let after = as_white(position.play(own.played));
    let mut wins = None;
    if own.value.is_win()
        && !own.played.converts()
        && !slower.is_empty()
        && position.men().len() <= 5
        && judge.syzygy.is_none()
    {
        let context = Context::new(judge.tables, Scope::new(&after.ending()?)?, Metric::Dtc.into())?;
        wins = context
            .wins_avoiding(&Vec::from_iter(slower.iter().map(|&played| as_white(position.play(played)))), &after)?;
    }
    let wastes = |other: &&ProbedMove| {
        slower.iter().zip(wins.iter().flatten()).any(|(&played, wins)| played == other.played && !wins)
    };
    let (wasting, duals): (Vec<&ProbedMove>, Vec<&ProbedMove>) = others.into_iter().partition(wastes);
    Ok([duals, wasting].map(|moves| moves.into_iter().map(|probed| san(position, probed.played)).collect()).into())
}

impl Verdict {
    /// Whether the stipulation and any claimed length are right.
    pub fn is_sound(&self) -> bool {
        self.stipulation_right && (self.claimed_length.is_none() || self.claimed_length == self.length)
    }

    /// For a terminal.
    pub fn text(&self) -> String {
        let depth = |depth: Option<u32>| depth.map_or("a draw".into(), |depth| format!("a win in {depth}"));
        let truth = self
            .result
            .filter(|_| !self.stipulation_right)
            .map_or(String::new(), |result| format!(": it is a {}", result.name()));
        let mut text = format!(
            "{}\n{}: {}{truth}.\n",
            [&*self.title, &self.fen].join("\n").trim(),
            self.stipulation,
            if self.stipulation_right { "right" } else { "wrong" }
        );
        if let Some(length) = self.length {
            let claim = self.claimed_length.map_or(String::new(), |claimed| {
                if claimed == length { ", as claimed".into() } else { format!(", not the {claimed} claimed") }
            });
            text += &format!("It takes {} by {}{claim}.\n", counted(length, "move"), self.by);
        }
        text.extend((!self.keys.is_empty()).then(|| format!("Solved by {}.\n", self.keys.join(", "))));
        for Deviation { at, from, to, changes_result, optimal, .. } in &self.deviations {
            let change = if *changes_result {
                "changes the result".into()
            } else {
                format!("turns {} into {}", depth(*from), depth(*to))
            };
            text += &format!("  {at} {change}; optimal: {}\n", optimal.join(" "));
        }
        text.extend((!self.only_moves.is_empty()).then(|| format!("Only moves: {}.\n", self.only_moves.join(", "))));
        for Alternatives { at, duals, waste_time } in &self.alternatives {
            let parts =
                [("duals", duals), ("merely wasting time", waste_time)].into_iter().filter(|part| !part.1.is_empty());
            text += &format!(
                "  at {at}, {}\n",
                Vec::from_iter(parts.map(|(kind, moves)| format!("{kind}: {}", moves.join(" ")))).join("; ")
            );
        }
        text
    }
}
