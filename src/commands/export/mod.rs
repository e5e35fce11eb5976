//! `export`

mod folder;

use std::{collections::BTreeMap, path::PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Chosen, FeatureList, Rows, StrategySource, SyzygyFolder, Turn, condition, quoted, typed, within},
};
use crate::{
    Error, Result,
    analysis::exported::{Exported, ExportedPart, Remake, Unreadable},
    games::syzygy::{self, Sample, Syzygy},
    mining::{
        Feature,
        dataset::{Counts, Format, Part, Shards, TARGET, save_positions},
        extension,
    },
    render,
    solver::{AtomicFile, Colour, Ending, Metric},
};
use folder::{CARD, Folder, PROLOG_FILES};

/// The target for Popper, unless another is given.
const WHITE_WINS: &str = "(win and white_to_move) or (loss and not white_to_move)";

/// Write positions with their results and features: as Parquet, Arrow or CSV, as planes, as shards or as Prolog
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore export KRvK -o krk.parquet --turn black --features 'room(k),in_check' --fen\n  \
                  endlore export KRvK -o choices.parquet --turn white --strategy krk-bratko\n  \
                  endlore export KQvKR -o played.csv --from games.pgn --moves\n  \
                  endlore export KRvK -o krk.npz --split-by depth --validation 0.1 --augment\n  \
                  endlore export KQvK,KRvK --boards 6..8 -o mates --split 8x8 --shards 4\n  \
                  endlore export KRvK -o task --turn black --sample 500 --popper"
)]
#[serde(default)]
pub struct Export {
    /// The ending, White's men first; or several, with commas between them
    pub ending: String,
    /// The file to write: .parquet, .arrow, .csv, .npz for planes, or .data for the layout of UCI's krkopt; - writes CSV
    /// to standard output. With --shards or --popper, a folder
    #[arg(short, long, value_name = "F")]
    pub output: PathBuf,
    /// What to write.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: Rows,
    /// With .npz, write each position in every orientation
    #[arg(long)]
    pub augment: bool,
    /// Write a dataset card, and N Parquet files for each part of the split, which Hugging Face's `datasets` opens
    #[arg(long, value_name = "N")]
    pub shards: Option<usize>,
    /// Write examples, background and bias in Prolog, for Popper
    #[arg(long)]
    pub popper: bool,
    /// With --popper, the condition that holds in the positive examples [default: White wins]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub target: Option<String>,
    /// Syzygy files to sample, in place of Endlore's own table.
    #[command(flatten)]
    #[serde(flatten)]
    pub syzygy: SyzygyFolder,
}

/// What is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Table,
    Planes,
    Shards(usize),
    Prolog,
}

/// What a sample of Syzygy files says of itself.
#[derive(Serialize)]
struct SyzygyDescription {
    ending: String,
    metric: Metric,
    rule50: bool,
    source: &'static str,
    rounding: &'static str,
    /// Counted from 0.
    uncertain_rows: Vec<usize>,
}

impl Command for Export {
    type Response = Exported;

    fn files(&self) -> Files {
        let files = self.rows.files().reading(&self.syzygy.folder);
        match self.shape() {
            Ok(Shape::Shards(_)) => files.writing([self.output.join(CARD)]),
            Ok(Shape::Prolog) => files.writing(PROLOG_FILES.map(|name| self.output.join(name))),
            _ => {
                let format = Format::of(&self.output).ok();
                files.writing([&self.output]).writing(format.and_then(|format| format.description_beside(&self.output)))
            }
        }
    }

    fn run(&self, job: &Job, respond: Respond<Exported>) -> Result<()> {
        let shape = self.shape()?;
        if let Some(files) = self.syzygy.open(job)? {
            return respond(self.sample_syzygy(job, &files, shape)?);
        }
        respond(match shape {
            Shape::Table => self.export_table(job)?,
            Shape::Planes => self.export_planes(job)?,
            Shape::Shards(shards) => self.export_shards(job, shards)?,
            Shape::Prolog => self.export_prolog(job)?,
        })
    }
}

