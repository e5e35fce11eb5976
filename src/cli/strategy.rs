//! The arguments that name a strategy.

use clap::Args;

use super::{Setup, concepts::Concepts};
use crate::{
    Error, Result,
    mining::{Context, Document, strategy::Plan},
    solver::{Ending, Tablebase},
    strategies,
};

#[derive(Args)]
pub struct StrategyFile {
    /// A .lore file, or a shipped strategy such as krk-bratko, kbnk-induced, shortest, fallible-90 or search-3
    pub strategy: String,
    /// The ending, for a strategy that names none
    #[arg(long)]
    pub ending: Option<String>,
    #[command(flatten)]
    concepts: Concepts,
}

impl Setup {
    /// A file's ending, or another if it names none, with any board and rules that the command line gives.
    pub fn ending_of(&self, document: &Document, other: Option<&str>) -> Result<Ending> {
        let Some(ending) = &document.ending else {
            let name = document.name();
            return self.ending(other.ok_or_else(|| {
                Error::Input(format!(
                    "{name} does not say its ending: that needs a line such as `ending KRvK`, or --ending"
                ))
            })?);
        };
        let board = self.board()?.filter(|&board| board != ending.board());
        let variant = board.map_or_else(|| (**ending.variant()).clone(), |board| ending.variant().on(board));
        let own = Ending::new(self.adjusted(variant)?.into(), ending.men().iter().copied())?;
        match other.map(|other| Ending::parse(own.variant(), other)).transpose()? {
            Some(other) if other != own => {
                Err(Error::Input(format!("{} is written for {own}, not {other}", document.name())))
            }
            _ => Ok(own),
        }
    }
}

impl StrategyFile {
    /// The plan and its context. `otherwise` is the ending if neither the file nor `--ending` names one.
    pub fn load<'a>(
        &self,
        setup: &Setup,
        tables: &'a Tablebase,
        otherwise: Option<String>,
    ) -> Result<(Plan, Context<'a>)> {
        let document = strategies::find(&self.strategy)?;
        let other = self.ending.clone().or(otherwise.filter(|_| document.ending.is_none()));
        let ending = setup.ending_of(&document, other.as_deref())?;
        strategies::load(tables, &document, &ending, &self.concepts.documents()?, setup.scoring)
    }
}
