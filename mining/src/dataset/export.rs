//! Lays a dataset's columns out, and fills them a batch at a time.

use std::{collections::HashMap, sync::Arc};

use arrow_array::{ArrayRef, BooleanArray, Int8Array, Int16Array, RecordBatch, StringArray, builder::StringBuilder};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use endlore_solver::{Colour, Outcome, Position, Value};

use super::{
    Population,
    description::{Described, Description, FORMAT_VERSION, METADATA_KEY},
    move_rows::{MOVE_COLUMNS, MoveRows},
    scan::{Batch, scan},
};
use crate::{
    Context, Error, Feature, Formula, Result,
    concept::{Kind, Program},
    moves::Oracle,
};

/// What a dataset has besides each position's squares, value and features.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Layout {
    /// A column of FENs.
    pub fen: bool,
    /// A column of all the optimal moves.
    pub optimal: bool,
    /// A row for each legal move, rather than each position.
    pub moves: bool,
    /// A column that puts about this share of the classes in `test`, and the rest in `train`.
    pub split: Option<f64>,
    /// The split's seed.
    pub seed: u64,
}

/// A dataset to be written.
pub struct Export<'a> {
    pub(super) context: &'a Context<'a>,
    /// Those of the position in a row.
    features: Vec<Feature>,
    /// Those of its move.
    after: Vec<Formula>,
    layout: Layout,
    schema: SchemaRef,
}

/// Whether a diagram's class is held out, whoever is to move. It depends on nothing else, so samples and shards agree.
pub(super) fn is_held_out(squares: impl Iterator<Item = i16>, share: f64, seed: u64) -> bool {
    let mix = |state: u64| {
        let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        state ^ state >> 31
    };
    let hash = squares.fold(mix(!seed), |state, square| mix(state.wrapping_add(square as u64 + 1)));
    (hash as f64) < share * u64::MAX as f64
}

pub(super) fn results(values: &[Value]) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(values.iter().map(|value| value.outcome().map_or("", Outcome::name))))
}

impl<'a> Export<'a> {
    /// Checks the features and lays out the columns. It needs no table.
    pub fn new(context: &'a Context<'a>, features: &[Feature], fen: bool) -> Result<Self> {
        Export::with_layout(context, features, Layout { fen, ..Layout::default() })
    }

    /// The same, with more columns or rows.
    pub fn with_layout(context: &'a Context<'a>, features: &[Feature], layout: Layout) -> Result<Self> {
        let (ending, scope, scoring) = (context.ending(), context.scope(), context.scoring());
        if layout.split.is_some_and(|share| !(share > 0.0 && share < 1.0)) {
            return Err(Error::Input("a split is the share held out, between 0 and 1, such as 0.2".into()));
        }
        let mut fields = vec![Field::new("turn", DataType::Utf8, false)];
        fields.extend((0..ending.men().len()).map(|slot| Field::new(ending.slot_name(slot), DataType::Int16, false)));
        fields.push(Field::new("result", DataType::Utf8, false));
        fields.push(Field::new("depth", DataType::Int16, true));
        fields.push(Field::new("weight", DataType::Int16, false));
        let mut last: Vec<Field> = MOVE_COLUMNS
            .into_iter()
            .filter(|_| layout.moves)
            .map(|(name, kind, gaps)| Field::new(name, kind, gaps))
            .collect();
        let texts = [("optimal_moves", layout.optimal), ("split", layout.split.is_some()), ("fen", layout.fen)];
        last.extend(texts.into_iter().filter(|text| text.1).map(|text| Field::new(text.0, DataType::Utf8, false)));
        // What is asked for twice, or is a column already, is written once.
        let mut names: Vec<String> = fields.iter().chain(&last).map(|field| field.name().clone()).collect();
        if let Some(taken) = names
            .iter()
            .map(String::as_str)
            .chain(["fen", "cursed"])
            .find(|name| scope.find(name, usize::MAX).is_some())
        {
            return Err(Error::Input(format!("`{taken}` is the name of a column; give the definition another")));
        }
        let mut features = features.to_vec();
        features.extend(scoring.rule50.then(|| Feature::expression("the column `cursed`", "cursed")).transpose()?);
        features.retain(|feature| !names.contains(&feature.name) && (names.push(feature.name.clone()), true).1);
        let (mut described, mut before, mut after, mut after_fields) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for feature in &features {
            let compile = if layout.moves { Program::compile_for_moves } else { Program::compile };
            let program = compile(scope, Colour::White, [(&feature.usage, None)])?;
            let data_type = match program.outputs[0] {
                output if output.kind == Kind::Condition => DataType::Boolean,
                output if output.kind == Kind::Number && output.low >= -128 && output.high < 128 => DataType::Int8,
                _ => DataType::Int16,
            };
            let mut describe = |name: &str, meaning: String, usage: String| {
                let (definition, oracle_free) = (feature.definition.clone(), program.is_oracle_free());
                let oriented = program.oriented && scope.group().len() > 1;
                described.push(Described { name: name.into(), meaning, definition, usage, oracle_free, oriented });
            };
            let (usage, is_extra) = (feature.usage.text(), feature.name == "cursed" && scoring.rule50);
            if !program.about_move {
                fields.push(Field::new(&feature.name, data_type.clone(), false));
                before.push(feature.clone());
                if !is_extra {
                    describe(
                        &feature.name,
                        feature.meaning.clone(),
                        if layout.moves { format!("before({usage})") } else { usage.into() },
                    );
                }
            }
            if layout.moves && !is_extra {
                let [name, meaning] = [(&feature.name, "_after"), (&feature.meaning, ", after the move")]
                    .map(|(text, suffix)| text.clone() + if program.about_move { "" } else { suffix });
                describe(&name, meaning, usage.into());
                after_fields.push(Field::new(name, data_type, true));
                after.push(feature.usage.clone());
            }
        }
        let description = Description {
            format: FORMAT_VERSION,
            ending: ending.to_string(),
            board: ending.board().to_string(),
            metric: scoring.metric.to_string(),
            unit: "moves".into(),
            rule50: scoring.rule50,
            moves: layout.moves,
            lore: scope.heading() + &scope.definitions_for(features.iter().map(|feature| &feature.usage)),
            features: described,
        };
        let description = serde_json::to_string(&description).expect("plain data");
        let schema = Schema::new_with_metadata(
            [fields, after_fields, last].concat(),
            HashMap::from([(METADATA_KEY.to_owned(), description)]),
        );
        Ok(Export { context, features: before, after, layout, schema: Arc::new(schema) })
    }