impl Export {
    fn shape(&self) -> Result<Shape> {
        let refuse = |cause: &str| Err(Error::Input(cause.into()));
        within("shards", self.shards, 1..=Shards::MOST)?;
        let promised = extension::promised(&self.output);
        let shape = match (self.shards, self.popper) {
            (Some(_), true) => return refuse("a folder holds either `shards` or a task for `popper`, not both"),
            (Some(_), _) | (_, true) if promised.is_some() && !self.output.is_dir() => {
                return refuse("`shards` and `popper` write a folder; give its name, with no extension");
            }
            (Some(shards), false) => Shape::Shards(shards),
            (None, true) => Shape::Prolog,
            (None, false) if promised == Some("npz") => Shape::Planes,
            (None, false) => Shape::Table,
        };
        if self.augment && shape != Shape::Planes {
            return refuse("only planes are augmented; end the name in .npz");
        }
        if self.target.is_some() && shape != Shape::Prolog {
            return refuse("`target` says which examples are positive; give `popper` too");
        }
        Ok(shape)
    }

    fn export_table(&self, job: &Job) -> Result<Exported> {
        let format = Format::of(&self.output)?;
        let mut recipe = self.rows.clone();
        if format == Format::Krkopt {
            if recipe.fen || recipe.adds_columns() || self.has_several_endings() {
                return Err(Error::Input(
                    "krkopt's layout has one ending's squares and depths alone; write .csv for more".into(),
                ));
            }
            recipe.filter.turn.get_or_insert(Turn::Black);
        }
        let file = AtomicFile::create(&self.output)?;
        let opened = recipe.open(job, &self.ending)?;
        let Chosen { collection, unreadable } = recipe.choose(&opened, recipe.columns(&opened)?)?;
        let (rows, counts) = collection.save(format, file)?;
        let columns = match format {
            Format::Krkopt => krkopt_columns(opened.members()[0].context.ending()),
            _ => collection.columns(),
        };
        Ok(Exported {
            path: self.output.clone(),
            rows,
            columns,
            parts: ExportedPart::all(&collection.stated_split(), &counts),
            unreadable,
        })
    }

    fn export_planes(&self, job: &Job) -> Result<Exported> {
        let mut recipe = self.rows.clone();
        if recipe.features.list.is_some() || recipe.invent || recipe.fen || recipe.moves || recipe.effort {
            return Err(Error::Input(
                "planes have their labels and masks of moves, and no `features`, `invent`, `fen`, `moves` or `effort`; \
                 write .parquet for those, whose rows are in the same order"
                    .into(),
            ));
        }
        recipe.features.list = Some(FeatureList::Separate(Vec::new()));
        let file = AtomicFile::create(&self.output)?;
        let opened = recipe.open(job, &self.ending)?;
        let Chosen { collection, unreadable } = recipe.choose(&opened, recipe.columns(&opened)?)?;
        let takings = collection.stated_split();
        let saved = collection.save_planes(self.augment, file)?;
        Ok(self.counted(saved.arrays, &takings, &saved.counts, unreadable))
    }

    fn export_shards(&self, job: &Job, shards: usize) -> Result<Exported> {
        let folder = Folder::for_shards(&self.output)?;
        let opened = self.rows.open(job, &self.ending)?;
        let Chosen { collection, unreadable } = self.rows.choose(&opened, self.rows.columns(&opened)?)?;
        let counts = folder.save_shards(&collection, shards, job.scoring(), self.remake(job))?;
        Ok(self.counted(collection.columns(), &collection.stated_split(), &counts, unreadable))
    }

    fn export_prolog(&self, job: &Job) -> Result<Exported> {
        if self.rows.moves || self.rows.optimal || self.rows.fen || self.rows.effort {
            return Err(Error::Input(
                "Popper's examples are positions, with no `moves`, `optimal`, `fen` or `effort`".into(),
            ));
        }
        // The background must not give the answer away.
        let recipe = Rows { oracle_free: true, ..self.rows.clone() };
        let folder = Folder::for_prolog(&self.output)?;
        let opened = recipe.open(job, &self.ending)?;
        let text = self.target.as_deref().unwrap_or(WHITE_WINS);
        condition(job, opened.members()[0].context.scope(), "--target", text)?;
        let target = Feature { name: TARGET.into(), ..Feature::expression("--target", text)? };
        let Chosen { collection, unreadable } = recipe.choose(&opened, recipe.columns_with(&opened, Some(&target))?)?;
        let counts = folder.save_prolog(&collection)?;
        Ok(self.counted(collection.columns(), &collection.stated_split(), &counts, unreadable))
    }

