//! Pages, each one HTML file that needs nothing else.

use super::lesson::Chapter;
use crate::{
    Result,
    analysis::replay::Replay,
    mining::strategy::{Agent, Proof},
    render::{course::Opening, pages},
};

/// A strategy's lesson as a page of its own.
pub fn lesson(agent: &Agent, proof: &Proof, all: &[Chapter]) -> Result<String> {
    let chapters: Vec<_> = all.iter().map(Chapter::worded).collect();
    let games = all.iter().map(|chapter| Replay::explained(agent, &chapter.start, &chapter.line));
    pages::lesson::page(
        agent.context().ending(),
        proof,
        &chapters,
        &games.collect::<Result<Vec<_>>>()?,
        &Opening::default(),
    )
}
