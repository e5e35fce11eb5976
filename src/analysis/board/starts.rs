//! Where to practise one stage of a method.

use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use crate::{
    Error, Result,
    analysis::judge::Judge,
    mining::strategy::Agent,
    solver::{Colour, Outcome, Position},
};

/// The positions that a start is drawn from.
const CANDIDATES: usize = 200;

/// A random win, or for a defence a draw, in which a list of goals heads for one of them, counted from 1 for the best.
pub fn start_towards(agent: &Agent, judge: Judge, goal: usize, seed: u64) -> Result<Position> {
    let mut by_goal = agent.positions_heading_for_goals(CANDIDATES)?;
    let goals = by_goal.len();
    let Some(candidates) = goal.checked_sub(1).and_then(|place| by_goal.get_mut(place)) else {
        return Err(Error::Input(format!("`goal` is from 1 to {goals}, not {goal}")));
    };
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    candidates.shuffle(&mut random);
    let wanted = if agent.plan().side == Colour::White { Outcome::Win } else { Outcome::Draw };
    for position in candidates.iter() {
        if judge.value(position)?.outcome() == Some(wanted) {
            let symmetry = agent.context().space().group().choose(&mut random).expect("the identity at least");
            return Ok(position.image(*symmetry));
        }
    }
    Err(Error::Input(format!("no {} was found in which the strategy heads for goal {goal}", wanted.name())))
}