    /// The response for rows that have been counted by part, whether or not there is a split.
    fn counted(
        &self,
        columns: Vec<String>,
        takings: &BTreeMap<Part, String>,
        counts: &[(Part, Counts)],
        unreadable: Vec<Unreadable>,
    ) -> Exported {
        let rows = counts.iter().map(|(_, counts)| counts.rows).sum();
        let parts = if takings.is_empty() { Vec::new() } else { ExportedPart::all(takings, counts) };
        Exported { path: self.output.clone(), rows, columns, parts, unreadable }
    }

    fn has_several_endings(&self) -> bool {
        self.ending.contains(',') || self.rows.boards.is_some()
    }

    /// The command for the same shards. What Python gave as text gets a file's name.
    fn remake(&self, job: &Job) -> Remake {
        let mut remake = Remake::default();
        let mut sources = self.rows.concepts.typed();
        for (number, text) in (1..).zip(&self.rows.concepts.texts) {
            let name = format!("concepts-{number}.lore");
            sources += &typed("concepts", Some(&name));
            remake.texts.push((name, text.clone()));
        }
        for source in &self.rows.strategies.sources {
            match source {
                StrategySource::Named(name) => sources += &typed("strategy", Some(name)),
                StrategySource::Text { name, text } => {
                    let name = format!("{}.lore", name.replace(|c: char| !c.is_alphanumeric(), "_"));
                    sources += &typed("strategy", Some(&name));
                    remake.texts.push((name, text.clone()));
                }
                model => remake.models.push(model.name().into()),
            }
        }
        let folder = self.output.file_name().map_or("dataset".into(), |name| name.to_string_lossy());
        remake.command = format!(
            "endlore export {}{}{}{}{}{sources}{}",
            quoted(self.ending.clone()),
            typed("output", Some(folder)),
            typed("shards", self.shards),
            job.settings().typed(),
            typed("encoding", job.settings().encoding.as_ref()),
            self.rows.typed(),
        );
        remake
    }

    fn sample_syzygy(&self, job: &Job, files: &Syzygy, shape: Shape) -> Result<Exported> {
        let recipe = &self.rows;
        let chooses_rows = recipe.filter.condition.is_some() || recipe.shard.is_some() || recipe.stratify.is_some();
        let is_one_table = shape == Shape::Table && !self.has_several_endings();
        let is_plain = is_one_table && !chooses_rows && !recipe.adds_columns() && recipe.split.part.is_none();
        let Some(classes) = recipe.sample.filter(|_| is_plain) else {
            return Err(Error::Input(
                "Syzygy files are exported as a plain sample: give --sample N, and at most --turn and --seed".into(),
            ));
        };
        let format = Format::of(&self.output)?;
        let file = AtomicFile::create(&self.output)?;
        // The files may have more men than an ending of Endlore's can.
        let ending = job.ending(&self.ending).map_or(self.ending.clone(), |ending| ending.to_string());
        let Sample { rows, uncertain, .. } =
            files.sample_with_doubts(&ending, recipe.filter.turn(), classes, recipe.seed)?;
        if !uncertain.is_empty() {
            let doubted = render::words::counted(uncertain.len(), "depth");
            job.notice(&format!("note: the files leave {doubted} uncertain; the description lists `uncertain_rows`"));
        }
        let description = SyzygyDescription {
            ending,
            metric: Metric::Dtz,
            rule50: job.scoring().rule50,
            source: "syzygy",
            rounding: syzygy::LABEL,
            uncertain_rows: uncertain,
        };
        let description = serde_json::to_value(description).map_err(std::io::Error::from)?;
        let columns = save_positions(&rows, description, format, file)?;
        Ok(Exported { path: self.output.clone(), rows: rows.len(), columns, parts: Vec::new(), unreadable: Vec::new() })
    }
}

/// Names for the columns of krkopt's layout, which has no heading: White's men, then Black's, then the depth.
fn krkopt_columns(ending: &Ending) -> Vec<String> {
    let mut columns = Vec::new();
    for side in Colour::BOTH {
        for (slot, piece) in ending.men().iter().enumerate() {
            if piece.colour == side {
                columns.push(format!("{}_file", ending.slot_name(slot)));
                columns.push(format!("{}_rank", ending.slot_name(slot)));
            }
        }
    }
    columns.push("depth".into());
    columns
}

impl Response for Exported {
    fn text(&self) -> String {
        render::tables::exported(self)
    }

    fn exit_code(&self) -> u8 {
        if self.unreadable.is_empty() { 0 } else { 2 }
    }
}
