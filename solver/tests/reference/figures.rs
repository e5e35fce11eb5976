//! The published results, longest wins and mutual zugzwangs of orthodox endings.
//!
//! Each row makes a check for each table that it needs. Its conventions:
//! - Results count symmetry classes, with like men told apart and no en passant right.
//! - A cursed win or a blessed loss is one that the 50-move rule turns into a draw.
//! - The longest `dtz` and cursed win are White's, in plies, with either side to move.

use std::{path::Path, sync::Arc};

use endlore_solver::{Colour, Ending, Outcome, Position, Stats, Table, Tablebase};

use crate::{Check, DTM, DTZ, DTZ50, Length, Result, Row, agree, cursed};

type Part = fn(&Tablebase, &Ending, &Row) -> Result<String>;

pub fn checks(path: &Path) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for row in Row::read_all(path, ',')? {
        let ending = Ending::parse(&Arc::default(), row.text("ending")?)?;
        for (name, part) in [("dtz", results as Part), ("rule50", results_under_the_rule), ("dtm", longest_mate)] {
            let length = match ending.men().len() {
                ..=4 => Length::Short,
                5 if ending.has_pawns() => Length::Long,
                5 => Length::Short,
                _ => Length::Named(ending.to_string()),
            };
            let (name, ending, row) = (format!("figures {ending} {name}"), ending.clone(), row.clone());
            checks.push(Check::new(name, length, move |tables| part(tables, &ending, &row)));
        }
    }
    Ok(checks)
}

fn results(tables: &Tablebase, ending: &Ending, row: &Row) -> Result<String> {
    let table = tables.table(ending, DTZ)?;
    let stats = table.stats()?;
    let classes = compare_results(&table, &stats, row)?;
    if let Some(published) = row.optional("mutual_zugzwangs")? {
        agree("mutual zugzwangs", stats.zugzwangs.len() as u64, published)?;
        return Ok(format!("{classes} classes, {published} mutual zugzwangs"));
    }
    Ok(format!("{classes} classes"))
}

fn results_under_the_rule(tables: &Tablebase, ending: &Ending, row: &Row) -> Result<String> {
    let table = tables.table(ending, DTZ50)?;
    let stats = table.stats()?;
    let classes = compare_results(&table, &stats, row)?;
    let longest = stats.side(Colour::White).longest_win_plies.max(stats.side(Colour::Black).longest_loss_plies);
    agree("White's longest dtz", longest.map(u64::from), row.optional("longest_dtz50_plies_white")?)?;
    let cursed = cursed::compare_longest(tables, ending, row.optional("longest_cursed_plies_white")?)?;
    Ok(format!("{classes} classes, longest {} plies, {cursed}", longest.unwrap_or(0)))
}

fn longest_mate(tables: &Tablebase, ending: &Ending, row: &Row) -> Result<String> {
    let table = tables.table(ending, DTM)?;
    let stats = table.stats()?;
    let classes = compare_results(&table, &stats, row)?;
    let longest = stats.side(Colour::White).longest_win_plies;
    agree("the longest mate", longest.map(u64::from), row.optional("longest_mate_plies_wtm")?)?;
    if longest.is_some() {
        let position = Position::from_fen(ending.variant(), row.text("longest_mate_position")?)?;
        let value = tables.value(&position, DTM)?;
        agree(&position.to_string(), (value.outcome(), value.plies()), (Some(Outcome::Win), longest))?;
    }
    Ok(format!("{classes} classes, longest {} plies", longest.unwrap_or(0)))
}

/// Compares the losses, draws and wins of each side, and gives their sum.
fn compare_results(table: &Table, stats: &Stats, row: &Row) -> Result<u64> {
    let mut sum = 0;
    for (turn, prefix) in [(Colour::White, "wtm"), (Colour::Black, "btm")] {
        let [loss, blessed, draw, cursed, win] =
            ["loss", "blessed_loss", "draw", "cursed_win", "win"].map(|name| row.number(&format!("{prefix}_{name}")));
        let published = match table.id().scoring().rule50 {
            true => [loss?, blessed? + draw? + cursed?, win?],
            false => [loss? + blessed?, draw?, cursed? + win?],
        };
        agree(&format!("losses, draws and wins of {turn} to move"), classes(table, stats, turn)?, published)?;
        sum += published.iter().sum::<u64>();
    }
    Ok(sum)
}

/// The symmetry classes that are lost, drawn and won, with like men told apart.
///
/// By Burnside's lemma, that is the mean number of positions that a symmetry fixes. On an even board the
/// identity fixes all, a reflection in a diagonal those with every man on it, and the others none.
fn classes(table: &Table, stats: &Stats, turn: Colour) -> Result<[u64; 3]> {
    let (ending, side) = (table.ending(), stats.side(turn));
    let (men, board) = (ending.men(), ending.board());
    let like_before = |slot: usize| men[..=slot].iter().filter(|&&piece| piece == men[slot]).count() as u64;
    let labellings: u64 = (0..men.len()).map(like_before).product();
    let mut fixed = [side.loss, side.draw, side.win].map(|positions| positions * labellings);
    if !ending.has_pawns() {
        let files = board.files();
        for code in 0..files.pow(men.len() as u32) {
            let on_diagonal = (0..men.len()).map(|slot| code / files.pow(slot as u32) % files);
            let squares: Vec<_> = on_diagonal.map(|place| board.at(place, place)).collect();
            if let Some(outcome) = table.get(&squares, turn)?.outcome() {
                fixed[outcome as usize] += 2;
            }
        }
    }
    let symmetries = ending.group().len() as u64;
    agree("the remainders of Burnside's sums", fixed.map(|sum| sum % symmetries), [0; 3])?;
    Ok(fixed.map(|sum| sum / symmetries))
}
