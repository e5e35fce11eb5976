//! `endlore prove`

use std::path::Path;

use clap::Args;
use endlore::{
    Error, Result, figures,
    mining::{
        Context, Document,
        strategy::{SHIPPED, Strategy},
    },
    solver::{Colour, Ending, Tablebase},
};

use super::{Setup, concepts::Concepts};

#[derive(Args)]
pub struct StrategyFile {
    /// A .lore file, or the name of a shipped strategy such as krk-induced
    strategy: String,
    #[command(flatten)]
    concepts: Concepts,
}

impl StrategyFile {
    /// The strategy and its ending, with any board and rules that the command line gives.
    pub fn load<'a>(&self, setup: &Setup, tables: &'a Tablebase) -> Result<(Strategy, Context<'a>)> {
        let (name, path) = (&self.strategy, Path::new(&self.strategy));
        let document = match SHIPPED.iter().find(|shipped| shipped.0 == name) {
            Some((_, text)) if !path.is_file() => Document::parse(name, text)?,
            None if !path.exists() && !name.contains(['.', '/']) => {
                let names: Vec<&str> = SHIPPED.iter().map(|shipped| shipped.0).collect();
                return Err(Error::Input(format!(
                    "`{name}` is neither a file nor a shipped strategy ({})",
                    names.join(", ")
                )));
            }
            _ => Document::read(path)?,
        };
        let strategy = Strategy::from_document(&document)?;
        let Some(mut ending) = document.ending.clone() else {
            return Err(Error::Input(format!(
                "{name} does not say its ending: that needs a line such as `ending KRvK`"
            )));
        };
        if setup.scoring.rule50 {
            return Err(Error::Input(
                "strategies are proved and played without the 50-move rule; leave out --rule50".into(),
            ));
        }
        if ending.side(Colour::White).count() == 1 && ending.men().len() > 2 {
            return Err(Error::Input(format!(
                "strategies play White, who has a bare king in {ending}; write it for {}",
                ending.swapped()
            )));
        }
        let board = setup.board()?.filter(|&board| board != ending.board());
        let variant = board.map_or_else(|| (**ending.variant()).clone(), |board| ending.variant().on(board));
        ending = Ending::new(setup.adjusted(variant)?.into(), ending.men().iter().copied())?;
        Ok((strategy, Context::new(tables, self.concepts.scope(&ending)?.with(&document)?, setup.scoring)?))
    }
}

/// Prove a strategy on every won position, against every defence
#[derive(Args)]
#[command(after_help = "Example:\n  endlore prove out/krk/strategy.lore")]
pub struct Prove {
    #[command(flatten)]
    file: StrategyFile,
}

impl Prove {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let tables = setup.tables();
        let (strategy, context) = self.file.load(setup, &tables)?;
        let proof = strategy.player(&context)?.prove()?;
        setup.out.result(&figures::json(&proof), || figures::text(&proof))?;
        Ok(u8::from(!proof.is_complete()))
    }
}
