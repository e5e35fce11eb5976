//! An ending's results, broken down by the square of its pawn and by the positions that have a name.

use serde::Serialize;

use super::{
    NamedPosition, PawnResults, Trial,
    tally::{ByTurn, Verdicts},
};
use crate::{
    Result,
    mining::Context,
    solver::{Colour, Stats},
};

/// With no pawn, an ending in which White, to move, wins more than this share has no result worth breaking down.
const FOREGONE: f64 = 0.95;

/// How an ending's quiet positions end: those with no check, and no man that is attacked and not defended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// All of them.
    pub quiet: ByTurn,
    /// By the pawn's square, for each side that has just one.
    pub pawns: Vec<PawnResults>,
    /// For each named position that occurs, in the order of the concepts' files.
    pub named_positions: Vec<NamedPosition>,
    /// For each rule of thumb, on the other positions too.
    pub rules_of_thumb: Vec<Trial>,
}

impl Breakdown {
    /// There is none where the result is a foregone conclusion.
    pub(super) fn new(context: &Context, stats: &Stats) -> Result<Option<Breakdown>> {
        let white = stats.side(Colour::White);
        if !context.ending().has_pawns() && white.win as f64 > FOREGONE * white.legal as f64 {
            return Ok(None);
        }
        context.report("counting the results of quiet positions");
        let verdicts = Verdicts::new(context)?;
        Ok(Some(Breakdown {
            quiet: ByTurn::new(|turn| verdicts.tally(&verdicts.quiet, turn)),
            pawns: PawnResults::all(&verdicts),
            named_positions: NamedPosition::all(context, &verdicts)?,
            rules_of_thumb: Trial::all(context, &verdicts)?,
        }))
    }
}
