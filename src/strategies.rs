//! Finds a strategy by its name or path, and sets its ending up.

pub use crate::analysis::strategies::find;
use crate::{
    Result,
    analysis::strategies::Recipe,
    mining::{
        Context, Document,
        strategy::{Plan, Tree},
    },
    notation::numbered,
    solver::{Ending, Position, Scoring, Tablebase},
};

/// A file's plan, and its context for an ending, after any files of concepts.
pub fn load<'a>(
    tables: &'a Tablebase,
    document: &Document,
    ending: &Ending,
    concepts: &[Document],
    scoring: Scoring,
) -> Result<(Plan, Context<'a>)> {
    let mut recipe = Recipe::written(document.clone(), ending.clone(), scoring);
    recipe.concepts = concepts.to_vec();
    recipe.load(tables)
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
