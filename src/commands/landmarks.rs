//! `landmarks`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Concepts, condition, within},
};
use crate::{
    Error, Result,
    analysis::{landmarks::Gazetteer, replay::Replay},
    mining::{
        extension,
        landmarks::{self, Map, Options},
    },
    render,
    solver::AtomicFile,
};

/// Find the positions and patterns where best play crowds together, and which leads to which
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore landmarks KQvKR -o map.html\n  \
    endlore landmarks KBNvK --from wrong_corner --limit 5")]
#[serde(default)]
pub struct Landmarks {
    /// The ending, the winner's men first
    pub ending: String,
    /// Start from White's wins in which a condition holds, such as 'depth >= 10' [default: the deep wins]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub from: Option<String>,
    /// Use no concept of this ending, either to choose landmarks or to name them
    #[arg(long)]
    pub general: bool,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The most landmarks to list, from 1 to 50
    #[arg(long, value_name = "N", default_value_t = Options::default().limit)]
    pub limit: usize,
    /// A file for the map: F.svg for the picture, or F.html for a page that also plays each line
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
}

impl Default for Landmarks {
    fn default() -> Landmarks {
        Landmarks {
            ending: String::new(),
            from: None,
            general: false,
            concepts: Concepts::default(),
            limit: Options::default().limit,
            output: None,
        }
    }
}

/// An ending's landmarks. Its markup is their map, as SVG.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Mapped {
    /// The landmarks as plain values.
    #[serde(flatten)]
    pub gazetteer: Gazetteer,
    /// The same with their patterns and positions.
    #[serde(skip)]
    pub map: Map,
}

/// The kinds of file that a map can be written as.
#[derive(Clone, Copy)]
enum Format {
    Svg,
    Html,
}

impl Format {
    fn of(path: &Path) -> Result<Format> {
        match extension::promised(path) {
            Some("svg") => Ok(Format::Svg),
            Some("html" | "htm") | None => Ok(Format::Html),
            _ => Err(Error::Input(format!("a map is written as .svg or .html, and {} is neither", path.display()))),
        }
    }

    fn draw(self, job: &Job, map: &Map) -> Result<String> {
        if let Format::Svg = self {
            return render::landmarks::drawing(map);
        }
        let mut games = Vec::new();
        for landmark in &map.landmarks {
            games.push(Replay::scored(job.tables(), map.scoring, &landmark.position, &landmark.line)?);
        }
        render::pages::landmarks::page(map, &games)
    }
}

impl Command for Landmarks {
    type Response = Mapped;

    fn files(&self) -> Files {
        Files::none().reading(&self.concepts.files).writing(&self.output)
    }

    fn run(&self, job: &Job, respond: Respond<Mapped>) -> Result<()> {
        within("limit", Some(self.limit), 1..=50)?;
        let format = self.output.as_deref().map(Format::of).transpose()?;
        let context = self.concepts.context(job, &job.ending(&self.ending)?)?;
        let from = self.from.as_ref().map(|text| condition(job, context.scope(), "--from", text)).transpose()?;
        let file = self.output.as_deref().map(AtomicFile::create).transpose()?;

        let map = landmarks::find(&context, &Options { from, general: self.general, limit: self.limit })?;
        if let Some((mut file, format)) = file.zip(format) {
            file.append(format.draw(job, &map)?.as_bytes())?;
            file.commit()?;
        }
        respond(Mapped { gazetteer: Gazetteer::new(&map), map })
    }
}

impl Response for Mapped {
    fn text(&self) -> String {
        render::landmarks::text(&self.map).trim_end().into()
    }

    fn markup(&self) -> Result<Option<String>> {
        render::landmarks::drawing(&self.map).map(Some)
    }
}
