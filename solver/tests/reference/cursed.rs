//! White's longest cursed win, as Syzygy counts it.
//!
//! No table of ours holds that depth. It is `dtz`, except that a capture or pawn move into a win that is
//! still cursed counts as 101 plies. So it lies between the position's plain `dtz` and 100 plies more.

use std::collections::HashMap;

use endlore_solver::{Colour, Ending, Position, RULE50_PLIES, Square, Tablebase, Value};
use rayon::prelude::*;

use crate::{DTZ, DTZ50, Result, agree};

/// The most entries whose depths are worked out one by one.
const FEW: usize = 200_000;

/// Compares the depth itself if cursed wins are few. Otherwise it must be one of its two bounds: the lower
/// when the curse lies in this phase of the game, and the upper when it lies in a later one.
pub fn compare_longest(tables: &Tablebase, ending: &Ending, published: Option<u64>) -> Result<String> {
    let published = published.map(u32::try_from).transpose()?;
    let Cursed { longest_dtz, entries } = find(tables, ending)?;
    let Some(lower) = longest_dtz else {
        agree("the longest cursed win", None, published)?;
        return Ok("none cursed".into());
    };
    if entries.len() <= FEW {
        let space = tables.table(ending, DTZ)?.space().clone();
        let positions = entries.iter().map(|&(turn, cell, lane)| Ok(space.position(cell, lane, turn)?));
        let longest = longest(tables, &positions.collect::<Result<Vec<_>>>()?)?;
        agree("the longest cursed win", Some(longest), published)?;
        return Ok(format!("cursed {longest}"));
    }
    let bound = if lower > RULE50_PLIES { lower } else { lower + RULE50_PLIES };
    agree("the bound on the longest cursed win", Some(bound), published)?;
    Ok(format!("cursed {bound} by its bound"))
}

/// White's cursed wins, with either side to move.
#[derive(Default)]
struct Cursed {
    longest_dtz: Option<u32>,
    /// The side to move, cell and lane of each; or of more than [`FEW`] of them.
    entries: Vec<(Colour, usize, usize)>,
}

fn find(tables: &Tablebase, ending: &Ending) -> Result<Cursed> {
    let (free, ruled) = (tables.table(ending, DTZ)?, tables.table(ending, DTZ50)?);
    let (space, squares) = (free.space(), ending.board().squares());
    let in_block = |(turn, first): (Colour, usize)| -> Result<Cursed> {
        let mut values = [(); 2].map(|()| vec![0; free.block_rows() * space.cells() * squares]);
        free.read(turn, first, &mut values[0])?;
        ruled.read(turn, first, &mut values[1])?;
        let mut found = Cursed::default();
        for (entry, (&free, &ruled)) in values[0].iter().zip(&values[1]).enumerate() {
            if Value(ruled) == Value::DRAW && white_wins(Value(free), turn) {
                found.longest_dtz = found.longest_dtz.max(Value(free).plies());
                found.entries.push((turn, first * space.cells() + entry / squares, entry % squares));
            }
        }
        Ok(found)
    };
    let blocks = |turn| (0..space.diagram_rows()).step_by(free.block_rows()).map(move |first| (turn, first));
    let blocks: Vec<_> = Colour::BOTH.into_iter().flat_map(blocks).collect();
    blocks.into_par_iter().map(in_block).try_reduce(Cursed::default, |mut all, more| {
        all.longest_dtz = all.longest_dtz.max(more.longest_dtz);
        all.entries.extend(more.entries);
        all.entries.truncate(FEW + 1);
        Ok(all)
    })
}

fn white_wins(value: Value, turn: Colour) -> bool {
    if turn == Colour::White { value.is_win() } else { value.is_loss() }
}

/// A move that keeps White's win.
enum Way {
    /// Its depth is known at once.
    Plies(u32),
    /// It leads to the cursed win with this number.
    Into(usize),
}

/// The greatest depth of all an ending's cursed wins.
fn longest(tables: &Tablebase, positions: &[Position]) -> Result<u32> {
    let class = |position: &Position| -> Result<(Colour, Vec<Square>)> {
        Ok((position.turn(), position.image(position.orientation(position.ending()?.group())).squares()))
    };
    let numbered = positions.iter().enumerate().map(|(number, position)| Ok((class(position)?, number)));
    let numbers = numbered.collect::<Result<HashMap<_, _>>>()?;
    let ways = |position: &Position| -> Result<Vec<Way>> {
        let mut ways = Vec::new();
        for played in position.moves() {
            let after = position.play(played).with_counters(0, 1);
            if white_wins(tables.value(&after, DTZ)?, after.turn()) {
                ways.push(match (tables.value(&after, DTZ50)?.plies(), position.resets_clock(played)) {
                    (Some(_), true) => Way::Plies(1),
                    (Some(plies), false) => Way::Plies(plies + 1),
                    (None, true) => Way::Plies(RULE50_PLIES + 1),
                    (None, false) => Way::Into(*numbers.get(&class(&after)?).ok_or("a cursed win is not listed")?),
                });
            }
        }
        Ok(ways)
    };
    let ways = positions.par_iter().map(ways).collect::<Result<Vec<_>>>()?;

    // Depths fall from infinity until each is the best of its moves'.
    let mut depths = vec![u32::MAX; positions.len()];
    loop {
        let plies = |way: &Way| match *way {
            Way::Plies(plies) => plies,
            Way::Into(number) => depths[number].saturating_add(1),
        };
        let best = |(position, ways): (&Position, &Vec<Way>)| {
            let plies = ways.iter().map(plies);
            if position.turn() == Colour::White { plies.min() } else { plies.max() }.unwrap_or(u32::MAX)
        };
        let next: Vec<u32> = positions.iter().zip(&ways).map(best).collect();
        if next == depths {
            return Ok(next.into_iter().max().unwrap_or(0));
        }
        depths = next;
    }
}
