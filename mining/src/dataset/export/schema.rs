//! Which columns a dataset has, and what it says about them.

use arrow_schema::{DataType, Field, SchemaRef};
use endlore_solver::{Colour, Ending};

use super::Heading;
use crate::{
    Context, Error, Feature, Formula, Result, Scope,
    concept::{Kind, Output, Program},
    dataset::description::{Described, Description, FORMAT_VERSION},
};

/// The column that marks wins which the 50-move rule spoils. It is filled like a feature, but is not described as one.
const CURSED: &str = "cursed";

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
    /// The same column, for a [`Split`](crate::dataset::Split) that is to be [given](super::Export::divided_by).
    pub divided: bool,
    /// Rows for the positions of a user's file, with the columns that lead back to it.
    pub from_file: bool,
    /// Whether the rows will be a sample. The dataset says so, and so does a learner that reads it.
    pub sampled: bool,
    /// The same, if they will be one of so many shards.
    pub shards: Option<usize>,
}

/// A dataset's columns: those of every position, its features, those of its move, and what the layout adds.
pub(super) struct Columns {
    pub schema: SchemaRef,
    /// The features of the position in a row.
    pub of_position: Vec<Feature>,
    /// Those of its move.
    pub of_move: Vec<Formula>,
}

impl Columns {
    pub fn new(context: &Context, features: &[Feature], layout: Layout, further: &[Heading]) -> Result<Columns> {
        if layout.split.is_some_and(|share| !(share > 0.0 && share < 1.0)) {
            return Err(Error::Input("--split is the share held out, between 0 and 1, such as 0.2".into()));
        }
        let first = position_fields(context.ending());
        let mut last = layout_fields(layout);
        for heading in further {
            if first.iter().chain(&last).any(|field| *field.name() == heading.name) {
                return Err(Error::Input(format!("two columns would be named `{}`", heading.name)));
            }
            last.push(Field::new(&heading.name, heading.data_type.clone(), true));
        }
        let taken: Vec<&str> = first.iter().chain(&last).map(|field| field.name().as_str()).collect();
        let features = distinct_features(context, features, &taken)?;

        let mut middle = FeatureColumns::default();
        for feature in &features {
            middle.add(context, feature, layout.moves)?;
        }
        middle.described.extend(further.iter().map(described_further));
        let description = describe(context, &features, layout, middle.described);
        let schema = description.schema([first, middle.position_fields, middle.move_fields, last].concat());
        Ok(Columns { schema, of_position: middle.of_position, of_move: middle.of_move })
    }

    /// Adds the condition that chooses the rows to the description.
    pub fn state_condition(&mut self, scope: &Scope, condition: &Formula) {
        let mut description = Description::of(&self.schema);
        let features = self.of_position.iter().map(|feature| &feature.usage).chain(&self.of_move);
        let definitions = scope.definitions_for(features.chain([condition]));
        description.lore = format!("{}start {}\n{definitions}", scope.heading_for([condition]), condition.print());
        self.schema = description.schema(self.schema.fields().clone());
    }
}

fn position_fields(ending: &Ending) -> Vec<Field> {
    let mut fields = vec![Field::new("turn", DataType::Utf8, false)];
    fields.extend((0..ending.men().len()).map(|slot| Field::new(ending.slot_name(slot), DataType::Int16, false)));
    fields.push(Field::new("result", DataType::Utf8, false));
    fields.push(Field::new("depth", DataType::Int16, true));
    fields.push(Field::new("weight", DataType::Int16, false));
    fields
}

fn layout_fields(layout: Layout) -> Vec<Field> {
    let mut fields = Vec::new();
    if layout.moves {
        fields.extend([
            Field::new("move", DataType::Utf8, false),
            Field::new("move_from", DataType::Int16, false),
            Field::new("move_to", DataType::Int16, false),
            Field::new("move_result", DataType::Utf8, false),
            Field::new("move_depth", DataType::Int16, true),
            Field::new("depth_lost", DataType::Int16, true),
            Field::new("optimal", DataType::Boolean, false),
        ]);
    }
    let has_split = layout.divided || layout.split.is_some();
    for (name, is_wanted) in [("optimal_moves", layout.optimal), ("split", has_split), ("fen", layout.fen)] {
        if is_wanted {
            fields.push(Field::new(name, DataType::Utf8, false));
        }
    }
    fields
}

