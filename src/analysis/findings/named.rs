//! How each of an ending's named positions ends, with an example of it.

use serde::Serialize;

use super::tally::{ByTurn, Verdicts};
use crate::{
    Result,
    analysis::displayed,
    mining::{
        Context, Feature,
        landmarks::{named_conditions, title},
    },
    solver::{Bits, Colour, Position, Set, Space},
};

/// What books draw: an ending, a concept and a FEN on each line, with tabs between.
const EXAMPLES: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/concepts/examples.tsv"));
/// About so many positions are weighed as the typical one.
const CANDIDATES: usize = 300;

/// The positions in which a concept holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NamedPosition {
    /// The concept's name in formulas.
    pub name: String,
    /// What players call it.
    pub title: String,
    /// What it says.
    pub meaning: String,
    /// Whether only quiet positions are counted, as they are unless it has none.
    pub quiet: bool,
    /// How they end.
    #[serde(flatten)]
    pub results: ByTurn,
    /// One of them: the book's, or else a typical one with the commonest result.
    #[serde(rename = "fen", serialize_with = "displayed")]
    pub example: Position,
    /// The side that wins the example, unless it is drawn.
    #[serde(skip)]
    pub example_winner: Option<Colour>,
    /// Whether the example is the book's.
    #[serde(skip)]
    pub is_from_book: bool,
}

impl NamedPosition {
    /// Those that occur. A concept that reads the table would only repeat it, and is left out.
    pub(super) fn all(context: &Context, verdicts: &Verdicts) -> Result<Vec<NamedPosition>> {
        let mut named = Vec::new();
        for concept in context.scope().oracle_free(&named_conditions(context.scope())?)? {
            context.report(&format!("counting the results of {}", concept.name));
            named.extend(NamedPosition::new(context, verdicts, concept)?);
        }
        Ok(named)
    }

    fn new(context: &Context, verdicts: &Verdicts, concept: Feature) -> Result<Option<NamedPosition>> {
        let space = context.space();
        let mut holding =
            [context.select(Colour::White, &concept.usage)?, context.select(Colour::Black, &concept.usage)?];
        let book = book_example(space, &concept.name, &holding);
        let quiet = holding.iter().any(|set| set.words().any(|(word, members)| members & verdicts.quiet[word] != 0));
        if quiet {
            holding.iter_mut().for_each(|set| set.keep(&verdicts.quiet));
        }
        let results = ByTurn::new(|turn| verdicts.tally(&holding[turn.index()], turn));

        let turn = if results.white_to_move.total() > 0 { Colour::White } else { Colour::Black };
        let usual = verdicts.won_by(&holding[turn.index()], turn, results.turn(turn).usual_winner());
        let is_from_book = book.is_some();
        let Some(example) = book.or_else(|| typical(space, usual, turn)) else { return Ok(None) };
        let value = context.tables().value(&example, context.scoring())?;
        let example_winner =
            if value.is_win() { Some(example.turn()) } else { value.is_loss().then(|| !example.turn()) };
        let Feature { name, meaning, .. } = concept;
        let title = title(&name);
        Ok(Some(NamedPosition { name, title, meaning, quiet, results, example, example_winner, is_from_book }))
    }
}

/// The shipped example of a concept, if the concept holds there: the user may have another board, or another meaning.
fn book_example(space: &Space, concept: &str, holding: &[Set; 2]) -> Option<Position> {
    let key = format!("{}\t{concept}\t", space.ending());
    let fen = EXAMPLES.lines().find_map(|line| line.strip_prefix(&key))?;
    let position = Position::from_fen(space.ending().variant(), fen).ok()?;
    let (cell, lane) = space.place(&position)?;
    holding[position.turn().index()].has(cell, lane).then_some(position)
}

/// Of some positions that are spread evenly through a set, the one whose men are nearest to those of the rest.
pub(super) fn typical(space: &Space, mut set: Set, turn: Colour) -> Option<Position> {
    set.keep(space.canonical());
    let board = space.board();
    let stride = set.words().count().div_ceil(CANDIDATES).max(1);
    let mut candidates = Vec::new();
    for (number, (word, members)) in set.words().step_by(stride).enumerate() {
        let bit = Bits([members]).squares().nth(number % members.count_ones() as usize)?;
        candidates.extend(space.position(word / board.words(), word % board.words() * 64 + bit, turn).ok());
    }
    let apart = |one: &Position, other: &Position| -> usize {
        let pairs = one.squares().into_iter().zip(other.squares());
        pairs.map(|(a, b)| board.file(a).abs_diff(board.file(b)) + board.rank(a).abs_diff(board.rank(b))).sum()
    };
    candidates.iter().min_by_key(|one| candidates.iter().map(|other| apart(one, other)).sum::<usize>()).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        mining::Scope,
        solver::{Ending, Tablebase},
    };

    #[test]
    fn each_example_shows_its_concept() {
        let folder = tempfile::tempdir().unwrap();
        let tables = Tablebase::new(folder.path());
        for line in EXAMPLES.lines() {
            let [ending, name, fen] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
            let ending = Ending::parse(&Default::default(), ending).unwrap();
            let context = Context::new(&tables, Scope::new(&ending).unwrap(), Default::default()).unwrap();
            let concepts = named_conditions(context.scope()).unwrap();
            let concept = concepts.iter().find(|concept| concept.name == name).expect(line);
            let position = Position::from_fen(ending.variant(), fen).unwrap();
            let evaluator = context.for_few_positions(position.turn(), [(&concept.usage, None)]).unwrap();
            assert_eq!(evaluator.positions(&[position]).unwrap(), [[1]], "{line}");
        }
    }
}
