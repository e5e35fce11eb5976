//! Writes a population to Parquet. Row groups are evaluated and encoded in parallel.

use std::{collections::HashMap, sync::Arc};

use arrow_array::{ArrayRef, BooleanArray, Int8Array, Int16Array, StringArray, builder::StringBuilder};
use arrow_schema::{DataType, Field, Schema};
use endlore_solver::{AtomicFile, Colour, Outcome, Position};
use parquet::{
    arrow::{ArrowWriter, arrow_writer::compute_leaves},
    basic::{Compression, ZstdLevel},
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
    },
};
use serde::{Deserialize, Serialize};

use super::{
    Population,
    scan::{Batch, scan},
};
use crate::{
    Context, Error, Feature, Result,
    concept::{Kind, Program},
    lore,
};

/// The version of a dataset's columns and metadata.
pub const FORMAT_VERSION: u32 = 1;
/// The key of the file's metadata that holds a [`Description`] as JSON.
pub(super) const METADATA_KEY: &str = "endlore";

/// What a dataset says about itself.
#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    pub format: u32,
    pub ending: String,
    pub board: String,
    pub metric: String,
    pub unit: String,
    pub rule50: bool,
    /// A `.lore` file with the ending's headings and every definition that the features use.
    pub lore: String,
    pub features: Vec<Described>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Described {
    pub name: String,
    pub meaning: String,
    pub definition: String,
    pub usage: String,
    pub oracle_free: bool,
    /// Whether it may depend on the position's being in the canonical orientation.
    pub oriented: bool,
}

/// A dataset to be written.
pub struct Export<'a> {
    context: &'a Context<'a>,
    features: Vec<Feature>,
    fen: bool,
    schema: Arc<Schema>,
}

impl<'a> Export<'a> {
    /// Checks the features and lays out the columns. It needs no table.
    pub fn new(context: &'a Context<'a>, features: &[Feature], fen: bool) -> Result<Self> {
        let (ending, scope, scoring) = (context.ending(), context.scope(), context.scoring());
        let mut features = features.to_vec();
        let mut fields = vec![Field::new("turn", DataType::Utf8, false)];
        fields.extend((0..ending.men().len()).map(|slot| Field::new(ending.slot_name(slot), DataType::Int16, false)));
        fields.push(Field::new("result", DataType::Utf8, false));
        fields.push(Field::new("depth", DataType::Int16, true));
        fields.push(Field::new("weight", DataType::Int16, false));
        // What is asked for twice, or is a column already, is written once.
        let mut names: Vec<String> = fields.iter().map(|field| field.name().clone()).collect();
        if let Some(taken) = names
            .iter()
            .map(String::as_str)
            .chain(["fen", "cursed"])
            .find(|name| scope.find(name, usize::MAX).is_some())
        {
            return Err(Error::Input(format!("`{taken}` is the name of a column; give the definition another")));
        }
        features.retain(|feature| !names.contains(&feature.name) && (names.push(feature.name.clone()), true).1);
        let mut described = Vec::new();
        for Feature { name, meaning, usage, definition } in features.iter().cloned() {
            let [white, black] = Colour::BOTH.map(|turn| Program::compile(scope, turn, [(&usage, None)]));
            let (white, black) = (white?, black?);
            let small =
                [&white, &black].iter().all(|program| program.outputs[0].low >= -128 && program.outputs[0].high < 128);
            let data_type = match white.outputs[0].kind {
                Kind::Condition => DataType::Boolean,
                Kind::Number if small => DataType::Int8,
                _ => DataType::Int16,
            };
            fields.push(Field::new(&name, data_type, false));
            let (usage, oracle_free, oriented) = (usage.text().to_owned(), white.is_oracle_free(), white.oriented);
            described.push(Described { name, meaning, definition, usage, oracle_free, oriented });
        }
        let description = Description {
            format: FORMAT_VERSION,
            ending: ending.to_string(),
            board: ending.board().to_string(),
            metric: scoring.metric.to_string(),
            unit: "moves".into(),
            rule50: scoring.rule50,
            lore: lore::heading(Some(ending)) + &scope.definitions_for(features.iter().map(|feature| &feature.usage)),
            features: described,
        };
        if scoring.rule50 {
            fields.push(Field::new("cursed", DataType::Boolean, false));
            features.push(Feature::expression("the column `cursed`", "cursed")?);
        }
        fields.extend(fen.then(|| Field::new("fen", DataType::Utf8, false)));
        let description = serde_json::to_string(&description).expect("plain data");
        let schema = Schema::new_with_metadata(fields, HashMap::from([(METADATA_KEY.to_owned(), description)]));
        Ok(Export { context, features, fen, schema: Arc::new(schema) })
    }

