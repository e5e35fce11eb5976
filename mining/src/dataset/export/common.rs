//! The columns that several endings share: every column that any of them has, with gaps in the rows of the others.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int16Array, RecordBatch, StringArray, cast::AsArray, new_null_array, types::Int8Type};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use endlore_solver::Ending;

use super::Export;
use crate::{
    Error, Result,
    dataset::description::{Described, Description, JOINED_FORMAT_VERSION},
    lore,
};

/// The columns that come first, and say whose a row is.
const OWNERS: [&str; 2] = ["ending", "board"];

/// The schema that has room for each export's rows.
pub(super) fn schema(exports: &[Export]) -> Result<SchemaRef> {
    let mut fields: Vec<Field> = Vec::new();
    for export in exports {
        // Each new column goes before the one that follows it, so men stay with men and features with features.
        let mut following = fields.len();
        for (name, field) in common_names(export, exports).into_iter().zip(export.schema().fields()).rev() {
            if OWNERS.contains(&name.as_str()) {
                return Err(Error::Input(format!("two columns would be named `{name}`")));
            }
            match fields.iter().position(|known| *known.name() == name) {
                Some(place) => {
                    fields[place] = widened(&fields[place], field);
                    following = place;
                }
                None => fields.insert(following, Field::new(name, field.data_type().clone(), field.is_nullable())),
            }
        }
    }
    for names in exports.iter().map(|export| common_names(export, exports)) {
        for field in fields.iter_mut().filter(|field| !names.contains(field.name())) {
            field.set_nullable(true);
        }
    }
    fields.splice(..0, OWNERS.map(|name| Field::new(name, DataType::Utf8, false)));
    Ok(describe(exports).schema(fields))
}

/// An export's columns by their common names. A lone bishop is `white_bishop_1` if another ending has two.
pub(super) fn common_names(export: &Export, exports: &[Export]) -> Vec<String> {
    let has_man = |export: &Export, name: &str| {
        let ending = export.context.ending();
        (0..ending.men().len()).any(|slot| ending.slot_name(slot) == name)
    };
    let common_name = |name: &str| {
        let numbered = format!("{name}_1");
        let is_numbered = has_man(export, name) && exports.iter().any(|other| has_man(other, &numbered));
        if is_numbered { numbered } else { name.to_owned() }
    };
    export.columns().map(common_name).collect()
}

/// One column for two. Only features differ in type, and 16 bits hold any of them.
fn widened(known: &Field, other: &Field) -> Field {
    let data_type = if known.data_type() == other.data_type() { known.data_type().clone() } else { DataType::Int16 };
    Field::new(known.name(), data_type, known.is_nullable() || other.is_nullable())
}

fn describe(exports: &[Export]) -> Description {
    let members: Vec<Description> = exports.iter().map(|export| Description::of(export.schema())).collect();
    let listed = |item: fn(&Description) -> &str| {
        let mut items = Vec::new();
        for item in members.iter().map(item) {
            if !items.contains(&item) {
                items.push(item);
            }
        }
        items.join(",")
    };
    let mut features: Vec<Described> = Vec::new();
    for feature in members.iter().flat_map(|member| &member.features) {
        match features.iter_mut().find(|known| known.name == feature.name) {
            Some(known) => {
                known.oracle_free &= feature.oracle_free;
                known.oriented |= feature.oriented;
            }
            None => features.push(feature.clone()),
        }
    }
    Description {
        format: JOINED_FORMAT_VERSION,
        ending: listed(|member| &member.ending),
        board: listed(|member| &member.board),
        lore: lore::heading(None),
        features,
        members: members.clone(),
        ..members[0].clone()
    }
}

/// One ending's rows under the common schema. `names` are its columns' common names.
pub(super) fn batch(schema: &Arc<Schema>, ending: &Ending, names: &[String], own: &RecordBatch) -> RecordBatch {
    let rows = own.num_rows();
    let repeated = |text: String| Arc::new(StringArray::new_repeated(text, rows)) as ArrayRef;
    let mut arrays = vec![repeated(ending.to_string()), repeated(ending.board().to_string())];
    for field in &schema.fields()[OWNERS.len()..] {
        arrays.push(match names.iter().position(|name| name == field.name()) {
            Some(place) => cast(own.column(place), field.data_type()),
            None => new_null_array(field.data_type(), rows),
        });
    }
    RecordBatch::try_new(schema.clone(), arrays).expect("the schema's columns")
}

fn cast(array: &ArrayRef, data_type: &DataType) -> ArrayRef {
    match array.data_type() {
        own if own == data_type => array.clone(),
        DataType::Boolean => {
            Arc::new(Int16Array::from_iter(array.as_boolean().iter().map(|truth| truth.map(i16::from))))
        }
        _ => Arc::new(array.as_primitive::<Int8Type>().unary(i16::from) as Int16Array),
    }
}
