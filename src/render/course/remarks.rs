//! What is said of each move of a model line.

use serde::Serialize;

use crate::{
    analysis::{
        method::{Method, Peril, Purpose, Stage, Station, Step, Walkthrough},
        reasons::Fact,
    },
    games::notation::{numbered, uci},
    render::{
        method::{amount, figures, kind, list, spelt},
        reasons::predicate,
    },
    solver::{Ending, Move, Piece, Position},
};

/// The most things that are said of one move.
const MOST_CLAUSES: usize = 2;

/// One move of a line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ply {
    /// The move, after its number if it is White's or the first.
    pub san: String,
    /// The move as engines write it.
    pub uci: String,
    /// The position after it.
    pub fen: String,
}

/// One move of a model line. The opponent's have no more than a `reason`, where they set a trap.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// The move.
    #[serde(flatten)]
    pub ply: Ply,
    /// The number of the goal that it heads for. The finish is 0.
    pub goal: Option<usize>,
    /// What it does, as words that follow it, if there is something to say.
    pub reason: Option<String>,
    /// The squares that those words are about.
    pub squares: Vec<String>,
    /// How far the aim is after it, as a sentence.
    pub progress: Option<String>,
    /// Under a measure, the best that it can force and how soon, as in "1 / 12 / 4 in 2".
    pub aim: Option<String>,
    /// Under a measure, the figures just after it.
    pub reading: Option<String>,
}

impl Ply {
    pub(super) fn all(start: &Position, line: &[Move]) -> Vec<Ply> {
        let mut position = start.clone();
        let mut plies = Vec::new();
        for (san, &played) in numbered(start, line).into_iter().zip(line) {
            position = position.play(played);
            plies.push(Ply { san, uci: uci(start.board(), played), fen: position.to_string() });
        }
        plies
    }
}

pub(super) fn remarks(method: &Method, walkthrough: &Walkthrough) -> Vec<Remark> {
    let board = method.ending.board();
    let mut remarks = Vec::new();
    for (place, ply) in Ply::all(walkthrough.start(), &walkthrough.line()).into_iter().enumerate() {
        let step = &walkthrough.steps[place];
        let stage = step.choice.and_then(|choice| choice.goal()).map(|goal| &method.stages[goal]);
        let measured = stage.filter(|stage| !stage.goal.measure.is_empty()).zip(step.choice);
        let mut clauses = clauses(method, stage, step, &walkthrough.steps[..place]);
        clauses.extend(step.peril.filter(|_| is_trap(&walkthrough.steps, place)).map(peril));
        let mut squares = step.merit.as_ref().map_or(Vec::new(), |merit| merit.squares.clone());
        for purpose in &step.purposes {
            if let Purpose::Denies(denied) = purpose {
                squares.extend(denied);
            }
        }
        remarks.push(Remark {
            ply,
            goal: step.choice.map(|choice| choice.goal().map_or(0, |goal| goal + 1)),
            reason: (!clauses.is_empty()).then(|| list(clauses, "and")),
            squares: squares.into_iter().map(|square| board.name(square)).collect(),
            progress: progress(step),
            aim: measured.map(|(stage, choice)| format!("{} in {}", figures(stage, &step.aimed), choice.moves)),
            reading: measured.map(|(stage, _)| figures(stage, &step.reading)),
        });
    }
    remarks
}

/// Whether an attacker's move leaves so few replies that hold that it is worth saying: just one, or at most half and
/// a smaller share than any before it.
fn is_trap(steps: &[Step], place: usize) -> bool {
    let Some(peril) = steps[place].peril.filter(|peril| peril.losing >= peril.holding().max(1)) else { return false };
    peril.holding() == 1
        || steps[..place].iter().filter_map(|step| step.peril).all(|old| old.percent() < peril.percent())
}

/// What an attacker's move leaves the defender, as words that follow it.
pub(super) fn peril(peril: Peril) -> String {
    let Peril { losing, moves, .. } = peril;
    match peril.holding() {
        1 => format!("leaves only one reply of {moves} that holds"),
        holding if losing >= holding => format!("leaves only {} replies of {moves} that hold", spelt(holding as i64)),
        _ if losing == 1 => format!("leaves one reply of {moves} that loses"),
        _ => format!("leaves {} replies of {moves} that lose", spelt(losing as i64)),
    }
}

