//! The options that hold some rows out, for validation and for a test.

use std::{collections::BTreeMap, fmt};

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::{Endings, condition, typed};
use crate::{
    Error, Result,
    commands::Job,
    mining::{
        Context, Formula,
        dataset::{Holdout, Levels, Part, Selection, Split},
    },
    render::words::counted,
    solver::{Board, Ending, excerpt},
};

/// The test's share, if only the way of splitting or the validation is given.
const USUAL_SHARE: f64 = 0.2;
/// The number whose greatest values make the held-out region. It is the same in every orientation.
const CENTRALITY: &str = "corner(k)";

/// What a share is taken from.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SplitBy {
    /// Any symmetry classes
    #[default]
    Random,
    /// The deepest positions, and as great a share of the draws
    Depth,
    /// The positions with Black's king nearest the centre
    Region,
    /// The last endings
    Ending,
    /// The largest boards
    Board,
}

/// One part of a split, as a request names it.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum PartName {
    /// All that is not held out.
    #[value(help = None::<&str>)]
    Train,
    /// What `--validation` holds out.
    #[value(help = None::<&str>)]
    Validation,
    /// What `--split` holds out.
    #[value(help = None::<&str>)]
    Test,
}

impl From<PartName> for Part {
    fn from(name: PartName) -> Part {
        match name {
            PartName::Train => Part::Train,
            PartName::Validation => Part::Validation,
            PartName::Test => Part::Test,
        }
    }
}

/// What is held out. JSON may give a share as a number.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "what is held out is a share or a text")]
pub enum HeldOut {
    /// A share of the classes.
    Share(f64),
    /// Some endings, some boards, or a condition.
    Named(String),
}

impl From<String> for HeldOut {
    fn from(text: String) -> HeldOut {
        text.trim().parse().map_or(HeldOut::Named(text), HeldOut::Share)
    }
}

impl fmt::Display for HeldOut {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            HeldOut::Share(share) => share.fmt(f),
            HeldOut::Named(text) => text.fmt(f),
        }
    }
}

/// How a dataset is divided, if it is.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct SplitChoice {
    /// Add a column that puts some symmetry classes in `test`, and the rest in `train`: a share such as 0.2, those
    /// where a condition holds, or some of the endings or boards
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true)]
    pub split: Option<HeldOut>,
    /// Put some more in `validation`, in the same way
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true)]
    pub validation: Option<HeldOut>,
    /// Where the shares are taken from [default: random; the test's share is 0.2 unless given]
    #[arg(long, value_name = "BY")]
    pub split_by: Option<SplitBy>,
    /// Only the rows of one part of the split
    #[arg(long)]
    pub part: Option<PartName>,
}

/// One ending of a dataset, with its positions before they are sampled.
pub(super) struct Pool<'a> {
    pub job: &'a Job,
    pub context: &'a Context<'a>,
    pub selection: Selection,
}

/// What one part takes of a whole dataset.
enum Taking {
    Random(f64),
    Where(Formula),
    /// The draws have no depth, so a share of them goes with some depths.
    Depths(Formula, f64),
    Endings(Vec<String>),
    Boards(Vec<Board>),
}

/// A split that has been worked out.
pub(super) struct Division {
    takings: BTreeMap<Part, Taking>,
    /// One for each ending.
    pub splits: Vec<Split>,
}

impl SplitChoice {
    /// Whether there is a split.
    pub fn is_given(&self) -> bool {
        self.split.is_some() || self.validation.is_some() || self.split_by.is_some()
    }

    /// Checks what can be checked with no ending.
    pub(super) fn check(&self) -> Result<()> {
        if self.part.is_some() && !self.is_given() {
            return Err(Error::Input("`part` chooses from a split; give `split` too".into()));
        }
        if self.part == Some(PartName::Validation) && self.validation.is_none() {
            return Err(Error::Input("this split has no part for validation; give `validation` too".into()));
        }
        let mut shares = 0.0;
        for (part, held) in self.held_out() {
            let option = option_for(part);
            match held {
                HeldOut::Share(share) if share > 0.0 && share < 1.0 => shares += share,
                HeldOut::Share(_) => {
                    return Err(Error::Input(format!(
                        "{option} is the share held out, between 0 and 1, such as 0.2; or a condition, an ending, or a \
                         board such as 8x8"
                    )));
                }
                HeldOut::Named(text) if SplitBy::from_str(&text, true).is_ok() => {
                    return Err(Error::Input(format!("{option} says what to hold out; write --split-by {text}")));
                }
                HeldOut::Named(_) => {}
            }
        }
        if shares >= 1.0 {
            return Err(Error::Input("`train` would be empty: the shares held out add up to 1 or more".into()));
        }
        Ok(())
    }

