//! The other endings that a strategy rests on, in words.

use serde::Serialize;

use super::preface::title;
use crate::{
    analysis::method::{Background, Foundation},
    render::{
        method::{games, list},
        words::{columns, percent},
    },
    solver::{Colour, Ending},
};

/// The most endings that are named in a sentence.
const MOST_NAMED: usize = 3;
/// Recaptures are worth a mention if they follow one conversion in so many.
const USUAL_SEQUEL: u64 = 20;

/// What a reader must know besides the strategy.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedFoundations {
    /// A few sentences that name the chief endings, or say that there are none.
    pub text: String,
    /// The games that it is all counted in.
    pub games: u64,
    /// How to read the table of endings.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub legend: String,
    /// Each ending that the games enter or could, those that most of them enter first.
    pub endings: Vec<WordedFoundation>,
}

/// One such ending.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedFoundation {
    /// Its name, in the lesson's colours.
    pub ending: String,
    /// The same in words.
    pub title: String,
    /// The games that pass into it.
    pub entered: u64,
    /// The games in which some move of the strategy's side, or a reply to one, would have entered it.
    pub judged: u64,
    /// All such moves.
    pub offers: u64,
    /// Those after which White wins.
    pub won: u64,
    /// The ending that recaptures most often lead on to, if they often do.
    pub then: Option<String>,
    /// Its row of the table.
    pub cells: Vec<String>,
}

/// The table's headings.
pub(in crate::render) const HEADINGS: [&str; 5] =
    ["Ending", "Entered", "To be judged", "White wins", "Recaptures lead to"];

impl WordedFoundations {
    /// There are none for a strategy that is proved from nowhere, and so has no games.
    pub fn new(background: &Background) -> Option<WordedFoundations> {
        let worded = |foundation| WordedFoundation::new(foundation, background);
        let mut legend = String::new();
        if !background.foundations.is_empty() {
            legend = format!(
                "Shares are of {}. An ending is to be judged in a game if some move of yours, or a reply to one, \
                 would enter it. White wins is a share of those moves.",
                games(background.games, background)
            );
        }
        (background.games > 0).then(|| WordedFoundations {
            text: summary(background),
            games: background.games,
            legend,
            endings: background.foundations.iter().map(worded).collect(),
        })
    }

    /// The sentences and the table, for a terminal.
    pub fn full_text(&self) -> String {
        let mut text = format!("What it rests on\n  {}\n", self.text);
        if !self.endings.is_empty() {
            let mut rows = vec![HEADINGS.map(String::from).to_vec()];
            rows.extend(self.endings.iter().map(|ending| ending.cells.clone()));
            text.extend(columns(&rows, 1..4).lines().map(|line| format!("  {line}\n")));
            text += &format!("  {}\n", self.legend);
        }
        text
    }
}

impl WordedFoundation {
    fn new(foundation: &Foundation, background: &Background) -> WordedFoundation {
        let Foundation { ending, entered, judged, offers, won, .. } = foundation;
        let sequel = foundation.outcomes.iter().find(|outcome| outcome.ending != *ending);
        let sequel = sequel.filter(|sequel| USUAL_SEQUEL * sequel.offers >= *offers);
        let cells = vec![
            format!("{} ({ending})", title(ending)),
            percent(*entered, background.games),
            percent(*judged, background.games),
            percent(*won, *offers),
            sequel.map_or(String::new(), |sequel| format!("{} ({})", sequel.ending, percent(sequel.offers, *offers))),
        ];
        WordedFoundation {
            ending: ending.to_string(),
            title: title(ending),
            entered: *entered,
            judged: *judged,
            offers: *offers,
            won: *won,
            then: sequel.map(|sequel| sequel.ending.to_string()),
            cells,
        }
    }
}

/// The endings, once recaptures are made, that were sometimes won and sometimes not; those with most exceptions first.
fn open_endings(foundations: &[Foundation]) -> Vec<&Ending> {
    let outcomes = || foundations.iter().flat_map(|foundation| &foundation.outcomes);
    let exceptions = |ending: &Ending| {
        let alike = || outcomes().filter(|outcome| outcome.ending == *ending);
        let won: u64 = alike().map(|outcome| outcome.won).sum();
        won.min(alike().map(|outcome| outcome.offers).sum::<u64>() - won)
    };
    let mut endings: Vec<&Ending> = Vec::new();
    for outcome in outcomes() {
        if !endings.contains(&&outcome.ending) && exceptions(&outcome.ending) > 0 {
            endings.push(&outcome.ending);
        }
    }
    endings.sort_by_key(|ending| std::cmp::Reverse(exceptions(ending)));
    endings.truncate(MOST_NAMED);
    endings
}

pub(super) fn summary(background: &Background) -> String {
    let foundations = &background.foundations;
    if foundations.is_empty() {
        return "In the games tried, no move made or allowed a capture or promotion, so no other ending is needed."
            .into();
    }
    if background.side == Colour::White && foundations.iter().all(|foundation| foundation.entered + foundation.won == 0)
    {
        return "It needs no other ending. Its games end in mate, and every capture on the way would spoil the win."
            .into();
    }
    let name = |foundation: &Foundation| title(&foundation.ending).to_lowercase();
    let mut text =
        String::from("The method stops at a capture or promotion, and you must know which of those win for White.");
    let entered = foundations.iter().filter(|foundation| foundation.entered > 0).take(MOST_NAMED);
    let entered: Vec<String> = entered
        .map(|foundation| format!("{} ({} of games)", name(foundation), percent(foundation.entered, background.games)))
        .collect();
    if entered.is_empty() {
        text += " None of its games comes to one.";
    } else {
        text += &format!(" Its games pass into {}.", list(entered, "and"));
    }
    let open: Vec<String> = open_endings(foundations).iter().map(|ending| title(ending).to_lowercase()).collect();
    if !open.is_empty() {
        text += &format!(
            " The result turns on the position, and so must be judged, {}.",
            list(open.iter().map(|title| format!("in {title}")), "and")
        );
    }
    text
}
