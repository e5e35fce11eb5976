//! The options that choose an ending's concepts, features and positions.

use std::path::{Path, PathBuf};

use crate::{
    Result,
    mining::{
        Context, Document, Feature, Formula, Scope,
        concept::{Kind, Program},
    },
    solver::{Colour, Ending, Tablebase},
};
use clap::{Args, ValueEnum};

use super::{
    Setup,
    output::{option, refuse_to_overwrite},
};

#[derive(Args)]
pub struct Concepts {
    /// A .lore file of your own definitions; its features join the default ones
    #[arg(long = "concepts", value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Concepts {
    /// Fails if an output would replace one of the files.
    pub fn protect(&self, output: &Path) -> Result<()> {
        self.files.iter().try_for_each(|file| refuse_to_overwrite(file, output))
    }

    /// These options, as they would be typed.
    pub fn options(&self) -> String {
        self.files.iter().map(|file| option("concepts", Some(file.display()))).collect()
    }

    pub fn scope(&self, ending: &Ending) -> Result<Scope> {
        Ok(self.documents()?.iter().try_fold(Scope::new(ending)?, Scope::with)?)
    }

    pub fn documents(&self) -> Result<Vec<Document>> {
        Ok(self.files.iter().map(|path| Document::read(path)).collect::<crate::mining::Result<_>>()?)
    }

    pub fn context<'a>(&self, setup: &Setup, tables: &'a Tablebase, ending: &Ending) -> Result<Context<'a>> {
        Ok(Context::new(tables, self.scope(ending)?, setup.scoring)?)
    }
}

#[derive(Args)]
pub struct FeatureChoice {
    /// Names or expressions, separated by commas, in place of the default features
    #[arg(long = "features", value_name = "A,B", allow_hyphen_values = true)]
    pub list: Option<String>,
}

impl FeatureChoice {
    pub fn features(&self, scope: &Scope) -> Result<Vec<Feature>> {
        Ok(self.list.as_ref().map_or_else(|| scope.features(), |list| scope.feature_list("--features", list))?)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Turn {
    #[value(alias = "w")]
    White,
    #[value(alias = "b")]
    Black,
}

#[derive(Args)]
pub struct Filter {
    /// Only the positions in which a condition holds, such as 'win and edge(k) == 0'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub condition: Option<String>,
    /// Only the positions with this side to move
    #[arg(long, ignore_case = true)]
    turn: Option<Turn>,
}

impl Filter {
    pub fn turn(&self) -> Option<Colour> {
        self.turn.map(|turn| Colour::BOTH[turn as usize])
    }

    /// The condition, checked for an ending.
    pub fn condition(&self, setup: &Setup, scope: &Scope) -> Result<Option<Formula>> {
        let Some(text) = &self.condition else { return Ok(None) };
        let condition = Formula::parse("--where", text)?;
        if Program::compile(scope, Colour::White, [(&condition, Some(Kind::Condition))])?.oriented
            && !text.contains("symmetries")
            && scope.group().len() > 1
        {
            setup.out.notice(
                "note: squares and directions are read in each position's canonical orientation, with White's king as near a1 as \
                 symmetry allows; `any(s in symmetries: k == s(a8))` matches every orientation",
            );
        }
        Ok(Some(condition))
    }
}
