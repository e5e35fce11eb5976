//! The choice of positions.

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    commands::Job,
    mining::{
        Context, Formula, Scope,
        concept::{Kind, Program},
        dataset::Population,
    },
    solver::Colour,
};

const ORIENTATION_NOTE: &str = "note: squares and directions are read in each position's canonical orientation, with \
    White's king as near a1 as symmetry allows; `any(s in symmetries: k == s(a8))` matches every orientation";

/// A side, as a request names it: `white` or `black`, or `w` or `b`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Turn {
    /// White.
    #[value(alias = "w", help = None::<&str>)]
    #[serde(alias = "w")]
    White,
    /// Black.
    #[value(alias = "b", help = None::<&str>)]
    #[serde(alias = "b")]
    Black,
}

impl From<Turn> for Colour {
    fn from(turn: Turn) -> Colour {
        match turn {
            Turn::White => Colour::White,
            Turn::Black => Colour::Black,
        }
    }
}

/// Narrows a request to some of an ending's positions.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Filter {
    /// Only the positions in which a condition holds, such as 'win and edge(k) == 0'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// Only the positions with this side to move
    #[arg(long, ignore_case = true)]
    pub turn: Option<Turn>,
}

impl Filter {
    /// The side to move, if one was chosen.
    pub fn turn(&self) -> Option<Colour> {
        self.turn.map(Colour::from)
    }

    /// The condition, checked for an ending.
    pub fn condition(&self, job: &Job, scope: &Scope) -> Result<Option<Formula>> {
        self.condition.as_ref().map(|text| condition(job, scope, "--where", text)).transpose()
    }

    /// The positions that pass.
    pub fn population(&self, job: &Job, context: &Context) -> Result<Population> {
        let condition = self.condition(job, context.scope())?;
        Ok(Population::new(context, self.turn(), condition.as_ref())?)
    }
}

/// An option's condition, checked for an ending. One that names squares or directions gets a notice, since it may not
/// mean what it seems to.
pub(crate) fn condition(job: &Job, scope: &Scope, option: &str, text: &str) -> Result<Formula> {
    let condition = Formula::parse(option, text)?;
    let program = Program::compile(scope, Colour::White, [(&condition, Some(Kind::Condition))])?;
    if program.oriented && !text.contains("symmetries") && scope.group().len() > 1 {
        job.notice(ORIENTATION_NOTE);
    }
    Ok(condition)
}
