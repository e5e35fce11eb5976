//! An ending's results by the square of its pawn and in its named positions, as tables.

use super::words::{capitalised, columns, counted, percent, row};
use crate::{
    analysis::findings::{Breakdown, ByTurn, PawnResults, Precision, Tally, Trial},
    solver::{Colour, Ending, Square},
};

/// The results by a pawn's file and rank. Mirror images share a column, and the last row and column are the totals.
pub(super) struct PawnGrid {
    pub headings: Vec<String>,
    /// From the rank before the pawn's last.
    pub rows: Vec<GridRow>,
}

pub(super) struct GridRow {
    pub heading: String,
    pub cells: Vec<ByTurn>,
}

/// Some files or some ranks, with their name.
struct Band {
    name: String,
    places: Vec<usize>,
}

impl PawnGrid {
    pub fn new(ending: &Ending, pawn: &PawnResults) -> PawnGrid {
        let board = ending.board();
        let files = file_bands(ending);
        let results = |files: &Band, ranks: &Band| {
            pawn.on(|square: Square| {
                files.places.contains(&board.file(square)) && ranks.places.contains(&board.rank(square))
            })
        };
        let row = |ranks: Band| GridRow {
            cells: files.iter().map(|files| results(files, &ranks)).collect(),
            heading: ranks.name,
        };
        let rows = rank_bands(ending, pawn).into_iter().map(row).collect();
        PawnGrid { headings: files.into_iter().map(|band| band.name).collect(), rows }
    }
}

fn file_bands(ending: &Ending) -> Vec<Band> {
    let board = ending.board();
    let mut bands = Vec::new();
    for file in 0..board.files() {
        let images = ending.group().iter().map(|symmetry| board.file(symmetry.apply(board, board.at(file, 0))));
        let mut places = Vec::from_iter(images);
        places.sort_unstable();
        places.dedup();
        if places[0] == file {
            let names = Vec::from_iter(places.iter().map(|&file| board.file_name(file)));
            bands.push(Band { name: names.join(", "), places });
        }
    }
    bands.push(Band { name: "any file".into(), places: (0..board.files()).collect() });
    bands
}

fn rank_bands(ending: &Ending, pawn: &PawnResults) -> Vec<Band> {
    let mut ranks = Vec::from_iter(pawn.squares.iter().map(|results| ending.board().rank(results.square)));
    ranks.dedup();
    if pawn.side == Colour::White {
        ranks.reverse();
    }
    let band = |&rank: &usize| Band { name: format!("rank {}", rank + 1), places: vec![rank] };
    let mut bands = Vec::from_iter(ranks.iter().map(band));
    bands.push(Band { name: "any rank".into(), places: ranks });
    bands
}

/// The share of a tally that a side wins, or with none, that is drawn.
pub(super) fn share(tally: Tally, winner: Option<Colour>) -> String {
    if tally.total() == 0 { "-".into() } else { percent(tally.won_by(winner), tally.total()) }
}

/// The tables for a terminal. Each cell has White's wins with each side to move.
pub fn text(ending: &Ending, breakdown: &Breakdown) -> String {
    let mut tables = Vec::new();
    for pawn in &breakdown.pawns {
        let grid = PawnGrid::new(ending, pawn);
        let mut rows = vec![row("", &grid.headings)];
        rows.extend(grid.rows.iter().map(|rank| row(format!("  {}", rank.heading), rank.cells.iter().map(white_wins))));
        tables.push(format!("By the square of {}'s pawn\n{}", pawn.side, columns(&rows, 1..rows[0].len())));
    }
    let mut rows = Vec::new();
    for named in &breakdown.named_positions {
        let remark = if named.quiet { "" } else { " (never quiet)" };
        rows.push(row(format!("  {}{remark}", capitalised(&named.title)), [white_wins(&named.results)]));
    }
    if !rows.is_empty() {
        tables.push(format!("In the positions that have a name\n{}", columns(&rows, 1..2)));
    }
    if tables.is_empty() {
        return String::new();
    }
    let key = "White's wins where there is no check and no man hangs, with White / Black to move";
    format!("{key}\n{}", tables.concat())
}

/// The share of a rule's positions in which it is right.
pub(super) fn precision(precision: Precision) -> String {
    percent(precision.positions - precision.exceptions, precision.positions)
}

/// How a rule of thumb fares once it is corrected, as a sentence.
pub(super) fn once_corrected(trial: &Trial) -> String {
    let Precision { positions, exceptions } = trial.once_corrected;
    let exceptions = if exceptions == 0 { "no exception".into() } else { counted(exceptions, "exception") };
    let share = percent(positions, trial.all.positions);
    format!("Corrected, it has {exceptions} in {}, which are {share} of those.", counted(positions, "position"))
}

/// The rules of thumb, for a terminal.
pub fn trials_text(breakdown: &Breakdown) -> String {
    let trial = |trial: &Trial| {
        let positions = counted(trial.all.positions, "position");
        format!(
            "{} is right in {} of {positions}.\n  {}\n",
            trial.maxim.title,
            precision(trial.all),
            once_corrected(trial)
        )
    };
    breakdown.rules_of_thumb.iter().map(trial).collect()
}

fn white_wins(results: &ByTurn) -> String {
    let [own_move, other_move] = Colour::BOTH.map(|turn| share(results.turn(turn), Some(Colour::White)));
    format!("{own_move} / {other_move:>5}")
}
