//! The sets that take the table or a search to find, rather than a look at the diagram.

use endlore_solver::{Colour, Field, Metric, Movers, Outcome, Position, Retrograde, Set, Step, Value};

use super::{ending::Context, oracle::Oracle};
use crate::Result;

impl Context<'_> {
    /// For each of some positions with Black to move, whether White wins it without ever reaching another such
    /// position or its images. None has an answer unless all are of the ending.
    pub fn wins_avoiding(&self, positions: &[Position], avoided: &Position) -> Result<Option<Vec<bool>>> {
        self.wins_avoiding_all(positions, std::slice::from_ref(avoided))
    }

    /// The same, with several positions to avoid.
    pub fn wins_avoiding_all(&self, positions: &[Position], avoided: &[Position]) -> Result<Option<Vec<bool>>> {
        let space = self.space();
        let finishes = self.finishes(Colour::White)?;
        let places =
            |positions: &[Position]| positions.iter().map(|position| space.place(position)).collect::<Option<Vec<_>>>();
        let Some((avoided, places)) = places(avoided).zip(places(positions)) else { return Ok(None) };
        let mut barred = Set::new(space);
        for (cell, lane) in avoided {
            barred[cell * space.board().words() + lane / 64] |= 1 << (lane % 64);
        }
        barred.add(&space.symmetrised(&barred));
        let open = finishes.losable.without(&barred);
        let mut wins =
            Retrograde::new(space, Colour::White, Movers::All, finishes.finished.without(&barred), open.clone());
        wins.advance(finishes.converting.words());
        while !wins.is_settled() {
            wins.advance([]);
        }
        Ok(Some(places.into_iter().map(|(cell, lane)| open.has(cell, lane) && !wins.unlost.has(cell, lane)).collect()))
    }

    pub(super) fn cursed(&self, turn: Colour) -> Result<Set> {
        let drawn = |scoring| -> Result<Set> {
            Ok(self.values(0, scoring, turn)?.select(self.space(), |value| value == Value::DRAW.0))
        };
        Ok(drawn(self.scoring())?.without(&drawn(Metric::Dtc.into())?))
    }

    pub(super) fn only_moves(&self, turn: Colour) -> Result<Set> {
        let oracle = Oracle::new(self, self.scoring())?;
        self.select_by_moves(turn, |node, plies| {
            let results = oracle.worths(node, plies)?.into_iter().map(Value::outcome);
            let best = results.clone().max().flatten().filter(|&best| best != Outcome::Loss);
            Ok(best.is_some() && results.filter(|&result| result == best).count() == 1)
        })
    }

    pub(super) fn zugzwangs(&self, turn: Colour) -> Result<Set> {
        let mut better = Field::clone(&*self.values(0, self.scoring(), turn)?);
        better.combine(&*self.values(0, self.scoring(), !turn)?, |moving, passing| {
            (moving != 0 && Value(passing).before(true).outcome() > Value(moving).outcome()).into()
        });
        Ok(better.select(self.space(), |better| better != 0))
    }

    /// The greatest set from which Black can reach a pattern with each move, and White never win. He is saved by
    /// stalemate or by a conversion that White does not win.
    pub(super) fn fortress(&self, pattern: &Set, turn: Colour) -> Result<Set> {
        let space = self.space();
        let finishes = self.finishes(Colour::White)?;
        let mut broken = space.legal(Colour::White).without(pattern);
        broken.add(&finishes.converting);
        let mut falls =
            Retrograde::new(space, Colour::White, Movers::All, finishes.finished.clone(), finishes.losable.clone());
        falls.advance(broken.words());
        while !falls.is_settled() {
            falls.advance([]);
        }
        if turn == Colour::White {
            return Ok(falls.unwon);
        }
        let mut held = Step::new(space, Colour::Black).back(&falls.unwon);
        held.keep(space.legal(Colour::Black));
        held.add(&self.finishes(Colour::Black)?.converting);
        Ok(held)
    }

    /// One more than the moves that White needs to force a goal, or 0. Ending the game does not reach it.
    pub(super) fn moves_to(&self, goal: Set, turn: Colour) -> Result<Field<u16>> {
        let space = self.space();
        let finishes = self.finishes(Colour::White)?;
        let open = finishes.losable.without(&finishes.finished);
        let mut retrograde = Retrograde::new(space, Colour::White, Movers::All, goal, open);
        let mut moves = Field::new(space);
        for ply in 0u16.. {
            let frontier = if turn == Colour::White { &retrograde.won } else { &retrograde.lost };
            frontier.stamp(space, &mut moves, ply.div_ceil(2) + 1);
            if retrograde.is_settled() {
                break;
            }
            retrograde.advance([]);
        }
        Ok(moves)
    }
}
