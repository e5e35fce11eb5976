//! A rule's tests as people read them: one for each feature, as a formula and as a sentence.

use std::borrow::Cow;

use rayon::prelude::*;

use super::{model::Model, points::Scorecard};
use crate::{
    Formula,
    dataset::{Column, Conjunction, NULL, Notation},
};

/// The units in which the meanings of features measure from one place to another.
const UNITS: [&str; 6] = ["king's moves", "knight's moves", "files plus ranks", "files", "ranks", "steps"];
/// A meaning with one of these has several parts, so that its verb cannot be denied alone.
const JOINTS: [&str; 5] = [",", " and ", " or ", " with ", " so "];

/// One rule's tests.
pub(super) struct Phrased {
    pub condition: Formula,
    pub words: Vec<String>,
}

impl Phrased {
    pub fn rules(model: &Model, columns: &[Column]) -> Vec<Phrased> {
        if model.counts_points() {
            let phrased =
                |card: &Scorecard| Phrased { condition: card.formula(columns), words: vec![card.words(columns)] };
            return model.scorecards.iter().map(phrased).collect();
        }
        model.rules.par_iter().with_min_len(64).map(|rule| Phrased::new(&rule.tests, columns)).collect()
    }

    fn new(tests: &Conjunction, columns: &[Column]) -> Phrased {
        let tests: Vec<Test> = tests.ranges.iter().map(|(&column, &bins)| Test::new(&columns[column], bins)).collect();
        let by_feature = tests.chunk_by(|left, right| left.column.usage == right.column.usage);
        let tests: Vec<Test> = by_feature.map(Test::joined).collect();
        Phrased {
            condition: Formula::all(tests.iter().map(Test::formula)),
            words: tests.iter().map(|test| in_words(&test.column, test.bins)).collect(),
        }
    }
}

#[derive(Clone)]
struct Test<'a> {
    column: Cow<'a, Column>,
    bins: (u8, u8),
}

impl<'a> Test<'a> {
    fn new(column: &'a Column, bins: (u8, u8)) -> Self {
        Test { column: Cow::Borrowed(column), bins }
    }

    fn formula(&self) -> Formula {
        Conjunction { ranges: [(0, self.bins)].into() }.formula(std::slice::from_ref(&self.column))
    }

    /// One test for several on the slices of one feature. Its column has a bin for what they all admit, and one for
    /// what lies on either side.
    fn joined(tests: &[Test<'a>]) -> Test<'a> {
        let first_test = &tests[0];
        let lowest = u8::from(first_test.column.has_gaps());
        let only_gaps = tests.iter().find(|test| test.bins.1 < lowest);
        if tests.len() == 1 || only_gaps.is_some() {
            return only_gaps.unwrap_or(first_test).clone();
        }
        let least_of_all = first_test.column.least_in(lowest);
        let least = tests.iter().map(|test| test.column.least_in(test.bins.0.max(lowest))).fold(least_of_all, i64::max);
        let most = tests.iter().map(|test| test.column.greatest_in(test.bins.1)).fold(i64::MAX, i64::min);
        let bounded_above = tests.iter().filter(|test| test.bins.1 < test.column.last_bin());
        let next = bounded_above.map(|test| test.column.least_in(test.bins.1 + 1)).min();

        let Column { name, usage, meaning, .. } = &*first_test.column;
        let mut column = Column::empty(name, usage, meaning, false);
        column.ranges.extend((lowest > 0).then_some((NULL, NULL)));
        column.ranges.extend((least > least_of_all).then_some((least_of_all, least_of_all)));
        let admitted = column.ranges.len() as u8;
        column.ranges.push((least, most));
        column.ranges.extend(next.map(|next| (next, next)));
        let first = if tests.iter().all(|test| test.bins.0 == 0) { 0 } else { admitted };
        Test { column: Cow::Owned(column), bins: (first, admitted) }
    }
}

/// The test that a column's bin lies in a range. It is a sentence if the column's meaning has a form that allows one.
pub(super) fn in_words(column: &Column, bins @ (first, last): (u8, u8)) -> String {
    let meaning = &column.meaning;
    let sentence = if column.is_condition {
        (column.least_in(first) == 0).then(|| denied(meaning)).flatten()
    } else if column.notation() == Notation::Whole && !column.has_gaps() && *meaning != column.name {
        let least = column.least_in(first);
        let most = column.greatest_in(last);
        let span = match (first == 0, last == column.last_bin()) {
            _ if least == most => Span::Between(least, most),
            (true, _) => Span::AtMost(most),
            (false, true) => Span::AtLeast(least),
            (false, false) => Span::Between(least, most),
        };
        race(meaning, span).or_else(|| placed(meaning, span)).or_else(|| measured(meaning, span))
    } else {
        None
    };
    sentence.unwrap_or_else(|| column.test_in_words(bins))
}

/// The denial of a simple statement.
fn denied(statement: &str) -> Option<String> {
    if JOINTS.iter().any(|joint| statement.contains(joint)) {
        return None;
    }
    if let Some(rest) = statement.strip_prefix("one of ") {
        return Some(format!("none of {rest}"));
    }
    let verbs = [
        (" is ", " is not "),
        (" are ", " are not "),
        (" has the move", " does not have the move"),
        (" divides ", " does not divide "),
        (" attacks ", " does not attack "),
        (" defends ", " does not defend "),
        (" forks ", " does not fork "),
        (" keeps ", " does not keep "),
        (" stand ", " do not stand "),
    ];
    let (verb, denial) =
        verbs.into_iter().filter(|(verb, _)| statement.contains(verb)).min_by_key(|(verb, _)| statement.find(verb))?;
    Some(statement.replacen(verb, denial, 1))
}

#[derive(Clone, Copy)]
enum Span {
    AtLeast(i64),
    AtMost(i64),
    Between(i64, i64),
}

impl Span {
    fn numbers(self) -> String {
        match self {
            Span::AtLeast(least) => format!("at least {least}"),
            Span::AtMost(most) => format!("at most {most}"),
            Span::Between(least, most) if least == most => least.to_string(),
            Span::Between(least, most) => format!("{least} to {most}"),
        }
    }

    /// A difference as its size and the word for its sign, unless it may have either.
    fn margin<'a>(self, unit: &str, more: &'a str, less: &'a str) -> Option<(String, &'a str)> {
        match self {
            Span::AtLeast(1..) | Span::AtMost(1..) | Span::Between(0.., 1..) => Some((self.of(unit), more)),
            Span::AtLeast(least) => Some((Span::AtMost(-least).of(unit), less)),
            Span::AtMost(most) => Some((Span::AtLeast(-most).of(unit), less)),
            Span::Between(least @ ..0, most @ ..=0) => Some((Span::Between(-most, -least).of(unit), less)),
            Span::Between(..) => None,
        }
    }

    /// So many of some things, whose name has a plural ending in `moves`, `squares` or the like.
    fn of(self, things: &str) -> String {
        let is_one = matches!(self, Span::AtLeast(1) | Span::AtMost(1) | Span::Between(1, 1));
        let singular = || things.replace("s plus ", " or ").trim_end_matches('s').to_owned();
        format!("{} {}", self.numbers(), if is_one { singular() } else { things.to_owned() })
    }
}

/// A meaning such as "files from White's king to Black's king".
struct Way<'a> {
    unit: &'a str,
    from: &'a str,
    to: &'a str,
}

