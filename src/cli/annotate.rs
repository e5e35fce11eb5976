//! `endlore annotate`

use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use serde_json::json;

use super::{
    Setup,
    batch::{Notation, SyzygyFolder, open},
    concepts::Concepts,
    output::refuse_to_overwrite,
};
use crate::{
    Result,
    annotate::{self, Annotator, read_only},
    games::{self, Game},
    judge::Judge,
    solver::{self, AtomicFile},
    strategies,
};

/// The games that are read and annotated together.
const BATCH: usize = 256;

/// Mark each move of some games with its result, its depth and the optimal moves, and sum up each player
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore annotate games.pgn -o annotated.pgn\n  endlore annotate krkb-studies --table"
)]
pub struct Annotate {
    /// A PGN file, - for standard input, or shipped studies such as krkb-studies
    #[arg(value_name = "F.pgn")]
    file: PathBuf,
    /// Write to a file rather than standard output
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
    /// Write Roycroft's table rather than PGN
    #[arg(long)]
    table: bool,
    /// Say which moves follow a strategy
    #[arg(long)]
    strategy: Option<String>,
    #[command(flatten)]
    concepts: Concepts,
    #[command(flatten)]
    notation: Notation,
    #[command(flatten)]
    syzygy: SyzygyFolder,
}

/// A PGN file, standard input, or the shipped studies with a name.
pub fn open_games(path: &std::path::Path) -> Result<Box<dyn std::io::Read>> {
    match crate::study::shipped(path) {
        Some(text) => Ok(Box::new(text.as_bytes())),
        None => open(path),
    }
}

impl Annotate {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (tables, letters, syzygy, concepts) =
            (setup.small_tables(), self.notation.letters()?, self.syzygy.open(setup)?, self.concepts.documents()?);
        self.output.iter().try_for_each(|output| refuse_to_overwrite(&self.file, output))?;
        let (mut scores, mut file) = (
            games::scores(open_games(&self.file)?).peekable(),
            self.output.as_deref().map(AtomicFile::create).transpose()?,
        );
        let (named, reader, document) =
            (setup.tables(), read_only(&tables), self.strategy.as_deref().map(strategies::find).transpose()?);
        let scoring = setup.scoring.metric.into();
        let loaded = document
            .map(|document| strategies::load(&named, &document, &setup.ending_of(&document, None)?, &concepts, scoring))
            .transpose()?;
        let agent = loaded.as_ref().map(|(plan, context)| plan.agent(context)).transpose()?;
        let mut annotator =
            Annotator::new(Judge::new(&tables, setup.scoring, syzygy.as_ref()), &reader, &concepts, agent.as_ref());
        let (mut code, mut number) = (0, 0);
        while scores.peek().is_some() {
            let batch = scores
                .by_ref()
                .take(BATCH)
                .collect::<std::io::Result<Vec<_>>>()
                .map_err(solver::Error::at(&self.file))?;
            let games: Vec<Result<Game>> =
                batch.par_iter().flat_map_iter(|score| score.games(&setup.variant, &letters)).collect();
            let mut annotations = annotator.annotate(&Vec::from_iter(games.iter().flatten()))?.into_iter();
            let all = Vec::from_iter(
                games.into_iter().map(|game| Ok((game?, annotations.next().expect("one for each game")?))),
            );
            let written = |(place, own): (usize, Result<(Game, annotate::Annotation)>)| {
                let (game, annotation) = own?;
                Ok(match (setup.out.json, self.table) {
                    (true, _) => serde_json::to_string(&annotation).map_err(std::io::Error::from)?,
                    (_, true) => {
                        format!("Game {}  {}\n{}", number + place + 1, annotation.title, annotate::table(&annotation))
                    }
                    _ => annotate::pgn(&game, &annotation),
                })
            };
            for text in all.into_par_iter().enumerate().map(written).collect::<Vec<Result<String>>>() {
                number += 1;
                let text = match text.inspect_err(|error| code = if code == 1 { 1 } else { error.exit_code() }) {
                    Ok(text) => text,
                    Err(error) if setup.out.json => json!({"error": error.to_string(), "game": number}).to_string(),
                    Err(error) => {
                        setup.out.notice(&format!("error: game {number} is left out: {error}"));
                        continue;
                    }
                };
                file.as_mut()
                    .map_or_else(|| setup.out.line(&text), |file| Ok(file.append((text.clone() + "\n").as_bytes())?))?;
            }
        }
        for line in annotator.missing_in_brief() {
            setup.out.notice(&format!("note: some moves have no marks: {line}"));
        }
        if number == 0 {
            setup.out.notice(&format!("note: {} has no games", self.file.display()));
        }
        file.map(AtomicFile::commit).transpose()?;
        Ok(code)
    }
}