    /// Checks what can be checked with the endings' names, before any of their positions is looked at.
    pub(super) fn check_endings(&self, endings: &Endings) -> Result<()> {
        for ending in endings.iter().filter(|_| self.is_given()) {
            let swapped = ending.swapped();
            if swapped != *ending && endings.iter().any(|other| *other == swapped) {
                return Err(Error::Input(format!(
                    "{ending} and {swapped} are the same positions in other colours, which would land on both sides of \
                     the split; leave one out"
                )));
            }
        }
        let shares = self.shares().into_iter().map(|(_, share)| share).collect::<Vec<_>>();
        match self.shares_by() {
            SplitBy::Ending => drop(last_items(all_endings(endings.iter()), "endings", &shares)?),
            SplitBy::Board => drop(last_items(all_boards(endings.iter()), "boards", &shares)?),
            _ => {}
        }
        Ok(())
    }

    /// The options, as they would be typed into a shell.
    pub fn typed(&self) -> String {
        let by = self.split_by.and_then(|by| by.to_possible_value());
        let options = [
            typed("split", self.split.as_ref()),
            typed("validation", self.validation.as_ref()),
            typed("split-by", by.as_ref().map(|by| by.get_name())),
            typed("part", self.part.map(|part| Part::from(part).name())),
        ];
        options.concat()
    }

    /// The test first.
    fn held_out(&self) -> Vec<(Part, HeldOut)> {
        let test = self.split.clone().or(self.is_given().then_some(HeldOut::Share(USUAL_SHARE)));
        let parts = [(Part::Test, test), (Part::Validation, self.validation.clone())];
        parts.into_iter().filter_map(|(part, held)| Some((part, held?))).collect()
    }

    /// The parts that are given as shares, the test first.
    fn shares(&self) -> Vec<(Part, f64)> {
        let share = |(part, held)| if let HeldOut::Share(share) = held { Some((part, share)) } else { None };
        self.held_out().into_iter().filter_map(share).collect()
    }

    /// Once the test is named, a share is of whatever is left.
    fn shares_by(&self) -> SplitBy {
        self.split_by.filter(|_| !matches!(self.split, Some(HeldOut::Named(_)))).unwrap_or_default()
    }

    /// Works the split out, if there is one.
    pub(super) fn divide(&self, pools: &[Pool], seed: u64) -> Result<Option<Division>> {
        if !self.is_given() {
            return Ok(None);
        }
        let mut takings = BTreeMap::new();
        for (part, held) in self.held_out() {
            if let HeldOut::Named(text) = held {
                takings.insert(part, Taking::named(pools, option_for(part), &text)?);
            }
        }
        let (parts, shares): (Vec<Part>, Vec<f64>) = self.shares().into_iter().unzip();
        takings.extend(parts.into_iter().zip(Taking::shares(pools, self.shares_by(), &shares)?));

        let mut splits = Vec::new();
        for Pool { context, .. } in pools {
            let holdout =
                |part| takings.get(&part).map_or(Holdout::default(), |taking| taking.holdout(context.ending()));
            splits.push(Split::new(context, &holdout(Part::Test), &holdout(Part::Validation), seed)?);
        }
        Ok(Some(Division { takings, splits }))
    }
}

fn option_for(part: Part) -> &'static str {
    if part == Part::Test { "--split" } else { "--validation" }
}

impl Division {
    /// What each held-out part takes, in words.
    pub fn words(&self) -> BTreeMap<Part, String> {
        self.takings.iter().map(|(&part, taking)| (part, taking.to_string())).collect()
    }

    /// Fails if any part has none of some positions.
    pub fn require_rows(&self, pools: &[Pool]) -> Result<()> {
        for part in self.takings.keys().copied().rev().chain([Part::Train]) {
            let mut members = pools.iter().zip(&self.splits);
            if members.any(|(pool, split)| pool.selection.has_part(pool.context, split, part)) {
                continue;
            }
            let count: usize = pools.iter().map(|pool| pool.selection.count()).sum();
            let cause = match self.takings.get(&part) {
                Some(taking) if part == Part::Test => format!("it takes {taking}, and gets none of"),
                Some(taking) => format!("it takes {taking}, and after the test gets none of"),
                None => "the split holds out all of".into(),
            };
            let chosen = counted(count, "position");
            return Err(Error::Input(format!("`{}` would be empty: {cause} the {chosen} chosen", part.name())));
        }
        Ok(())
    }
}

impl Taking {
    /// Boards, if the text reads as those; or else endings; or else a condition.
    fn named(pools: &[Pool], option: &str, text: &str) -> Result<Taking> {
        let absent = |name: &dyn fmt::Display, remedy: &str| {
            Error::Input(format!("{option} {}: the dataset has no {name} to hold out; {remedy}", excerpt(text)))
        };
        let items = || text.split(',').map(str::trim);
        if let Ok(boards) = items().map(str::parse).collect::<std::result::Result<Vec<Board>, _>>() {
            return match boards.iter().find(|board| !all_boards(endings_of(pools)).contains(board)) {
                Some(board) => Err(absent(board, "list it in `boards`")),
                None => Ok(Taking::Boards(boards)),
            };
        }
        let name_of = |item| Ok(pools[0].job.ending(item)?.to_string());
        if let Ok(endings) = items().map(name_of).collect::<Result<Vec<String>>>() {
            return match endings.iter().find(|ending| !all_endings(endings_of(pools)).contains(ending)) {
                Some(ending) => Err(absent(ending, "list it among the endings")),
                None => Ok(Taking::Endings(endings)),
            };
        }
        Ok(Taking::Where(condition(pools[0].job, pools[0].context.scope(), option, text)?))
    }

