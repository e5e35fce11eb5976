//! What every lesson says of its strategy, plain or not: where it starts, and which other endings it rests on.

use super::{
    Foundation, ModelLine, Start,
    foundation::foundations,
    sparring::{Sparring, skips_short_games},
};
use crate::{
    Result,
    mining::strategy::{Agent, Proof},
    solver::{Colour, Position},
};

/// The games in which conversions are judged. Each asks about thousands of moves.
const GAMES: usize = 300;

/// Where a strategy's games come from, and where they go.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Background {
    /// The side that it plays.
    pub side: Colour,
    /// Its start, if it states one. The games are drawn from that.
    pub start: Option<Start>,
    /// The games that its foundations are counted in. Each is from a position that the strategy is proved on.
    pub games: u64,
    /// Whether they leave out the positions that can be finished within the horizon, since those are nearly all.
    pub skips_short_games: bool,
    /// The endings that they pass into, or could.
    pub foundations: Vec<Foundation>,
}

impl Background {
    /// That of any strategy, from seeded games of its own. A plain [`Method`](super::Method) has one already.
    pub fn new(agent: &Agent, proof: &Proof) -> Result<Background> {
        agent.context().report("describing the strategy: playing games");
        let mut sparring = Sparring::new(agent, proof, 0)?;
        let mut games = Vec::new();
        for _ in 0..if proof.proved > 0 { GAMES } else { 0 } {
            if let Some(start) = sparring.start()? {
                games.push(play(&mut sparring, start)?);
            }
        }
        Background::of_games(agent, proof, &games)
    }

    pub(super) fn of_games(agent: &Agent, proof: &Proof, games: &[ModelLine]) -> Result<Background> {
        let games = &games[..games.len().min(GAMES)];
        Ok(Background {
            side: proof.side,
            start: if games.is_empty() { None } else { Start::new(agent, proof)? },
            games: games.len() as u64,
            skips_short_games: skips_short_games(proof),
            foundations: foundations(agent.context().tables(), proof.side, games)?,
        })
    }
}

fn play(sparring: &mut Sparring, start: Position) -> Result<ModelLine> {
    let mut position = start.clone();
    let mut earlier = Vec::new();
    let mut moves = Vec::new();
    while let Some(decision) = sparring.agent.decide(&position)? {
        moves.push(decision.played);
        if decision.played.converts() {
            break;
        }
        let after = position.play(decision.played);
        earlier.push(position);
        let replies = sparring.shuffled_moves(&after);
        let reply = sparring.reply(&after, replies, &earlier)?;
        moves.extend(reply);
        position = reply.map_or_else(|| after.clone(), |reply| after.play(reply));
        earlier.push(after);
        if sparring.is_over(earlier.len() / 2, reply, &position) {
            break;
        }
    }
    Ok(ModelLine { start, moves })
}