    /// The columns' names.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.schema.fields().iter().map(|field| field.name().as_str())
    }

    /// The columns, with the dataset's description as their metadata.
    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    /// Makes something of each batch of rows in parallel, and hands those on in order. Returns the number of rows.
    pub fn batches<T: Send>(
        &self,
        population: &Population,
        make: impl Fn(RecordBatch) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        let (context, Layout { moves, optimal, .. }, mut rows) = (self.context, self.layout, 0);
        let labels = (moves || optimal)
            .then(|| MoveRows::new(context, Oracle::new(context, context.scoring())?, &self.after))
            .transpose()?;
        let job = format!("exporting {}", context.ending());
        let fill = |batch| {
            let batch = RecordBatch::try_new(self.schema.clone(), self.arrays(batch, labels.as_ref())?)
                .expect("the schema's columns");
            Ok((batch.num_rows(), make(batch)?))
        };
        scan(context, population, &self.features, (&job, if moves { 32 } else { 1 }), fill, |(count, made)| {
            (rows += count, take(made)).1
        })?;
        Ok(rows)
    }

    fn arrays(&self, mut batch: Batch, labels: Option<&MoveRows>) -> Result<Vec<ArrayRef>> {
        let (mut last, mut after, mut converts) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(labels) = labels {
            let moves = labels.of(&batch.nodes(self.context), self.layout.moves)?;
            if self.layout.moves {
                batch = batch.repeated(&moves.owners);
                (last, after, converts) = (labels.columns(&moves), labels.features(&moves), moves.conversions());
            }
            last.extend(self.layout.optimal.then(|| labels.optimal(&moves)));
        }
        if let Some(share) = self.layout.split {
            let part = |row: usize| {
                if is_held_out(batch.squares.iter().map(|own| own[row]), share, self.layout.seed) {
                    "test"
                } else {
                    "train"
                }
            };
            last.push(Arc::new(StringArray::from_iter_values((0..batch.values.len()).map(part))));
        }
        last.extend(self.layout.fen.then(|| self.fens(&batch)));
        let Batch { turn, squares, values, weights, features } = batch;
        let mut arrays: Vec<ArrayRef> = vec![Arc::new(StringArray::new_repeated(turn.name(), values.len()))];
        arrays.extend(squares.into_iter().map(|squares| Arc::new(Int16Array::from(squares)) as ArrayRef));
        arrays.push(results(&values));
        arrays
            .push(Arc::new(Int16Array::from_iter(values.iter().map(|value| value.depth().map(|depth| depth as i16)))));
        arrays.push(Arc::new(Int16Array::from_iter_values(weights.into_iter().map(i16::from))));
        let known = BooleanArray::from_iter(converts.iter().map(|converts| Some(!converts))).into_parts().0;
        for (values, field) in features.into_iter().chain(after).zip(&self.schema.fields()[arrays.len()..]) {
            let values = Int16Array::new(values.into(), field.is_nullable().then(|| known.clone().into()));
            arrays.push(match field.data_type() {
                DataType::Boolean => Arc::new(BooleanArray::from_unary(&values, |value| value != 0)),
                DataType::Int8 => Arc::new(values.unary(|value| value as i8) as Int8Array),
                _ => Arc::new(values),
            });
        }
        arrays.extend(last);
        Ok(arrays)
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