    /// The columns' names.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.schema.fields().iter().map(|field| field.name().as_str())
    }

    /// Writes a row for each class. The caller commits the file.
    pub fn write(&self, population: &Population, file: &mut AtomicFile) -> Result<()> {
        let path = &file.path().to_owned();
        let described = self.schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::None)
            .set_write_batch_size(1 << 14)
            .set_data_page_row_count_limit(1 << 18)
            .set_dictionary_enabled(false)
            .set_key_value_metadata(Some(described.collect()));
        for column in ["turn", "result"] {
            properties = properties.set_column_dictionary_enabled(column.into(), true);
        }
        let writer =
            ArrowWriter::try_new(file, self.schema.clone(), Some(properties.build())).map_err(Error::file(path))?;
        let (mut writer, groups) = writer.into_serialized_writer().map_err(Error::file(path))?;
        let encode = |batch| {
            let columns =
                groups.create_column_writers(0)?.into_iter().zip(self.schema.fields()).zip(self.arrays(batch));
            let chunks = columns.map(|((mut column, field), array)| {
                compute_leaves(field, &array)?.iter().try_for_each(|leaf| column.write(leaf))?;
                column.close()
            });
            chunks.collect::<parquet::errors::Result<Vec<_>>>()
        };
        let job = format!("exporting {}", self.context.ending());
        scan(
            self.context,
            population,
            &self.features,
            &job,
            |batch| encode(batch).map_err(Error::file(path)),
            |chunks| {
                let mut group = writer.next_row_group().map_err(Error::file(path))?;
                let appended = chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group));
                appended.and_then(|()| group.close()).map(drop).map_err(Error::file(path))
            },
        )?;
        writer.close().map(drop).map_err(Error::file(path))
    }

    fn arrays(&self, batch: Batch) -> Vec<ArrayRef> {
        let fen = self.fen.then(|| self.fens(&batch));
        let Batch { turn, squares, values, weights, features } = batch;
        let mut arrays: Vec<ArrayRef> = vec![Arc::new(StringArray::new_repeated(turn.name(), values.len()))];
        arrays.extend(squares.into_iter().map(|squares| Arc::new(Int16Array::from(squares)) as ArrayRef));
        arrays.push(Arc::new(StringArray::from_iter_values(
            values.iter().map(|value| value.outcome().map_or("", Outcome::name)),
        )));
        arrays
            .push(Arc::new(Int16Array::from_iter(values.iter().map(|value| value.depth().map(|depth| depth as i16)))));
        arrays.push(Arc::new(Int16Array::from_iter_values(weights.into_iter().map(i16::from))));
        for (values, field) in features.into_iter().zip(&self.schema.fields()[arrays.len()..]) {
            arrays.push(match field.data_type() {
                DataType::Boolean => Arc::new(BooleanArray::from_unary(&Int16Array::from(values), |value| value != 0)),
                DataType::Int8 => Arc::new(Int8Array::from_iter_values(values.into_iter().map(|value| value as i8))),
                _ => Arc::new(Int16Array::from(values)),
            });
        }
        arrays.extend(fen);
        arrays
    }

    fn fens(&self, batch: &Batch) -> ArrayRef {
        let ending = self.context.ending();
        let (mut fens, mut fen) = (StringBuilder::new(), String::new());
        for row in 0..batch.values.len() {
            fen.clear();
            let men = ending.men().iter().zip(&batch.squares).map(|(&piece, squares)| (piece, squares[row] as usize));
            Position::write_diagram(&mut fen, ending.board(), men);
            fen += if batch.turn == Colour::White { " w - - 0 1" } else { " b - - 0 1" };
            fens.append_value(&fen);
        }
        Arc::new(fens.finish())
    }
}
