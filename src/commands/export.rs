//! `export`

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Rows, SyzygyFolder, Turn},
};
use crate::{
    Error, Result,
    analysis::exported::Exported,
    games::syzygy::{self, Sample, Syzygy},
    mining::dataset::{Format, save_positions},
    render,
    solver::{AtomicFile, Colour, Ending, Metric},
};

/// Write an ending's positions, with their results and features, to Parquet, Arrow or CSV
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore export KRvK -o krk.parquet --turn black --features 'room(k),in_check' --fen\n  \
                  endlore export KRvK -o choices.parquet --turn white --strategy krk-bratko\n  \
                  endlore export KQvKR -o played.csv --from games.pgn --moves"
)]
#[serde(default)]
pub struct Export {
    /// The ending, White's men first
    pub ending: String,
    /// The file to write: .parquet, .arrow, .csv, or .data for the layout of UCI's krkopt; - writes CSV to standard output
    #[arg(short, long, value_name = "F")]
    pub output: PathBuf,
    /// What to write.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: Rows,
    /// Syzygy files to sample, in place of Endlore's own table.
    #[command(flatten)]
    #[serde(flatten)]
    pub syzygy: SyzygyFolder,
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
        let description = Format::of(&self.output).ok().and_then(|format| format.description_beside(&self.output));
        self.rows.files().reading(&self.syzygy.folder).writing([&self.output]).writing(description)
    }

    fn run(&self, job: &Job, respond: Respond<Exported>) -> Result<()> {
        match self.syzygy.open(job)? {
            Some(files) => respond(self.sample_syzygy(job, &files)?),
            None => respond(self.export_table(job)?),
        }
    }
}

impl Export {
    fn export_table(&self, job: &Job) -> Result<Exported> {
        let format = Format::of(&self.output)?;
        let mut recipe = self.rows.clone();
        if format == Format::Krkopt {
            if recipe.fen || recipe.adds_columns() {
                return Err(Error::Input("krkopt's layout has squares and depths alone; write .csv for more".into()));
            }
            recipe.filter.turn.get_or_insert(Turn::Black);
        }
        let file = AtomicFile::create(&self.output)?;
        let opened = recipe.open(job, &self.ending)?;
        let export = recipe.columns(&opened)?;
        let selection = recipe.selection(job, &opened.context)?;
        let rows = selection.save(&export, format, file)?;
        let columns = match format {
            Format::Krkopt => krkopt_columns(opened.context.ending()),
            _ => export.columns().map(String::from).collect(),
        };
        Ok(Exported { path: self.output.clone(), rows, columns, unreadable: selection.unreadable().to_vec() })
    }

    fn sample_syzygy(&self, job: &Job, files: &Syzygy) -> Result<Exported> {
        let recipe = &self.rows;
        let chooses_rows = recipe.filter.condition.is_some() || recipe.shard.is_some() || recipe.stratify.is_some();
        let is_plain = !chooses_rows && !recipe.adds_columns();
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
        Ok(Exported { path: self.output.clone(), rows: rows.len(), columns, unreadable: Vec::new() })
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
