//! How often real games reach a strategy's start, in words.

use super::words::{counted, grouped, percent};
use crate::{analysis::reach::Reach, solver::Colour};

/// A few sentences.
pub fn text(reach: &Reach) -> String {
    if reach.games == 0 {
        return "None of the games reaches this ending.".into();
    }
    let share = |games: usize| format!("{} ({})", grouped(games), percent(games as u64, reach.games as u64));
    let side = reach.side;
    let result = if side == Colour::White { "a win" } else { "a draw" };
    format!(
        "Games in this ending: {}, in either colours. {side}, to move, had {result} at some point in {}.\n\
         The start arose in {}. It arose or could be forced within {} in {}, and at any distance in {}.",
        grouped(reach.games),
        share(reach.attainable),
        share(reach.passed),
        counted(reach.horizon, "move"),
        share(reach.within_horizon),
        share(reach.at_any_distance),
    )
}
