//! Goals as separate tests, in words, and which of those a player would not name.

use crate::{Feature, Result, Scope, induce::Explanation, lore::Goal};

/// The parts of some text between a word or sign that stands outside brackets, each with the sign before it.
fn parts<'a>(text: &'a str, signs: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let (mut all, mut depth, mut last) = (Vec::new(), 0, ("", 0));
    for (at, character) in text.char_indices() {
        depth += i32::from("({".contains(character)) - i32::from(")}".contains(character));
        if let Some(sign) = signs.iter().find(|sign| depth == 0 && at >= last.1 && text[at..].starts_with(**sign)) {
            all.push((last.0, text[last.1..at].trim()));
            last = (sign.trim(), at + sign.len());
        }
    }
    all.push((last.0, text[last.1..].trim()));
    all
}

/// A formula's text on one line, without comments.
fn flat(text: &str) -> String {
    text.lines()
        .flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The conditions that a condition joins with `and`.
pub(crate) fn tests(condition: &str) -> Vec<String> {
    let text = flat(condition);
    let is_plain = parts(&format!(" {text}"), &[" or ", " if ", "||"]).len() == 1;
    if is_plain {
        parts(&text, &[" and "]).into_iter().map(|part| part.1.into()).collect()
    } else {
        vec![format!("({text})")]
    }
}

/// A test's feature and bounds, if it compares one with numbers.
fn bounds(test: &str) -> Option<(&str, Option<i64>, Option<i64>)> {
    let number = |text: &str| text.parse::<i64>().ok();
    Some(match parts(test, &[" <= ", " >= ", " == ", " < ", " > "])[..] {
        [(_, low), ("<=", usage), ("<=", high)] => (usage, Some(number(low)?), Some(number(high)?)),
        [(_, usage), (sign, value)] => {
            let value = number(value)? + i64::from(sign == ">") - i64::from(sign == "<");
            (usage, (!sign.starts_with('<')).then_some(value), (!sign.starts_with('>')).then_some(value))
        }
        _ => return None,
    })
}

/// Whether a lower bound on a feature is an accident: it keeps two men far apart, unless they are the kings, or it
/// names a large count of squares or moves. Players say "close" and "few", and seldom those.
pub(crate) fn is_accident(usage: &str, least: i64) -> bool {
    let (builtin, men) = usage.split_once('(').unwrap_or_default();
    match builtin {
        "distance" | "taxi" | "offset" | "knight_moves" => least > 3 && men != "K, k)",
        "room" | "mobility" | "safe_mobility" | "quadrant" | "count" => least > 4,
        _ => false,
    }
}

/// The accidents among some goals' tests.
pub fn accidents(goals: &[Goal]) -> usize {
    let all = goals.iter().flat_map(|goal| tests(goal.condition.text()));
    all.filter(|test| {
        bounds(test).is_some_and(|(usage, least, _)| least.is_some_and(|least| is_accident(usage, least)))
    })
    .count()
}

/// What is needed to put an ending's formulas in words.
pub struct Glossary(Vec<Feature>);

impl Glossary {
    /// Knows the features, the concepts and the inventions.
    pub fn new(scope: &Scope) -> Result<Glossary> {
        let guards = Feature::guards();
        Ok(Glossary([guards, scope.features()?, scope.concepts()?, scope.inventions()?].concat()))
    }

    fn meaning<'a>(&'a self, usage: &'a str) -> &'a str {
        self.0.iter().find(|own| own.usage.text() == usage || own.name == usage).map_or(usage, |own| &own.meaning)
    }

    /// A goal's tests and the terms of its measure. What has no meaning in words stays as it is written.
    pub fn explain(&self, goal: &Goal) -> Explanation {
        let test = |test: String| match (bounds(&test), test.strip_prefix("not ")) {
            (Some((usage, Some(low), Some(high))), None) if low == high => format!("{}: {low}", self.meaning(usage)),
            (Some((usage, Some(low), Some(high))), None) => format!("{}: {low} to {high}", self.meaning(usage)),
            (Some((usage, Some(low), _)), None) => format!("{}: at least {low}", self.meaning(usage)),
            (Some((usage, _, Some(high))), None) => format!("{}: at most {high}", self.meaning(usage)),
            (_, Some(usage)) => format!("not so: {}", self.meaning(usage)),
            _ => self.meaning(&test).into(),
        };
        let measure = goal.measure.as_ref().map(|measure| format!(" {}", flat(measure.text())));
        let term = |(sign, term): (&str, &str)| {
            let (weight, usage) = term
                .split_once(" * ")
                .and_then(|(weight, usage)| Some((weight.parse().ok()?, usage)))
                .unwrap_or((1, term));
            (if sign == "-" { -weight } else { weight }, self.meaning(usage).to_owned())
        };
        let terms = measure
            .iter()
            .flat_map(|measure| parts(measure, if measure.contains(" if ") { &[] } else { &[" + ", " - "] }));
        Explanation {
            tests: tests(goal.condition.text()).into_iter().map(test).collect(),
            terms: terms.filter(|term| !term.1.is_empty()).map(term).collect(),
        }
    }
}
