//! A shipped file of rules in words: what it says, and how often it is right.

use super::words::{capitalised, counted, grouped, percent};
use crate::{
    Result,
    analysis::findings::ShippedRules,
    mining::{Document, landmarks::title, lore::Goal, rules::Checked, strategy::Glossary},
};

/// How the first line of a learned file starts.
const LEARNED: &str = "# endlore learn";
/// How those comments of a learned rule start that do not state it.
const ASIDES: [&str; 2] = ["Example:", "Near miss:"];

/// Its name without the ending's, as in `Rule of five`.
pub(super) fn heading(document: &Document) -> String {
    let subject = document.name().split_once('-').map_or(document.name(), |(_, subject)| subject);
    let subject = title(&subject.replace('-', "_"));
    if is_learned(document) { format!("Learned rules: {subject}") } else { capitalised(&subject) }
}

fn is_learned(document: &Document) -> bool {
    document.text().starts_with(LEARNED)
}

/// The comments that a file opens with, unless they only say how it was learned.
pub(super) fn preface(document: &Document) -> Option<String> {
    let comments = Vec::from_iter(document.text().lines().map_while(|line| line.strip_prefix('#')).map(str::trim));
    (!is_learned(document) && !comments.is_empty()).then(|| comments.join(" "))
}

/// The comments under a learned file's rules, which put each into words.
pub(super) fn learned_words(document: &Document) -> Option<String> {
    let indented = document.text().lines().filter(|line| line.starts_with(' '));
    let comments = indented.filter_map(|line| line.trim_start().strip_prefix("# "));
    let words = Vec::from_iter(comments.filter(|comment| !ASIDES.iter().any(|aside| comment.starts_with(aside))));
    let otherwise = document.rule_lists.last()?.otherwise.as_ref()?;
    is_learned(document).then(|| format!("{}\nOtherwise it is {otherwise}.", words.join("\n")))
}

/// What must hold in the positions that the rules speak of.
pub(super) fn premises(rules: &ShippedRules) -> Result<Vec<String>> {
    let Some(start) = &rules.document.start else { return Ok(Vec::new()) };
    Ok(Glossary::new(&rules.scope)?.explain(&Goal::new(start.clone())).tests)
}

/// How one statement fares, as a sentence.
pub(super) fn verdict(checked: &Checked) -> String {
    let turn = checked.turn.map_or(String::new(), |turn| format!(" with {turn} to move"));
    let classes = counted(checked.rows, "class");
    let kind = if checked.start.is_some() { " that it speaks of" } else { "" };
    match checked.errors {
        0 => format!("It has no exception in the {classes}{turn}{kind}."),
        errors => {
            let right = percent(checked.rows - errors, checked.rows);
            format!("It is right on {right} of the {classes}{turn}{kind}, and wrong on {}.", grouped(errors))
        }
    }
}

/// Its heading and its verdicts, for a terminal.
pub fn text(rules: &ShippedRules) -> String {
    let verdicts: String = rules.statements.iter().map(|checked| format!("  {}\n", verdict(checked))).collect();
    format!("{} ({})\n{verdicts}", heading(&rules.document), rules.document.name())
}
