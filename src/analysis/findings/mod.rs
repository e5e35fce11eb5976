//! All that mining an ending finds: its results, its rules, its landmarks, and proved methods.

mod breakdown;
mod longest_win;
mod maxims;
mod methods;
mod named;
mod pawns;
mod shipped_rules;
mod tally;
mod trees;

pub use breakdown::Breakdown;
pub use longest_win::LongestWin;
pub use maxims::{Claim, Maxim, Precision, Trial};
pub use methods::{FurtherMethod, ProvedLesson, SoughtMethod};
pub use named::NamedPosition;
pub use pawns::{PawnResults, SquareResults};
pub use shipped_rules::ShippedRules;
pub use tally::{ByTurn, Tally};
pub use trees::LearnedTree;

use super::{annotation::Mistakes, search::StrategySearch};
use crate::{
    Result,
    mining::{
        Context, Feature,
        dataset::{Population, Profile},
        landmarks::{self, Map},
    },
    solver::{Colour, Ending, Stats},
};

/// All that mining an ending for White's wins finds.
#[non_exhaustive]
pub struct Findings {
    /// The ending.
    pub ending: Ending,
    /// The table's figures.
    pub stats: Stats,
    /// The results by the pawn's square and in named positions, unless White wins all but a few.
    pub breakdown: Option<Breakdown>,
    /// What each feature says about the depth of White's wins, strongest first.
    pub profiles: Vec<Profile>,
    /// Rules for the result with each side to move, and then for the depth of White's wins.
    pub trees: Vec<LearnedTree>,
    /// The method for all of White's wins, if one was sought.
    pub method: Option<SoughtMethod>,
    /// The shipped methods for parts of the ending, and then the shipped defences.
    pub further_methods: Vec<FurtherMethod>,
    /// The shipped rules.
    pub shipped_rules: Vec<ShippedRules>,
    /// Where masters throw the result away, if their games of the ending have been counted.
    pub mistakes: Option<Mistakes>,
    /// Where best play crowds together. None are found under the 50-move rule.
    pub landmarks: Option<Map>,
    /// A close look at one of the longest wins, if White has any win.
    pub longest_win: Option<LongestWin>,
}

impl Findings {
    /// Profiles and trees are learned from `population`. All else is counted or proved on every position.
    pub fn new(
        context: &Context,
        features: &[Feature],
        population: &Population,
        search: Option<&StrategySearch>,
    ) -> Result<Findings> {
        let stats = context.table()?.stats()?;
        let (profiles, trees) = trees::learn(context, features, population)?;
        let breakdown = Breakdown::new(context, &stats)?;
        let landmarks = landmarks(context)?;
        let start = stats.side(Colour::White).longest_wins.first();
        let mut longest_win = start.map(|start| LongestWin::new(context, start)).transpose()?;
        let shipped_rules = ShippedRules::all(context)?;
        let further_methods = FurtherMethod::all(context)?;
        let method =
            search.map(|search| SoughtMethod::new(context, features, search, longest_win.as_mut())).transpose()?;
        Ok(Findings {
            ending: context.ending().clone(),
            stats,
            breakdown,
            profiles,
            trees,
            method,
            further_methods,
            shipped_rules,
            mistakes: Mistakes::of_masters(context.ending())?,
            landmarks,
            longest_win,
        })
    }

    /// Every method's proof and lesson. That for the whole ending is first.
    pub fn lessons(&self) -> impl Iterator<Item = &ProvedLesson> {
        let sought = self.method.iter().map(|method| &method.lesson);
        sought.chain(self.further_methods.iter().map(|method| &method.lesson))
    }
}

/// The search holds whole tables in memory, so it gets a context of its own, which lets them go afterwards.
fn landmarks(context: &Context) -> Result<Option<Map>> {
    if context.scoring().rule50 {
        return Ok(None);
    }
    let own_context = Context::new(context.tables(), context.scope().clone(), context.scoring())?;
    Ok(Some(landmarks::find(&own_context, &Default::default())?))
}
