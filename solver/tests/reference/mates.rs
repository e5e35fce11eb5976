//! The longest mates of a bare king on square boards, as Václav Kotěšovec gives them in the OEIS.

use std::{path::Path, sync::Arc};

use endlore_solver::{Board, Colour, Ending, Table, Tablebase, Value, Variant};

use crate::{Check, DTM, Length, Result, Row, agree};

pub fn checks(path: &Path) -> Result<Vec<Check>> {
    let check = |row: Row| {
        let side = row.number("n")? as usize;
        let name = match row.text("ending")? {
            "K+Amazon(Q+N)" => "KMK",
            "K+Chancellor(R+N)" => "KCK",
            "K+Archbishop(B+N)" => "KAK",
            name => name,
        };
        let ending = Ending::parse(&Arc::new(Variant::new(Board::new(side, side)?)), name)?;
        let (title, moves) = (format!("{ending} {}", ending.board()), row.number("longest_mate_moves")?);
        let length = match (ending.men().len(), side) {
            (3, _) | (4, ..=12) | (5, ..=8) => Length::Short,
            (4, ..=16) | (5, ..=10) => Length::Long,
            _ => Length::Named(title.clone()),
        };
        Ok(Check::new(format!("mates {title}"), length, move |tables| compare(tables, &ending, moves)))
    };
    Row::read_all(path, '\t')?.into_iter().map(check).collect()
}

fn compare(tables: &Tablebase, ending: &Ending, moves: u64) -> Result<String> {
    let table = tables.table(ending, DTM)?;
    let longest = if ending.to_string() == "KBNvK" && ending.board().files() % 2 == 1 {
        longest_with_the_corners_bishop(&table)?
    } else {
        table.stats()?.side(Colour::White).longest_win
    };
    agree("the longest mate", longest.unwrap_or(0).into(), moves)?;
    Ok(format!("{moves} moves"))
}

/// On an odd board every corner has one colour, that of the even squares.
fn longest_with_the_corners_bishop(table: &Table) -> Result<Option<u32>> {
    let (space, values) = (table.space(), table.load(Colour::White)?);
    let bishop = table.ending().men().iter().position(|piece| piece.letter == 'B').ok_or("no bishop")?;
    let cells = values.chunks(space.board().squares()).enumerate();
    let chosen = cells.filter(|&(cell, _)| space.diagram(cell, 0)[bishop].is_multiple_of(2));
    let wins = chosen.flat_map(|(_, lanes)| lanes).map(|&raw| Value(raw)).filter(|value| value.is_win());
    Ok(wins.min().and_then(Value::depth))
}
