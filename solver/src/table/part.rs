//! Parts: the files that solving makes, and what each is made from.

use std::{collections::BTreeSet, fmt};

use super::{TableId, id::EXTENSION};
use crate::{Colour, Ending, Metric, Position, Scoring, Space, chess::Slice, solve::conversions::exits};

/// The extensions of a slice's depths, and of results alone.
pub(super) const SLICE_EXTENSION: &str = "slice";
pub(super) const RESULTS_EXTENSION: &str = "results";

/// How much is known, or wanted, of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Who wins. This is the same in every metric.
    Results,
    Depths,
}

/// Which endings are solved by slices: those with pawns whose sets take more than so many bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slicing {
    pub above: f64,
}

impl Slicing {
    pub fn applies(self, ending: &Ending) -> bool {
        ending.has_pawns() && Space::set_bytes(ending) > self.above
    }
}

/// The depths or the results of an ending or of one slice of it, in the colours that it is stored in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub id: TableId,
    pub slice: Option<Slice>,
    pub detail: Detail,
}

impl Part {
    /// An ending's whole table.
    pub fn table(ending: &Ending, scoring: Scoring) -> Part {
        Part::new(ending, scoring, None, Detail::Depths)
    }

    fn new(ending: &Ending, scoring: Scoring, slice: Option<Slice>, detail: Detail) -> Part {
        if ending.is_stored() {
            return Part { id: TableId::new(ending, scoring), slice, detail };
        }
        Part::new(&ending.swapped(), scoring, slice.map(|slice| slice.swapped(ending.board())), detail)
    }

    /// The least part that has a position of an ending.
    pub fn around(position: &Position, ending: &Ending, scoring: Scoring, detail: Detail, slicing: Slicing) -> Part {
        Part::new(ending, scoring, slicing.applies(ending).then(|| Slice::of_position(position)), detail)
    }

    pub fn ending(&self) -> &Ending {
        self.id.ending()
    }

    pub fn is_table(&self) -> bool {
        self.slice.is_none() && self.detail == Detail::Depths
    }

    /// The slices that a table is joined from, unless it is solved in one piece.
    pub fn slices(&self, slicing: Slicing) -> Option<Vec<Part>> {
        let sliced = |slice| Part { slice: Some(slice), ..self.clone() };
        let is_joined = self.slice.is_none() && slicing.applies(self.ending());
        is_joined.then(|| Slice::all(self.ending()).into_iter().map(sliced).collect())
    }

    /// What solving it needs to know of the endings that it converts to.
    pub fn needed_detail(&self) -> Detail {
        if self.id.scoring().metric == Metric::Dtm { self.detail } else { Detail::Results }
    }

    /// The endings that one side's move can enter, each with the least parts of it that solving this one reads.
    pub fn exits(&self, mover: Colour, slicing: Slicing) -> Vec<(Ending, Vec<Part>)> {
        let reached: Vec<(Ending, Option<BTreeSet<Slice>>)> = match self.slice {
            Some(slice) => exits(self.ending(), slice, mover).into_iter().map(|(to, all)| (to, Some(all))).collect(),
            None => self.ending().conversions(mover).into_iter().map(|ending| (ending, None)).collect(),
        };
        let parts = |(ending, slices): (Ending, Option<BTreeSet<Slice>>)| {
            let part = |slice| Part::new(&ending, self.id.scoring(), slice, self.needed_detail());
            let parts = match slices {
                _ if !slicing.applies(&ending) => vec![part(None)],
                Some(slices) => slices.into_iter().map(Some).map(part).collect(),
                None => Slice::all(&ending).into_iter().map(Some).map(part).collect(),
            };
            (ending, parts)
        };
        reached.into_iter().map(parts).collect()
    }

    /// The parts that hold all that it does, the largest first and itself last.
    pub fn holders(&self) -> Vec<Part> {
        let scoring = self.id.scoring();
        let mut ids = vec![self.id.clone()];
        if self.detail == Detail::Results {
            for metric in [Metric::Dtc, Metric::Dtz, Metric::Dtm] {
                let id = TableId::new(self.ending(), Scoring { metric, ..scoring });
                ids.extend((!ids.contains(&id)).then_some(id));
            }
        }
        let with_depths = |slice| ids.iter().map(move |id| Part { id: id.clone(), slice, detail: Detail::Depths });
        let mut holders: Vec<Part> = with_depths(None).collect();
        if self.slice.is_some() {
            holders.extend(with_depths(self.slice));
        }
        holders.extend((self.detail == Detail::Results).then(|| self.clone()));
        holders
    }

    /// Its slice's name, if it is one.
    pub fn slice_name(&self) -> Option<String> {
        self.slice.map(|slice| slice.name(self.ending().board()))
    }

    /// What stands for the metric in its names.
    fn measure(&self) -> String {
        match self.detail {
            Detail::Results => "wdl".into(),
            Detail::Depths => self.id.scoring().metric.to_string(),
        }
    }

    /// All that its values depend on, as its file's header states it.
    pub fn identity(&self) -> String {
        let pawns = self.slice_name().map(|name| format!(" pawns={name}")).unwrap_or_default();
        self.id.identity_with(&self.measure()) + &pawns
    }

    pub fn file_name(&self) -> String {
        let extension = match (self.detail, self.slice) {
            (Detail::Results, _) => RESULTS_EXTENSION,
            (Detail::Depths, Some(_)) => SLICE_EXTENSION,
            (Detail::Depths, None) => EXTENSION,
        };
        let pawns = self.slice_name().map(|name| format!("-{name}")).unwrap_or_default();
        format!("{}{pawns}.{extension}", self.id.stem_with(&self.measure()))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&super::id::without_defaults(&self.identity()))
    }
}