/// The features that get columns. What is asked for twice, or is a column already, is written once.
fn distinct_features(context: &Context, asked: &[Feature], taken: &[&str]) -> Result<Vec<Feature>> {
    for name in taken.iter().chain(&["fen", CURSED]) {
        if context.scope().find(name, usize::MAX).is_some() {
            return Err(Error::Input(format!("`{name}` is the name of a column; give the definition another")));
        }
    }
    let mut asked = asked.to_vec();
    if context.scoring().rule50 {
        asked.push(Feature::expression("the column `cursed`", CURSED)?);
    }
    let mut features: Vec<Feature> = Vec::new();
    for feature in asked {
        if !taken.contains(&feature.name.as_str()) && features.iter().all(|earlier| earlier.name != feature.name) {
            features.push(feature);
        }
    }
    Ok(features)
}

#[derive(Default)]
struct FeatureColumns {
    of_position: Vec<Feature>,
    position_fields: Vec<Field>,
    of_move: Vec<Formula>,
    move_fields: Vec<Field>,
    described: Vec<Described>,
}

impl FeatureColumns {
    /// Adds a feature's column. Where rows are moves, a feature of positions has two: before the move and after it.
    fn add(&mut self, context: &Context, feature: &Feature, rows_are_moves: bool) -> Result<()> {
        let scope = context.scope();
        let compile = if rows_are_moves { Program::compile_for_moves } else { Program::compile };
        let program = compile(scope, Colour::White, [(&feature.usage, None)])?;
        let data_type = data_type(&program.outputs[0]);
        if !program.about_move {
            self.of_position.push(feature.clone());
            self.position_fields.push(Field::new(&feature.name, data_type.clone(), false));
        }
        if feature.name == CURSED && context.scoring().rule50 {
            return Ok(());
        }

        let described = |usage: &Formula| Described {
            name: feature.name.clone(),
            meaning: feature.meaning.clone(),
            definition: feature.definition.clone(),
            usage: usage.to_string(),
            oracle_free: program.is_oracle_free(),
            oriented: program.oriented && scope.group().len() > 1,
        };
        let mut column = described(&feature.usage);
        if rows_are_moves {
            if !program.about_move {
                self.described.push(described(&Formula::call("before", [feature.usage.clone()])));
                column.name += "_after";
                column.meaning += ", after the move";
            }
            self.of_move.push(feature.usage.clone());
            self.move_fields.push(Field::new(&column.name, data_type, true));
        }
        self.described.push(column);
        Ok(())
    }
}

/// Nothing is known of how a further column is worked out, so it is never taken to be oracle-free.
fn described_further(Heading { name, meaning, .. }: &Heading) -> Described {
    Described {
        name: name.clone(),
        meaning: meaning.clone(),
        definition: name.clone(),
        usage: name.clone(),
        oracle_free: false,
        oriented: false,
    }
}

/// The narrowest type that holds a feature's values.
fn data_type(output: &Output) -> DataType {
    let fits_a_byte = i8::try_from(output.low).is_ok() && i8::try_from(output.high).is_ok();
    match output.kind {
        Kind::Condition => DataType::Boolean,
        Kind::Number if fits_a_byte => DataType::Int8,
        _ => DataType::Int16,
    }
}

fn describe(context: &Context, features: &[Feature], layout: Layout, described: Vec<Described>) -> Description {
    let scope = context.scope();
    Description {
        format: FORMAT_VERSION,
        ending: context.ending().to_string(),
        board: context.ending().board().to_string(),
        metric: context.scoring().metric.to_string(),
        unit: "moves".into(),
        rule50: context.scoring().rule50,
        moves: layout.moves,
        sampled: layout.sampled,
        from_file: layout.from_file,
        shards: layout.shards,
        crc32: None,
        lore: scope.heading() + &scope.definitions_for(features.iter().map(|feature| &feature.usage)),
        features: described,
        split: Default::default(),
        members: Vec::new(),
    }
}
