//! A dataset of positions whose values come from another program's tables.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use endlore_solver::{AtomicFile, Position, Symmetry, Value};
use serde::Serialize;

use super::{
    Format,
    arrays::{depths, numbers, results},
    write::Rows,
};
use crate::{
    Error, Result,
    dataset::description::{Described, FORMAT_VERSION, METADATA_KEY},
    lore,
};

/// Writes the usual columns without features, and `plies` and `fen`. All the positions have the same men, who may be
/// more than an ending of ours has. `about` gives the description's keys that say what the values are.
/// Returns the columns' names.
pub fn save_positions(
    rows: &[(Position, Value)],
    about: serde_json::Value,
    format: Format,
    file: AtomicFile,
) -> Result<Vec<String>> {
    let Some((first, _)) = rows.first() else { return Err(Error::Input("there are no rows to write".into())) };
    let positions = || rows.iter().map(|(position, _)| position);
    let values = || rows.iter().map(|&(_, value)| value);

    let mut columns = vec![("turn".to_owned(), texts(positions().map(|position| position.turn().name())))];
    for slot in 0..first.men().len() {
        columns.push((slot_name(first, slot), numbers(positions().map(|position| position.men()[slot].1))));
    }
    columns.extend([
        ("result".into(), results(values())),
        ("depth".into(), depths(values().map(|value| value.depth()))),
        ("weight".into(), numbers(positions().map(class_size))),
        ("plies".into(), depths(values().map(|value| value.plies()))),
        ("fen".into(), texts(positions().map(Position::to_string))),
    ]);
    let names = columns.iter().map(|(name, _)| name.clone()).collect();

    let batch = RecordBatch::try_from_iter(columns).expect("columns of one length");
    let metadata = HashMap::from([(METADATA_KEY.to_owned(), describe(first, &about))]);
    let schema = (*batch.schema()).clone().with_metadata(metadata);
    Rows::Ready(batch.with_schema(schema.into()).expect("the same fields")).save(format, file)?;
    Ok(names)
}

fn texts(texts: impl Iterator<Item = impl AsRef<str>>) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(texts))
}

/// The name of a man's column, such as `white_bishop_2`. It is made from a position, which may have no ending of ours.
fn slot_name(position: &Position, slot: usize) -> String {
    let men = position.men();
    let (piece, _) = men[slot];
    let count_alike = |men: &[_]| men.iter().filter(|&&(other, _)| other == piece).count();
    let kind = position.variant().man(piece.letter).map_or("", |man| man.name());
    let name = format!("{}_{kind}", piece.colour.name());
    if count_alike(men) > 1 { format!("{name}_{}", count_alike(&men[..=slot])) } else { name }
}

/// How many different images a position has.
fn class_size(position: &Position) -> usize {
    let has_pawns = position.men().iter().any(|(piece, _)| piece.is_pawn());
    let images =
        Symmetry::group(position.board(), has_pawns).iter().map(|&symmetry| position.image(symmetry).squares());
    BTreeSet::from_iter(images).len()
}

/// The part of a description that does not depend on where the values come from.
#[derive(Serialize)]
struct Common {
    format: u32,
    board: String,
    unit: &'static str,
    sampled: bool,
    lore: String,
    features: Vec<Described>,
}

/// The dataset's description, as JSON.
fn describe(position: &Position, about: &serde_json::Value) -> String {
    let common = Common {
        format: FORMAT_VERSION,
        board: position.board().to_string(),
        unit: "moves",
        sampled: true,
        lore: lore::heading(position.ending().ok().as_ref()),
        features: vec![],
    };
    let mut description = serde_json::to_value(common).expect("plain data");
    for (key, value) in about.as_object().into_iter().flatten() {
        description[key] = value.clone();
    }
    description.to_string()
}
