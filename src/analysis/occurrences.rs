//! The positions of a game's main line, each with the way back to the game.

use crate::{
    games::Game,
    mining::dataset::Occurrence,
    solver::{Colour, Ending, Position},
};

/// Every position of an ending in a game, in either colours, the last one included. `number` and `line` say where the
/// game is in its file.
pub fn in_game(game: &Game, number: usize, line: usize, ending: &Ending) -> Vec<Occurrence> {
    let mut found = of_any_ending(game, number, line);
    found.retain(|occurrence| occurrence.recoloured(ending).is_some());
    found
}

/// The same for every position that a table could hold.
pub fn of_any_ending(game: &Game, number: usize, line: usize) -> Vec<Occurrence> {
    let occurrence = |position: &Position| {
        let mut occurrence = Occurrence::new(position.clone(), line);
        occurrence.game = Some(number);
        occurrence.rating = rating(game, position.turn());
        occurrence.opponent_rating = rating(game, !position.turn());
        occurrence.game_result = Some(game.result.clone());
        occurrence
    };
    let mut found = Vec::new();
    for step in &game.line.steps {
        if let Some((position, played)) = &step.from {
            let mut occurrence = occurrence(position);
            occurrence.played = *played;
            occurrence.san = played.map(|_| step.san.clone());
            found.push(occurrence);
        }
    }
    found.extend(last_position(game).as_ref().map(occurrence));
    found
}

/// Where a game ends, if a table could hold that.
fn last_position(game: &Game) -> Option<Position> {
    let Some(last) = game.line.steps.last() else { return game.start.position().cloned() };
    last.in_tables().map(|(position, played)| position.play(played))
}

/// Files write an unknown rating as `?`, `-`, 0 or nothing.
fn rating(game: &Game, side: Colour) -> Option<u16> {
    let tag = game.tag(if side == Colour::White { "WhiteElo" } else { "BlackElo" })?;
    tag.trim().parse().ok().filter(|&rating| rating > 0)
}
