//! A shipped file of rules as the report shows it.

use serde::Serialize;

use crate::{
    Result,
    analysis::findings::ShippedRules,
    mining::rules::{Checked, Miss},
    render::{diagram, shipped_rules as words},
};

#[derive(Serialize)]
pub(super) struct ShippedRulesView<'a> {
    name: &'a str,
    heading: String,
    preface: Option<String>,
    premises: Vec<String>,
    statements: Vec<StatementView>,
    learned_words: Option<String>,
    lore: &'a str,
}

#[derive(Serialize)]
struct StatementView {
    verdict: String,
    size: usize,
    exception: Option<ExceptionView>,
}

#[derive(Serialize)]
struct ExceptionView {
    svg: String,
    caption: String,
}

impl ShippedRulesView<'_> {
    pub fn new(rules: &ShippedRules) -> Result<ShippedRulesView<'_>> {
        let document = &rules.document;
        Ok(ShippedRulesView {
            name: document.name(),
            heading: words::heading(document),
            preface: words::preface(document),
            premises: words::premises(rules)?,
            statements: rules.statements.iter().map(StatementView::new).collect(),
            learned_words: words::learned_words(document),
            lore: document.text(),
        })
    }
}

impl StatementView {
    fn new(checked: &Checked) -> StatementView {
        let exception = |miss: &Miss| ExceptionView {
            svg: diagram::svg(&miss.position, None),
            caption: format!("An exception. {} to move: {}, not {}", miss.position.turn(), miss.truth, miss.said),
        };
        StatementView {
            verdict: words::verdict(checked),
            size: checked.size,
            exception: checked.misses.first().map(exception),
        }
    }
}
