//! `chart`

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Respond, Response,
    files::save,
    options::{Concepts, ForEnding, StrategySource, SyzygyFolder, blaming, note_missing},
};
use crate::{
    Result,
    analysis::{
        chart::{self, Frame},
        judge::Judge,
    },
    mining::{Formula, concept::Program},
    render::chart::Picture,
    solver::{Colour, Ending, Position},
};

/// Draw a depthchart: fix all the men but one, and show what holds with him on each square
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore chart '4k3/R7/4K3/8/4b3/8/8/8 w' --vary b -o bishop.svg\n  \
                        endlore chart 'WKc7 BKc4' --add P --show on_key_square")]
#[serde(default)]
pub struct Chart {
    /// The position
    #[arg(required = true)]
    #[serde(deserialize_with = "super::options::words")]
    pub position: Vec<String>,
    /// The man that goes round, by his square or FEN letter
    #[arg(long, value_name = "MAN", default_value_t = Chart::default().vary)]
    pub vary: String,
    /// Add the man with this FEN letter instead, as Roycroft does
    #[arg(long, value_name = "LETTER", conflicts_with = "vary")]
    pub add: Option<String>,
    /// depth, result, or any number or condition
    #[arg(long, value_name = "WHAT", default_value_t = Chart::default().show, allow_hyphen_values = true)]
    pub show: String,
    /// Show a strategy's look-ahead instead
    #[arg(long, conflicts_with = "show")]
    pub strategy: Option<StrategySource>,
    /// An SVG file to write too
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
    /// The ending that a concept or a model is written for, if the position has the colours reversed.
    #[arg(skip)]
    pub ending: Option<String>,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The files to ask first.
    #[command(flatten)]
    #[serde(flatten)]
    pub syzygy: SyzygyFolder,
}

impl Default for Chart {
    fn default() -> Chart {
        Chart {
            position: Vec::new(),
            vary: "k".into(),
            add: None,
            show: "depth".into(),
            strategy: None,
            output: None,
            ending: None,
            concepts: Concepts::default(),
            syzygy: SyzygyFolder::default(),
        }
    }
}

impl Chart {
    fn chart(&self, job: &Job) -> Result<chart::Chart> {
        let position = Position::from_fen(job.variant(), &self.position.join(" "))?;
        let frame = match &self.add {
            Some(man) => Frame::adding(&position, man).map_err(blaming("add"))?,
            None => Frame::varying(&position, &self.vary).map_err(blaming("vary"))?,
        };
        if let Some(strategy) = &self.strategy {
            let ending = self.ending(job, &frame)?.to_string();
            let player = strategy.player(job, &self.concepts, ForEnding::Otherwise(&ending))?;
            return chart::Chart::look_ahead(frame, player.agent());
        }
        let draw = match self.show.as_str() {
            "depth" => chart::Chart::depths,
            "result" => chart::Chart::results,
            _ => return self.concept(job, frame),
        };
        let syzygy = self.syzygy.open(job)?;
        let chart = draw(frame, Judge::new(job.tables(), job.scoring(), syzygy.as_ref()))?;
        note_missing(job, syzygy.as_ref());
        Ok(chart)
    }

    fn ending(&self, job: &Job, frame: &Frame) -> Result<Ending> {
        match &self.ending {
            Some(name) => job.ending(name),
            None => Ok(frame.position().ending()?),
        }
    }

    fn concept(&self, job: &Job, frame: Frame) -> Result<chart::Chart> {
        let formula = Formula::parse("--show", &self.show)?;
        let compiles_for = |ending: &Ending| {
            let scope = self.concepts.scope(job, ending);
            scope.is_ok_and(|scope| Program::compile(&scope, Colour::White, [(&formula, None)]).is_ok())
        };
        let mut ending = self.ending(job, &frame)?;
        // The shipped concepts are written with White as the stronger side.
        if !compiles_for(&ending) && compiles_for(&ending.swapped()) {
            ending = ending.swapped();
        }
        chart::Chart::concept(frame, &self.concepts.context(job, &ending)?, &formula)
    }
}

impl Command for Chart {
    type Response = Picture;

    fn files(&self) -> Files {
        Files::none()
            .reading(self.strategy.as_ref().and_then(StrategySource::path))
            .reading(&self.concepts.files)
            .reading(&self.syzygy.folder)
            .writing_as(Content::Svg, &self.output)
    }

    fn run(&self, job: &Job, respond: Respond<Picture>) -> Result<()> {
        let picture = Picture::from(self.chart(job)?);
        if let Some(path) = &self.output {
            save(path, &picture.svg())?;
        }
        respond(picture)
    }
}

impl Response for Picture {
    fn text(&self) -> String {
        Picture::text(self).trim_end().to_owned()
    }

    fn markup(&self) -> Result<Option<String>> {
        Ok(Some(self.svg()))
    }
}
