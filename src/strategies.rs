//! Finds a strategy by its name or path, and sets its ending up.

use std::path::Path;

use endlore_mining::{
    Context, Document, Scope,
    strategy::{METHODS, Plan, SHIPPED, Tree},
};
use endlore_solver::{Colour, Ending, Position, Scoring, Tablebase};

use crate::{Error, Result, notation::numbered};

/// A `.lore` file, or else the shipped strategy with that name.
pub fn find(name: &str) -> Result<Document> {
    let path = Path::new(name);
    match Plan::shipped(name) {
        Some(text) if !path.is_file() => Ok(Document::parse(name, &text)?),
        None if name.starts_with("uci:") => {
            Err(Error::Input("an engine is sampled, never proved; `compare` and `advise` take one".into()))
        }
        None if !path.exists() && !name.contains(['.', '/']) => {
            let names: Vec<&str> = SHIPPED.iter().chain(METHODS).map(|shipped| shipped.0).collect();
            let general = "shortest, shortest-dtm, shortest-dtz, fallible-90, search-3";
            Err(Error::Input(format!(
                "`{name}` is neither a file nor a shipped strategy ({}, {general})",
                names.join(", ")
            )))
        }
        _ => Ok(Document::read(path)?),
    }
}

/// A file's plan, and its context for an ending, after any files of concepts.
pub fn load<'a>(
    tables: &'a Tablebase,
    document: &Document,
    ending: &Ending,
    concepts: &[Document],
    scoring: Scoring,
) -> Result<(Plan, Context<'a>)> {
    let plan = Plan::from_document(document)?;
    if scoring.rule50 {
        return Err(Error::Input(
            "strategies are proved and played without the 50-move rule; leave out --rule50".into(),
        ));
    } else if plan.side == Colour::White && ending.side(Colour::White).count() == 1 && ending.men().len() > 2 {
        return Err(Error::Input(format!(
            "strategies play White, who has a bare king in {ending}; write it for {}",
            ending.swapped()
        )));
    }
    let scope = concepts.iter().chain([document]).try_fold(Scope::new(ending)?, Scope::with)?;
    Ok((plan, Context::new(tables, scope, scoring)?))
}

/// A forcing tree as indented lines.
pub fn tree_text(position: &Position, tree: &Tree) -> String {
    fn replies(position: &Position, tree: &Tree, indent: usize, text: &mut String) {
        let after = position.play(tree.played);
        for (reply, next) in &tree.replies {
            let line = Vec::from_iter([*reply].into_iter().chain(next.as_ref().map(|next| next.played)));
            let cut = if next.is_none() && !reply.converts() { " ..." } else { "" };
            *text += &format!("{:indent$}{}{cut}\n", "", numbered(&after, &line).join(" "));
            next.iter().for_each(|next| replies(&after.play(*reply), next, indent + 2, text));
        }
    }
    let mut text = numbered(position, &[tree.played]).concat() + "\n";
    replies(position, tree, 2, &mut text);
    text
}
