//! Grows what one side can force, a ply at a time.

use super::{
    Frontier, Movers, Source, Step,
    frontier::{Rule, Sweep},
};
use crate::{Colour, Set, Space, sets::Words};

/// What it costs to follow one word back, in rows swept. The loser's other moves must be looked at too.
const WINNER_WORD_COST: f64 = 2.0;
const LOSER_WORD_COST: f64 = 3.0;

/// A least fixed point in progress. The winner wins a position if some move reaches a lost one; the
/// loser loses one of `unlost` if every move reaches a won one.
#[derive(Debug)]
pub struct Retrograde<'a> {
    winner: Step<'a>,
    loser: Step<'a>,
    /// The legal positions, winner to move, that are not yet won.
    pub unwon: Set,
    /// The positions, loser to move, that are not yet lost but may become so.
    pub unlost: Set,
    /// If given, the only positions that may be won.
    pub winnable: Option<&'a Set>,
    /// The positions won at the last ply.
    pub won: Frontier,
    /// The positions lost at the last ply.
    pub lost: Frontier,
    /// The loser's rows to look at even if no successor has changed.
    unseen: Vec<bool>,
    /// Words and bits that are known to be lost at the next ply, if they are in `unlost`.
    doomed: Vec<(usize, u64)>,
}

impl<'a> Retrograde<'a> {
    /// Starts at ply 0, where `lost` is all that is settled. `losable` must leave out the stalemates,
    /// and the positions from which the loser escapes by a move that `movers` do not make.
    pub fn new(space: &'a Space, winner: Colour, movers: Movers, lost: Set, mut losable: Set) -> Self {
        losable.remove(&lost);
        Retrograde {
            winner: Step { space, side: winner, movers },
            loser: Step { space, side: !winner, movers },
            unwon: space.legal(winner).clone(),
            unlost: losable,
            winnable: None,
            won: Frontier::empty(space),
            lost: Frontier::from_set(space, lost),
            unseen: vec![true; space.rows()],
            doomed: Vec::new(),
        }
    }

    /// Takes the winner's own moves away, so that he wins by the seeds alone.
    pub fn held(mut self) -> Self {
        self.winner.movers = Movers::None;
        self
    }

    /// Spares the first ply its sweep of every row, given the loser's positions in which he has no move to make.
    pub(crate) fn know_doomed(&mut self, doomed: Vec<(usize, u64)>) {
        self.unseen.fill(false);
        self.doomed = doomed;
    }

    /// Counts the doomed positions as lost already. Where plies do not matter, that halves the work: each side's
    /// positions then fall at every other ply.
    pub(crate) fn hasten_doomed(&mut self) {
        self.lost.admit(std::mem::take(&mut self.doomed).into_iter(), &mut self.unlost, None);
    }

    /// Whether further plies would settle nothing, given no more seeds.
    pub fn is_settled(&self) -> bool {
        self.won.is_empty() && self.lost.is_empty() && self.doomed.is_empty() && !self.has_unseen()
    }

    fn has_unseen(&self) -> bool {
        self.unseen.iter().fold(false, |any, &unseen| any | unseen)
    }

    /// Adds bits to one word of `unlost`.
    pub(crate) fn release(&mut self, word: usize, bits: u64) {
        self.unlost[word] |= bits;
        self.unseen[word / self.loser.space.row_len::<u64>()] = true;
    }

    /// Settles the next ply. `seeds` are words and bits of positions that the winner wins at this ply
    /// by other means, unless they are won already.
    pub fn advance(&mut self, seeds: impl IntoIterator<Item = (usize, u64)>) {
        self.step_back();
        self.won.admit(seeds.into_iter(), &mut self.unwon, self.winnable);
    }

    /// Adds many seeds to the ply that has just been settled. Each of the `parts` lies within one batch of rows.
    pub(crate) fn add_wins<'w>(&mut self, parts: impl Iterator<Item = &'w Words>) {
        self.won.admit_parts(parts, &mut self.unwon, self.winnable);
    }

    fn step_back(&mut self) {
        let has_unseen = self.has_unseen();
        let Retrograde { winner, loser, unwon, unlost, winnable, won, lost, unseen, doomed } = self;
        // Both sides' steps read the last ply's sets, so each set changes only once the other step is done with it.
        let few_wins = winner.prefers_words(lost, WINNER_WORD_COST).then(|| winner.reaching(lost, unwon));
        let few_losses =
            (!has_unseen && loser.prefers_words(won, LOSER_WORD_COST)).then(|| loser.cornered(won, unlost, unwon));
        if few_losses.is_none() {
            unseen.iter_mut().zip(loser.origins(&won.live)).for_each(|(unseen, threatened)| *unseen |= threatened);
        }
        if few_wins.is_none() {
            let source = Source { step: *winner, lanes: &lost.bits, live: Some(&lost.live) };
            let rule = Rule::SomeMove { allowed: *winnable };
            let closes = few_losses.is_some();
            won.sweep(Sweep { source, wanted: &winner.origins(&lost.live), rule, closes }, unwon);
        }
        if let Some(losses) = few_losses {
            lost.clear();
            lost.admit(losses.into_iter(), unlost, None);
        } else {
            let source = Source { step: *loser, lanes: &unwon[..], live: None };
            lost.sweep(Sweep { source, wanted: unseen, rule: Rule::NoMove, closes: true }, unlost);
            unseen.fill(false);
            if few_wins.is_none() {
                won.toggle(unwon);
            }
        }
        if let Some(wins) = few_wins {
            won.clear();
            won.admit(wins.into_iter(), unwon, *winnable);
        }
        lost.admit(std::mem::take(doomed).into_iter(), unlost, None);
    }
}
