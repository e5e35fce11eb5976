//! A dataset of positions whose values come from another program's tables.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use arrow_array::{ArrayRef, Int16Array, RecordBatch, StringArray};
use endlore_solver::{AtomicFile, Position, Symmetry, Value};

use super::{
    Format,
    description::{FORMAT_VERSION, METADATA_KEY},
    export::results,
    write::Rows,
};
use crate::{Error, Result, lore};

/// Writes the usual columns without features, and `plies` and `fen`. All the positions have the same men, who may be
/// more than an ending of ours has. `about` gives the description's keys that say what the values are. Returns the columns' names.
pub fn save_positions(
    rows: &[(Position, Value)],
    about: serde_json::Value,
    format: Format,
    file: AtomicFile,
) -> Result<Vec<String>> {
    let (first, values) = (
        &rows.first().ok_or_else(|| Error::Input("there are no rows to write".into()))?.0,
        Vec::from_iter(rows.iter().map(|row| row.1)),
    );
    let texts = |text: fn(&Position) -> String| {
        Arc::new(StringArray::from_iter_values(rows.iter().map(|row| text(&row.0)))) as ArrayRef
    };
    let numbers = |number: &dyn Fn(&(Position, Value)) -> Option<usize>| {
        Arc::new(Int16Array::from_iter(rows.iter().map(|row| number(row).map(|own| own as i16)))) as ArrayRef
    };
    let (mut columns, men) = (vec![("turn".to_owned(), texts(|position| position.turn().name().into()))], first.men());
    for (slot, &(piece, _)) in men.iter().enumerate() {
        let (name, like) = (first.variant().man(piece.letter).map_or("", |man| man.name()), |upto: usize| {
            men[..upto].iter().filter(|man| man.0 == piece).count()
        });
        let number = if like(men.len()) > 1 { format!("_{}", like(slot + 1)) } else { String::new() };
        columns.push((format!("{}_{name}{number}", piece.colour.name()), numbers(&|row| Some(row.0.men()[slot].1))));
    }
    let group = Symmetry::group(first.board(), men.iter().any(|man| man.0.is_pawn()));
    columns.extend([
        ("result".into(), results(&values)),
        ("depth".into(), numbers(&|row| Some(row.1.depth()? as usize))),
        (
            "weight".into(),
            numbers(&|row| Some(BTreeSet::from_iter(group.iter().map(|&by| row.0.image(by).squares())).len())),
        ),
        ("plies".into(), numbers(&|row| Some(row.1.plies()? as usize))),
        ("fen".into(), texts(Position::to_string)),
    ]);
    let mut description = serde_json::json!({
        "format": FORMAT_VERSION, "board": first.board().to_string(), "unit": "moves", "lore": lore::heading(first.ending().ok().as_ref()), "features": [],
    });
    about.as_object().into_iter().flatten().for_each(|(key, value)| description[key] = value.clone());
    let (names, batch) = (
        columns.iter().map(|column| column.0.clone()).collect(),
        RecordBatch::try_from_iter(columns).expect("columns of one length"),
    );
    let schema =
        (*batch.schema()).clone().with_metadata(HashMap::from([(METADATA_KEY.to_owned(), description.to_string())]));
    Rows::Ready(batch.with_schema(schema.into()).expect("the same fields")).save(format, file).map(|_| names)
}
