//! What tells one table from another.

use std::fmt;

use crate::{Board, Ending, Metric, Scoring, Variant};

/// The extension of table files.
pub(super) const EXTENSION: &str = "table";

/// A table's men and their moves, its board, its metric, and whether the 50-move rule applies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableId {
    ending: Ending,
    scoring: Scoring,
}

impl TableId {
    /// The table for an ending. Without pawns `dtz` is `dtc`, and the two share a table.
    pub fn new(ending: &Ending, mut scoring: Scoring) -> TableId {
        if scoring.metric == Metric::Dtz && !ending.has_pawns() {
            scoring.metric = Metric::Dtc;
        }
        TableId { ending: ending.clone(), scoring }
    }

    /// The men and the rules.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// How depths are counted.
    pub fn scoring(&self) -> Scoring {
        self.scoring
    }

    /// The rules that bear on this ending and differ from the board's usual ones.
    fn special_rules(&self) -> Vec<String> {
        let (variant, pawns) = (self.ending.variant(), self.ending.has_pawns());
        let usual = Variant::new(variant.board());
        let appears = |letter| {
            self.ending.men().iter().any(|piece| piece.letter == letter)
                || (pawns && variant.promotions().contains(&letter))
        };
        let declared = variant.declared().filter(|&(letter, _)| appears(letter));
        let mut rules: Vec<String> = declared.map(|(letter, man)| format!("{letter}={}", man.betza())).collect();
        if pawns && variant.promotions() != usual.promotions() {
            rules.push(format!("promotions={}", String::from_iter(variant.promotions())));
        }
        if pawns && variant.double_step() != usual.double_step() {
            rules.push(format!("double-step={}", variant.double_step()));
        }
        rules
    }

    /// All that the values depend on, as the file's header states it: `KXvK 8x8 dtc rule50 X=WF`.
    pub fn identity(&self) -> String {
        self.identity_with(&self.scoring.metric.to_string())
    }

    /// The same, with any word for the metric.
    pub(super) fn identity_with(&self, metric: &str) -> String {
        let mut words = vec![self.ending.to_string(), self.ending.board().to_string(), metric.to_owned()];
        words.extend(self.scoring.rule50.then(|| "rule50".into()));
        words.extend(self.special_rules());
        words.join(" ")
    }

    /// The file's name in a table folder.
    pub fn file_name(&self) -> String {
        format!("{}.{EXTENSION}", self.stem_with(&self.scoring.metric.to_string()))
    }

    /// The same without its extension, and with any word for the metric.
    pub(super) fn stem_with(&self, metric: &str) -> String {
        let mut parts = vec![self.ending.to_string()];
        parts
            .extend(Some(self.ending.board()).filter(|&board| board != Board::STANDARD).map(|board| board.to_string()));
        let rules = self.special_rules();
        parts.extend((!rules.is_empty()).then(|| format!("{:08x}", crc32fast::hash(rules.join(" ").as_bytes()))));
        parts.push(format!("{metric}{}", if self.scoring.rule50 { "50" } else { "" }));
        parts.join("-")
    }
}

impl fmt::Display for TableId {
    /// The ending, and whatever is not the default.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&without_defaults(&self.identity()))
    }
}

/// An identity without the words that go without saying.
pub(super) fn without_defaults(identity: &str) -> String {
    identity.split(' ').filter(|word| !matches!(*word, "8x8" | "dtc")).collect::<Vec<_>>().join(" ")
}
