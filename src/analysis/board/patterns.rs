//! The defending king's pen, and the named conditions that hold in one position.

use serde::Serialize;

use crate::{
    Result,
    mining::{
        Context, Feature, Scope,
        concept::{Kind, Program, pen},
    },
    solver::{Colour, Position, Scoring, Symmetry, Tablebase},
};

/// What a player could see in a position. No table is read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Patterns {
    /// The weaker side. Meanings call it Black, so if it is White they have the colours reversed.
    pub defender: Colour,
    /// His king's square, and all that the king could walk to if no other man moved.
    pub pen: Vec<String>,
    /// The conditions that hold, the ending's own first.
    pub concepts: Vec<Holding>,
}

/// A condition that holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Holding {
    /// Its name in formulas.
    pub name: String,
    /// What it says.
    pub meaning: String,
    /// Whether every ending has it.
    pub general: bool,
}

impl Patterns {
    /// Looks at a position with the stronger side as White, as the shipped concepts do.
    pub fn new(tables: &Tablebase, position: &Position) -> Result<Patterns> {
        let is_reversed = !position.ending()?.is_stored();
        let seen = if is_reversed { position.swapped() } else { position.clone() };
        let back = if is_reversed { Symmetry::FLIP_RANKS } else { Symmetry::IDENTITY };
        let board = position.board();
        let context = Context::new(tables, Scope::new(&seen.ending()?)?, Scoring::default())?;
        Ok(Patterns {
            defender: if is_reversed { Colour::White } else { Colour::Black },
            pen: pen(context.space(), &seen).into_iter().map(|square| board.name(back.apply(board, square))).collect(),
            concepts: holding(&context, &seen)?,
        })
    }
}

fn holding(context: &Context, position: &Position) -> Result<Vec<Holding>> {
    let scope = context.scope();
    let mut conditions = [scope.features()?, scope.concepts()?].concat();
    conditions.retain(|feature| is_seen_at_sight(scope, position.turn(), feature));
    let compiled = context.for_positions(position.turn(), conditions.iter().map(|feature| (&feature.usage, None)))?;
    let values = compiled.positions(std::slice::from_ref(position))?;
    let mut holding = Vec::new();
    for (feature, value) in conditions.iter().zip(values) {
        if value[0] != 0 {
            let general = scope.is_general(feature);
            holding.push(Holding { name: feature.name.clone(), meaning: feature.meaning.clone(), general });
        }
    }
    holding.sort_by_key(|condition| condition.general);
    Ok(holding)
}

/// Whether a feature is a condition that takes neither the table nor a search.
fn is_seen_at_sight(scope: &Scope, turn: Colour, feature: &Feature) -> bool {
    let Ok(program) = Program::compile(scope, turn, [(&feature.usage, None)]) else { return false };
    program.outputs[0].kind == Kind::Condition && program.is_oracle_free() && program.guard.is_none()
}
