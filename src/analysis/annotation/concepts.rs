//! The concepts that are on the board after each move, and the phases that a mistake loses.

use endlore_mining::{
    Context, Document, Feature, Scope,
    concept::{Kind, Listed, Program},
};
use endlore_solver::{Colour, Ending, Metric, Piece, Position, Tablebase};

use super::Mark;
use crate::Result;

/// Concepts are evaluated in endings of up to so many men.
const MOST_MEN: usize = 5;

/// The men and the board's size. It tells endings apart, and is cheaper to make than an [`Ending`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Material {
    men: Vec<Piece>,
    files: usize,
    ranks: usize,
}

impl Material {
    pub fn of(position: &Position) -> Material {
        let board = position.board();
        Material { men: pieces(position).collect(), files: board.files(), ranks: board.ranks() }
    }

    /// Whether two positions have the same.
    pub fn is_shared(one: &Position, other: &Position) -> bool {
        one.board() == other.board() && pieces(one).eq(pieces(other))
    }
}

fn pieces(position: &Position) -> impl Iterator<Item = Piece> {
    position.men().iter().map(|&(piece, _)| piece)
}

/// A mark that waits for its concepts. They are evaluated for many positions at once.
pub(super) struct Pending {
    /// Its place among its line's marks.
    pub mark: usize,
    pub after: Position,
    pub after_best: Position,
}

/// What is written for one ending.
pub(super) struct Lore<'a> {
    context: Context<'a>,
    /// Whether games have the colours the other way round.
    swapped: bool,
    conditions: Vec<Feature>,
    phase: Option<Feature>,
}

impl<'a> Lore<'a> {
    /// None if nothing is written for the ending in either colouring.
    pub fn find(tables: &'a Tablebase, ending: &Ending, files: &[Document]) -> Result<Option<Self>> {
        if ending.men().len() > MOST_MEN {
            return Ok(None);
        }
        match Lore::written_for(tables, ending, files)? {
            None => Ok(Lore::written_for(tables, &ending.swapped(), files)?.map(|lore| Lore { swapped: true, ..lore })),
            found => Ok(found),
        }
    }

    fn written_for(tables: &'a Tablebase, ending: &Ending, files: &[Document]) -> Result<Option<Self>> {
        let suits = |file: &&Document| file.ending.as_ref().is_none_or(|named| named.men() == ending.men());
        let scope = files.iter().filter(suits).try_fold(Scope::new(ending)?, Scope::with)?;
        let features = [scope.features()?, scope.concepts()?].concat();
        let has_table = tables.path(ending, Metric::Dtc.into()).exists();
        let phase = features.iter().find(|feature| has_table && feature.name == "phase").cloned();
        let conditions: Vec<Feature> = features.into_iter().filter(|feature| is_pattern(&scope, feature)).collect();
        if conditions.is_empty() {
            return Ok(None);
        }
        let context = Context::new(tables, scope, Metric::Dtc.into())?;
        Ok(Some(Lore { context, swapped: false, conditions, phase }))
    }

    /// The ending, in the colours that it is written for.
    pub fn ending(&self) -> &Ending {
        self.context.ending()
    }

    /// Its patterns.
    pub fn conditions(&self) -> &[Feature] {
        &self.conditions
    }

    /// Compiles it for many games.
    pub fn marker(&self) -> Result<Marker<'_>> {
        let mut compiled = Vec::new();
        for turn in Colour::BOTH {
            let formulas = self.conditions.iter().map(|condition| (&condition.usage, None));
            compiled.push(self.context.for_few_positions(turn, formulas)?);
        }
        Ok(Marker { lore: self, compiled })
    }

    /// A game's position with the colours that the concepts are written for.
    fn coloured(&self, position: &Position) -> Position {
        if self.swapped { position.swapped() } else { position.clone() }
    }
}

/// Whether a feature is a condition of this ending's own, which a player could see on the board.
fn is_pattern(scope: &Scope, feature: &Feature) -> bool {
    !scope.is_general(feature)
        && Program::compile(scope, Colour::White, [(&feature.usage, None)]).is_ok_and(|program| {
            program.outputs[0].kind == Kind::Condition && !program.oracle && program.guard.is_none()
        })
}

/// An ending's [`Lore`], compiled.
pub(super) struct Marker<'a> {
    lore: &'a Lore<'a>,
    /// The conditions, for each side to move.
    compiled: Vec<Listed<'a>>,
}

impl Marker<'_> {
    /// Completes the marks of some moves that lead into this ending.
    pub fn mark(&self, marks: &mut [Mark], pending: &[Pending]) -> Result<()> {
        for (turn, compiled) in Colour::BOTH.into_iter().zip(&self.compiled) {
            let game_turn = if self.lore.swapped { !turn } else { turn };
            let moves: Vec<&Pending> = pending.iter().filter(|pending| pending.after.turn() == game_turn).collect();
            self.name_concepts(marks, &moves, compiled)?;
            self.count_phases(marks, &moves, turn)?;
        }
        Ok(())
    }

    /// For each of some positions of this ending, the places of the conditions that hold in it.
    pub fn holding(&self, positions: &[&Position]) -> Result<Vec<Vec<usize>>> {
        let coloured: Vec<Position> = positions.iter().map(|position| self.lore.coloured(position)).collect();
        let mut holding = vec![Vec::new(); positions.len()];
        for (turn, compiled) in Colour::BOTH.into_iter().zip(&self.compiled) {
            let places: Vec<usize> = (0..coloured.len()).filter(|&place| coloured[place].turn() == turn).collect();
            let asked: Vec<Position> = places.iter().map(|&place| coloured[place].clone()).collect();
            for (condition, values) in compiled.positions(&asked)?.into_iter().enumerate() {
                for (&place, _) in places.iter().zip(values).filter(|&(_, value)| value != 0) {
                    holding[place].push(condition);
                }
            }
        }
        Ok(holding)
    }

    fn name_concepts(&self, marks: &mut [Mark], moves: &[&Pending], compiled: &Listed) -> Result<()> {
        let positions: Vec<Position> = moves.iter().map(|pending| self.lore.coloured(&pending.after)).collect();
        for (condition, values) in self.lore.conditions.iter().zip(compiled.positions(&positions)?) {
            for (pending, value) in moves.iter().zip(values) {
                if value != 0 {
                    marks[pending.mark].concepts.push(condition.name.clone());
                }
            }
        }
        Ok(())
    }

    /// Notes how many phases each dubious move loses.
    fn count_phases(&self, marks: &mut [Mark], moves: &[&Pending], turn: Colour) -> Result<()> {
        let Some(phase) = &self.lore.phase else { return Ok(()) };
        let mut slips = moves.to_vec();
        slips.retain(|slip| marks[slip.mark].is_dubious() && Material::is_shared(&slip.after, &slip.after_best));
        if slips.is_empty() {
            return Ok(());
        }
        let pairs = slips.iter().flat_map(|slip| [&slip.after, &slip.after_best]);
        let positions: Vec<Position> = pairs.map(|position| self.lore.coloured(position)).collect();
        let compiled = self.lore.context.for_few_positions(turn, [(&phase.usage, Some(Kind::Number))])?;
        let phases = compiled.positions(&positions)?.remove(0);
        for (slip, pair) in slips.iter().zip(phases.chunks(2)) {
            marks[slip.mark].phases_lost = Some(pair[0].abs_diff(pair[1]).into()).filter(|&phases| phases > 0);
        }
        Ok(())
    }
}