impl<'a> Way<'a> {
    fn read(meaning: &'a str) -> Option<Way<'a>> {
        let (unit, rest) = meaning.split_once(" from ")?;
        let (from, to) = rest.split_once(" to ")?;
        (UNITS.contains(&unit) && !meaning.contains(',')).then_some(Way { unit, from, to })
    }
}

/// "White's king is at most 2 files from Black's king", and the like.
fn measured(meaning: &str, span: Span) -> Option<String> {
    if let Some(Way { unit, from, to }) = Way::read(meaning) {
        return Some(format!("{from} is {} from {to}", span.of(unit)));
    }
    if let Some(men) = meaning.strip_prefix("legal moves of ").filter(|men| !men.ends_with('s')) {
        return Some(format!("{men} has {}", span.of("legal moves")));
    }
    let is_single = meaning.starts_with("the ") && !meaning.contains(',');
    is_single.then(|| format!("{meaning} is {}", span.numbers()))
}

/// "White's king is no further from the pawn than Black's king is from the pawn", and the like.
fn race(meaning: &str, span: Span) -> Option<String> {
    let (first, second) = meaning.split_once(", less ")?;
    let first = Way::read(first)?;
    let second = Way::read(second)?;
    if first.unit != second.unit {
        return None;
    }
    let unit = first.unit;
    let (margin, way) = match span {
        Span::AtLeast(0) => (format!("no fewer {unit}"), "from"),
        Span::AtMost(0) => (format!("no more {unit}"), "from"),
        _ => span.margin(unit, "further from", "nearer to")?,
    };
    let rest = if first.to == second.to { String::new() } else { format!(" from {}", second.to) };
    Some(format!("{} is {margin} {way} {} than {} is{rest}", first.from, first.to, second.from))
}

/// "White's king is at least 2 ranks above White's pawn", and the like.
fn placed(meaning: &str, span: Span) -> Option<String> {
    let (first, second) = meaning.split_once(", less ")?;
    let axes = [("the rank of ", "ranks", "above", "below"), ("the file of ", "files", "right of", "left of")];
    let (start, unit, more, less) = axes.into_iter().find(|(start, ..)| first.starts_with(start))?;
    let man = first.strip_prefix(start).filter(|man| !man.contains(','))?;
    let anchor = second.strip_prefix(start)?;
    let (margin, way) = match span {
        Span::AtLeast(0) => ("not".into(), less),
        Span::AtMost(0) => ("not".into(), more),
        Span::Between(0, 0) => ("level".into(), "with"),
        _ => span.margin(unit, more, less)?,
    };
    Some(format!("{man} is {margin} {way} {anchor}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(meaning: &str, values: &[i16], bins: (u8, u8)) -> String {
        let mut column = Column::empty("x", "x", meaning, values == [0, 1]);
        column.fill(values);
        in_words(&column, bins)
    }

    #[test]
    fn tests_read_as_sentences() {
        let values = [-2, -1, 0, 1, 2];
        let lead = "files from the king to the pawn, less files from the rook to the pawn";
        assert_eq!(said(lead, &values, (0, 2)), "the king is no more files from the pawn than the rook is");
        assert_eq!(said(lead, &values, (0, 1)), "the king is at least 1 file nearer to the pawn than the rook is");
        let height = "the rank of the king, less the rank of the pawn";
        assert_eq!(said(height, &values, (0, 2)), "the king is not above the pawn");
        assert_eq!(said(height, &values, (1, 4)), "the king is at most 1 rank below the pawn");
        assert_eq!(said("ranks from the king to an edge", &values, (0, 3)), "the king is at most 1 rank from an edge");
        assert_eq!(said("one of the rooks is attacked", &[0, 1], (0, 0)), "none of the rooks is attacked");
        assert_eq!(said("it is wet and it is cold", &[0, 1], (0, 0)), "not so: it is wet and it is cold");
    }
}
