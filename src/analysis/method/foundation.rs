//! The other endings that a strategy rests on. It knows which conversions win, so whoever follows it must know too.

use std::{cmp::Reverse, collections::HashSet};

use super::ModelLine;
use crate::{
    Result,
    solver::{Colour, Ending, Metric, Move, Position, ProbedMove, Tablebase},
};

/// An ending that a strategy's games pass into, or could.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Foundation {
    /// The men that are left, in the games' colours.
    pub ending: Ending,
    /// The games that pass into it.
    pub entered: u64,
    /// The games in which some move of the strategy's side, or a reply to one, would have entered it.
    pub judged: u64,
    /// All such moves.
    pub offers: u64,
    /// Those after which White wins.
    pub won: u64,
    /// Where those moves leave the game once any recaptures are made, commonest first.
    pub outcomes: Vec<Settlement>,
}

/// The ending that follows a conversion, when the men on its square have been taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settlement {
    /// The men that are left.
    pub ending: Ending,
    /// The conversions that lead to it.
    pub offers: u64,
    /// Those after which White wins.
    pub won: u64,
}

/// The endings of some whole games of a side, those that most games enter first.
pub(super) fn foundations(tables: &Tablebase, side: Colour, games: &[ModelLine]) -> Result<Vec<Foundation>> {
    let mut foundations: Vec<Foundation> = Vec::new();
    for game in games {
        let mut judged = HashSet::new();
        let mut position = game.start.clone();
        for &played in &game.moves {
            if position.turn() == side {
                judged.extend(judge(tables, &mut foundations, &position)?);
            }
            let is_counted =
                !played.converts() || offers(tables, &position)?.iter().any(|offer| offer.played == played);
            position = position.play(played);
            if played.converts() {
                let place = place_of(&mut foundations, position.ending()?);
                foundations[place].entered += 1;
                // A pawn may become a man that was not worth judging. The strategy is proved, so it has its result.
                if !is_counted {
                    judged.insert(place);
                    let settled = after_recaptures(tables, position.clone(), played)?;
                    foundations[place].add_offer(settled, side == Colour::White);
                }
            }
        }
        for place in judged {
            foundations[place].judged += 1;
        }
    }
    for foundation in &mut foundations {
        foundation.outcomes.sort_by_key(|outcome| Reverse(outcome.offers));
    }
    foundations.sort_by_key(|foundation| Reverse((foundation.entered, foundation.judged)));
    Ok(foundations)
}

/// Counts the conversions that the side to move can make or allow, and gives the places of their endings.
fn judge(tables: &Tablebase, foundations: &mut Vec<Foundation>, position: &Position) -> Result<Vec<usize>> {
    let quiet = position.moves().into_iter().filter(|played| !played.converts());
    let mut places = Vec::new();
    for position in quiet.map(|played| position.play(played)).chain([position.clone()]) {
        for offer in offers(tables, &position)? {
            let after = position.play(offer.played);
            let is_won = if position.turn() == Colour::White { offer.value.is_win() } else { offer.value.is_loss() };
            let place = place_of(foundations, after.ending()?);
            foundations[place].add_offer(after_recaptures(tables, after, offer.played)?, is_won);
            places.push(place);
        }
    }
    Ok(places)
}

impl Foundation {
    fn add_offer(&mut self, settled: Ending, is_won: bool) {
        let place = self.outcomes.iter().position(|outcome| outcome.ending == settled).unwrap_or(self.outcomes.len());
        if place == self.outcomes.len() {
            self.outcomes.push(Settlement { ending: settled, offers: 0, won: 0 });
        }
        self.offers += 1;
        self.won += u64::from(is_won);
        self.outcomes[place].offers += 1;
        self.outcomes[place].won += u64::from(is_won);
    }
}

fn place_of(foundations: &mut Vec<Foundation>, ending: Ending) -> usize {
    foundations.iter().position(|known| known.ending == ending).unwrap_or_else(|| {
        foundations.push(Foundation { ending, entered: 0, judged: 0, offers: 0, won: 0, outcomes: Vec::new() });
        foundations.len() - 1
    })
}

/// A position's captures and promotions. Of a pawn's choices on one square, only one needs judging: the first in the
/// variant's order of those with the best result.
fn offers(tables: &Tablebase, position: &Position) -> Result<Vec<ProbedMove>> {
    let legal = position.moves();
    if !legal.iter().any(|legal| legal.converts()) {
        return Ok(Vec::new());
    }
    let mut offers = tables.probe(position, Metric::Dtc.into())?.moves;
    offers.retain(|offer| offer.played.converts());
    offers.sort_by_key(|offer| {
        let Move { from, to, promotion, .. } = offer.played;
        let order = position.variant().promotions().iter().position(|&letter| Some(letter) == promotion);
        (from, to, Reverse(offer.value.outcome()), order)
    });
    offers.dedup_by_key(|offer| (offer.played.from, offer.played.to));
    Ok(offers)
}

/// The ending once each side has taken on a move's square for as long as that keeps its result.
fn after_recaptures(tables: &Tablebase, mut position: Position, last: Move) -> Result<Ending> {
    while position.moves().iter().any(|reply| reply.capture == Some(last.to)) {
        let probe = tables.probe(&position, Metric::Dtc.into())?;
        let keeps = |reply: &&ProbedMove| reply.value.outcome() == probe.value.outcome();
        let Some(reply) = probe.moves.iter().filter(keeps).find(|reply| reply.played.capture == Some(last.to)) else {
            break;
        };
        position = position.play(reply.played);
    }
    Ok(position.ending()?)
}
