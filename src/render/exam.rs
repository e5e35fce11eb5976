//! What an exam says to its candidate.

use endlore_solver::{Colour, Move, Outcome, Position, Value, excerpt};

use super::{
    annotation, diagram, probe,
    words::{self, counted},
};
use crate::{
    analysis::{
        annotation::Annotation,
        exam::{Hint, Score},
    },
    games::{Misread, notation::san},
};

/// Announces a game.
pub fn opening(number: usize, games: usize, start: &Position, candidate: Colour) -> String {
    format!("Game {number} of {games}: {start}. You play {candidate}.")
}

/// Asks for a move.
pub fn prompt(position: &Position) -> String {
    format!("\n{}{}, move {}:", diagram::text(position), position.turn(), position.number())
}

/// Says why what was typed is no move.
pub fn refusal(word: &str, cause: &Misread) -> String {
    format!("`{}` {cause}. Type a move, or hint, resign or quit.", excerpt(word))
}

/// Announces the table's move.
pub fn reply(position: &Position, played: Move) -> String {
    format!("{} plays {}", position.turn(), san(position, played))
}

/// Answers `hint`.
pub fn hint(position: &Position, hint: &Hint) -> String {
    match hint {
        Hint::Table(probed) => {
            let optimal = probed.moves.iter().filter(|rated| rated.optimal).map(|rated| rated.san.as_str());
            format!("{}: {}", probe::verdict(probed), optimal.collect::<Vec<_>>().join(" "))
        }
        Hint::Strategy(played, why) => format!("{} {why}", san(position, *played)),
        Hint::NoMove => "The strategy has no move here.".into(),
    }
}

/// Sums up a game.
pub fn closing(start: &Position, value: Value, outcome: Option<Outcome>, annotation: &Annotation) -> String {
    let ending = outcome.map_or("Abandoned".into(), |outcome| format!("A {}", outcome.name()));
    format!("\n{ending}. At the start: {}.\n{}", words::verdict(start, value, false), annotation::table(annotation))
}

/// Sums up all the games.
pub fn score(score: &Score) -> String {
    let mut text = format!("You got the table's result in {} of {}", score.results_kept, counted(score.games, "game"));
    if score.draws_won > 0 {
        text += &format!(", and won {} from a drawn start", score.draws_won);
    }
    text += ". ";
    if score.won_starts > 0 {
        text +=
            &format!("Roycroft's ratio {:.3}, path efficiency {:.3}; ", score.roycroft_ratio, score.path_efficiency);
    }
    let marks = counted(score.question_marks, "question mark");
    text + &format!("{} optimal of {}; {marks}.", score.optimal, counted(score.moves, "move"))
}