fn clauses(method: &Method, stage: Option<&Stage>, step: &Step, earlier: &[Step]) -> Vec<String> {
    if step.position.play(step.played).is_mate() {
        return Vec::new();
    }
    let arrives = |other: &Step| {
        let goal = step.choice.and_then(|choice| choice.goal());
        other.choice.is_some_and(|choice| choice.moves == 1 && choice.goal() == goal)
    };
    let is_arrival = stage.is_some_and(Stage::is_a_place) && arrives(step) && !earlier.iter().any(arrives);
    let is_said = |purpose: &&Purpose| match purpose {
        Purpose::Posts(_) => !arrives(step),
        Purpose::HeadsFor(_) => step.purposes.len() == 1 || earlier.iter().all(|old| !old.purposes.contains(purpose)),
        _ => true,
    };
    let mut clauses: Vec<String> =
        step.purposes.iter().filter(is_said).map(|own| purpose(&method.ending, own)).collect();
    if let Some(merit) = &step.merit {
        let is_repeated = earlier.iter().flat_map(|step| &step.merit).any(|old| old.fact.kind() == merit.fact.kind());
        match merit.fact {
            Fact::Mate(_) | Fact::Promotion(_) | Fact::ManLost(_) | Fact::Combination { .. } if is_repeated => {}
            // A move of the king can only keep a cut.
            Fact::CutOff { .. } if step.position.piece_at(step.played.from).is_some_and(Piece::is_king) => {}
            Fact::CutOff { .. } if earlier.iter().flat_map(|step| &step.merit).any(|old| old.fact == merit.fact) => {}
            // Black would nearly always rather pass, so this is worth saying only of a move that does no more.
            Fact::Zugzwang { decisive: false, .. } if clauses.is_empty() || step.purposes == [Purpose::Holds] => {
                clauses.push(predicate(&step.position, merit));
            }
            Fact::Zugzwang { decisive: false, .. } => {}
            _ => clauses.insert(0, predicate(&step.position, merit)),
        }
    }
    clauses.truncate(MOST_CLAUSES - usize::from(is_arrival));
    clauses.extend(is_arrival.then(|| "reaches the goal".into()));
    if clauses.is_empty() && method.is_defence() && stage.is_some() && arrives(step) {
        clauses.push("keeps to the goal".into());
    }
    clauses
}

/// What a move plainly does, as words that follow it.
pub(in crate::render) fn purpose(ending: &Ending, purpose: &Purpose) -> String {
    let board = ending.board();
    match purpose {
        Purpose::Rescues(man) => format!("saves the {}", kind(ending, *man)),
        Purpose::Confines { before, after } => format!("shrinks the pen from {before} to {after}"),
        Purpose::Denies(squares) => {
            format!("takes away {}", Vec::from_iter(squares.iter().map(|&square| board.name(square))).join(", "))
        }
        Purpose::Posts(man) => format!("posts the {}", kind(ending, *man)),
        Purpose::HeadsFor(square) => format!("heads for {}", board.name(*square)),
        Purpose::Advances => "gains ground".into(),
        Purpose::Approaches => "nears Black's king".into(),
        Purpose::Joins(man) => format!("nears the {}", kind(ending, *man)),
        Purpose::Centralises => "nears the centre".into(),
        Purpose::Holds => "holds the pen".into(),
        Purpose::Takes(Station::Front) => "gets in front of the pawn".into(),
        Purpose::Takes(Station::Behind) => "gets behind the pawn".into(),
        Purpose::Takes(Station::Beside) => "takes the pawn's rank".into(),
        Purpose::Retreats(corner) => format!("makes for {}", board.name(*corner)),
    }
}

fn progress(step: &Step) -> Option<String> {
    let choice = step.choice?;
    let aim = choice.goal().map_or("The finish".into(), |place| format!("Goal {}", place + 1));
    Some(match choice.moves {
        1 => format!("{aim} is reached."),
        moves => format!("{aim} is at most {} further.", amount(moves - 1, "move")),
    })
}