    /// What each of some shares takes in turn.
    fn shares(pools: &[Pool], by: SplitBy, shares: &[f64]) -> Result<Vec<Taking>> {
        Ok(match by {
            SplitBy::Random => shares.iter().copied().map(Taking::Random).collect(),
            SplitBy::Depth => {
                let conditions = top_values(pools, "depth", "depths", shares)?;
                conditions.into_iter().zip(shares).map(|(depths, &share)| Taking::Depths(depths, share)).collect()
            }
            SplitBy::Region => top_values(pools, CENTRALITY, "regions for Black's king", shares)?
                .into_iter()
                .map(Taking::Where)
                .collect(),
            SplitBy::Ending => last_items(all_endings(endings_of(pools)), "endings", shares)?
                .into_iter()
                .map(Taking::Endings)
                .collect(),
            SplitBy::Board => {
                last_items(all_boards(endings_of(pools)), "boards", shares)?.into_iter().map(Taking::Boards).collect()
            }
        })
    }

    fn holdout(&self, ending: &Ending) -> Holdout {
        let mut holdout = Holdout::default();
        match self {
            Taking::Random(share) => holdout.share = *share,
            Taking::Where(condition) => holdout.condition = Some(condition.clone()),
            Taking::Depths(condition, share) => {
                holdout.condition = Some(condition.clone());
                holdout.share = *share;
                holdout.shares_only_draws = true;
            }
            Taking::Endings(endings) => holdout.share = endings.contains(&ending.to_string()).into(),
            Taking::Boards(boards) => holdout.share = boards.contains(&ending.board()).into(),
        }
        holdout
    }
}

impl fmt::Display for Taking {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Taking::Random(share) => write!(f, "a random share of {share}"),
            Taking::Where(condition) => write!(f, "`{condition}`"),
            Taking::Depths(condition, share) => write!(f, "`{condition}`, and a random share of {share} of the draws"),
            Taking::Endings(endings) => f.write_str(&endings.join(", ")),
            Taking::Boards(boards) => f.write_str(&Vec::from_iter(boards.iter().map(Board::to_string)).join(", ")),
        }
    }
}

fn endings_of<'p>(pools: &'p [Pool]) -> impl Iterator<Item = &'p Ending> {
    pools.iter().map(|pool| pool.context.ending())
}

/// The endings' names, in the order given.
fn all_endings<'e>(endings: impl Iterator<Item = &'e Ending>) -> Vec<String> {
    let mut names: Vec<String> = endings.map(Ending::to_string).collect();
    names.dedup();
    names
}

/// The boards, from the smallest.
fn all_boards<'e>(endings: impl Iterator<Item = &'e Ending>) -> Vec<Board> {
    let mut boards: Vec<Board> = endings.map(Ending::board).collect();
    boards.sort_by_key(|&board| (board.squares(), board));
    boards.dedup();
    boards
}

fn too_few(things: &str, shares: &[f64]) -> Error {
    let needed = shares.len() + 1;
    Error::Input(format!(
        "a part would be empty: this split needs {needed} different {things}, and the dataset has fewer"
    ))
}

/// For each share in turn, the condition that holds in about that share of the classes, from a number's top value down.
fn top_values(pools: &[Pool], number: &str, things: &str, shares: &[f64]) -> Result<Vec<Formula>> {
    let formula = Formula::parse("--split-by", number)?;
    let mut levels = Levels::default();
    for pool in pools {
        pool.selection.measure(pool.context, &formula, &mut levels)?;
    }
    let mut conditions = Vec::new();
    let mut ceiling = None;
    for least in levels.cuts(shares).ok_or_else(|| too_few(things, shares))? {
        let condition = match ceiling {
            None => format!("{number} >= {least}"),
            Some(most) if most == least => format!("{number} == {least}"),
            Some(most) => format!("{number} >= {least} and {number} <= {most}"),
        };
        conditions.push(Formula::parse("--split-by", &condition)?);
        ceiling = Some(least - 1);
    }
    Ok(conditions)
}

/// For each share in turn, about that share of some items, and at least one, from the end. One is left over.
fn last_items<T>(mut items: Vec<T>, things: &str, shares: &[f64]) -> Result<Vec<Vec<T>>> {
    let all = items.len();
    if all <= shares.len() {
        return Err(too_few(things, shares));
    }
    let mut taken = Vec::new();
    for (done, share) in shares.iter().enumerate() {
        let most = items.len() - (shares.len() - done);
        let count = ((share * all as f64).round() as usize).clamp(1, most);
        taken.push(items.split_off(items.len() - count));
    }
    Ok(taken)
}
