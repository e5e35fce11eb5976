//! A dataset's rows as arrays, made on demand in any order.

use std::{ops::Range, sync::Arc};

use endlore_solver::{Ending, Node, Symmetry, require_memory};

use super::{
    Array, Encoder, Encoding,
    array::{BOOL, BYTE, INT8, INT16, INT64},
    index::Index,
    scene::{Judged, Scene, best, depth_item, result_item},
};
use crate::{
    Context, Error, Result,
    dataset::{Collection, Part, Split, selection::part_of, shuffle::mix},
    moves::Oracle,
};

/// One of the arrays that rows have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Output {
    /// The position, as its [`Encoding`] says.
    Planes,
    /// 1, 0 or -1, for the side to move.
    Result,
    /// The winner's moves, or -1 if drawn.
    Depth,
    /// The positions that the row stands for.
    Weight,
    /// For each action, whether it is legal.
    Legal,
    /// For each action, whether it is optimal.
    Optimal,
    /// The action of the first optimal move, or -1 if there is no move.
    Move,
    /// The row's place in [`Part::ALL`].
    Split,
    /// The row's place in [`Planes::endings`].
    Ending,
}

/// A row in one orientation.
#[derive(Clone, Copy, Debug)]
pub struct View {
    member: usize,
    node: Node,
    symmetry: Symmetry,
    /// Whether each of the row's other images has a view too.
    stands_alone: bool,
}

/// The rows of a dataset, as planes with their labels. It holds the tables and a bit for each position, and no rows.
///
/// ```
/// use endlore_mining::{Context, Scope, dataset::{Collection, Export, Population, Selection, planes::{Output, Planes}}};
/// use endlore_solver::{Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let rows = Selection::Classes(Population::new(&context, None, None)?);
/// let planes = Planes::new(Collection::new(vec![(Export::new(&context, &[], false)?, rows)])?, None)?;
///
/// let arrays = planes.arrays(&[planes.view(7, None)?], &[Output::Planes, Output::Optimal])?;
/// assert_eq!(arrays[0].shape, [1, 4, 8, 8]);
/// assert!(arrays[1].bytes.contains(&1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Planes<'a> {
    encoding: Encoding,
    members: Vec<Member<'a>>,
}

/// One ending's rows.
struct Member<'a> {
    context: &'a Context<'a>,
    oracle: Oracle<'a>,
    encoder: Encoder,
    index: Index,
    split: Option<Arc<Split>>,
    /// Its rows' numbers among all.
    rows: Range<usize>,
}

/// All that is known of a view.
struct Row<'m> {
    view: View,
    member: &'m Member<'m>,
    scene: Scene,
    /// None, unless an output needs them.
    moves: Vec<Judged>,
}

impl<'a> Planes<'a> {
    /// Loads the tables. The encoding is the collection's own, unless another is given.
    pub fn new(collection: Collection<'a>, encoding: Option<Encoding>) -> Result<Planes<'a>> {
        let encoding = encoding.map_or_else(|| Encoding::new(collection.endings()), Ok)?;
        let sets: f64 = collection.contexts().map(|context| context.scope().set_bytes()).sum();
        // For each side to move, a table has 16 bits to a set's one.
        require_memory(|| "holding the tables".into(), 40.0 * sets)?;
        let mut members = Vec::new();
        let mut start = 0;
        for (export, selection) in collection.into_members() {
            let context = export.context();
            let encoder = encoding.encoder(context.ending())?;
            let oracle = Oracle::new(context, context.scoring())?;
            let index = Index::new(selection);
            let rows = start..start + index.len();
            start = rows.end;
            members.push(Member { context, oracle, encoder, index, split: export.split().cloned(), rows });
        }
        Ok(Planes { encoding, members })
    }

    /// What its planes and actions stand for.
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.members.last().map_or(0, |member| member.rows.end)
    }

    /// The most rows that there can be with all their images.
    pub fn most_images(&self) -> usize {
        self.members.iter().map(|member| member.rows.len() * member.context.space().group().len()).sum()
    }

    /// Its endings, in the order of their rows.
    pub fn endings(&self) -> impl Iterator<Item = &Ending> {
        self.members.iter().map(|member| member.context.ending())
    }

    /// The arrays that say something of its rows.
    pub fn outputs(&self) -> Vec<Output> {
        use Output::*;
        let mut outputs = vec![Planes, Result, Depth, Weight, Legal, Optimal, Move];
        outputs.extend(self.members.iter().any(|member| member.split.is_some()).then_some(Split));
        outputs.extend((self.members.len() > 1).then_some(Ending));
        outputs
    }

    /// A row in its canonical orientation; or with a seed, in one that follows from that and the row.
    pub fn view(&self, row: usize, seed: Option<u64>) -> Result<View> {
        let place = self.members.partition_point(|member| member.rows.end <= row);
        let Some(member) = self.members.get(place) else {
            return Err(Error::Input(format!("there is no row {row} among {}", self.rows())));
        };
        let space = member.context.space();
        let turned = |seed: u64| space.group()[mix(mix(!seed).wrapping_add(row as u64)) as usize % space.group().len()];
        Ok(View {
            member: place,
            node: member.index.node(space, row - member.rows.start),
            symmetry: seed.map_or(Symmetry::IDENTITY, turned),
            stands_alone: false,
        })
    }

    /// Some consecutive rows; with `all_images`, each in every orientation that looks different.
    pub fn views(&self, rows: Range<usize>, all_images: bool) -> Result<Vec<View>> {
        let mut views = Vec::new();
        for row in rows {
            let view = self.view(row, None)?;
            if all_images {
                let images = self.members[view.member].distinct_images(view.node)?;
                views.extend(images.into_iter().map(|symmetry| View { symmetry, stands_alone: true, ..view }));
            } else {
                views.push(view);
            }
        }
        Ok(views)
    }

    /// Some arrays, each with a row for each view.
    pub fn arrays(&self, views: &[View], outputs: &[Output]) -> Result<Vec<Array>> {
        let needs_moves = outputs.iter().any(|output| matches!(output, Output::Legal | Output::Optimal | Output::Move));
        let rows: Vec<Row> = views.iter().map(|&view| self.row(view, needs_moves)).collect::<Result<_>>()?;
        let array = |&output: &Output| {
            zeros(&self.encoding, output, rows.len()).filled(&rows, |row, item| row.write(output, item))
        };
        Ok(outputs.iter().map(array).collect())
    }

    /// A policy's choice in each view: the legal move with the highest score, or the first of those that tie. There is a
    /// score for each view and action. Each choice is given as its action in the encoding of its ending alone, which is
    /// what [`Plan::from_actions`](crate::strategy::Plan::from_actions) takes.
    pub fn choose(&self, views: &[View], scores: &[f64]) -> Result<Vec<u32>> {
        let actions = self.encoding.actions();
        if scores.len() != views.len() * actions {
            let rows = views.len();
            return Err(Error::Input(format!(
                "there are {} scores for {rows} rows of {actions} actions",
                scores.len()
            )));
        }
        let own_encoders: Vec<Encoder> =
            self.endings().map(|ending| Encoding::new([ending])?.encoder(ending)).collect::<Result<_>>()?;
        let mut choices = Vec::with_capacity(views.len());
        for (&view, scores) in views.iter().zip(scores.chunks_exact(actions)) {
            let row = self.row(view, true)?;
            let score = |judged: &Judged| scores[row.action(judged)];
            if row.moves.iter().any(|judged| score(judged).is_nan()) {
                return Err(Error::Input("the score of a legal move is not a number".into()));
            }
            let chosen = row.moves.iter().reduce(|best, next| if score(next) > score(best) { next } else { best });
            let own_action = |judged: &Judged| own_encoders[view.member].action(&row.scene.diagram, judged.played);
            choices.push(chosen.map_or(0, own_action) as u32);
        }
        Ok(choices)
    }

    fn row(&self, view: View, with_moves: bool) -> Result<Row<'_>> {
        let member = &self.members[view.member];
        let scene = Scene::new(member.context, view.node, view.symmetry)?;
        let moves = if with_moves { scene.moves(member.context, &member.oracle)? } else { Vec::new() };
        Ok(Row { view, member, scene, moves })
    }
}

/// An output's array, before it is filled.
pub(super) fn zeros(encoding: &Encoding, output: Output, rows: usize) -> Array {
    match output {
        Output::Planes => Array::zeros("planes", BYTE, rows, &encoding.shape()),
        Output::Result => Array::zeros("result", INT8, rows, &[]),
        Output::Depth => Array::zeros("depth", INT16, rows, &[]),
        Output::Weight => Array::zeros("weight", BYTE, rows, &[]),
        Output::Legal => Array::zeros("legal", BOOL, rows, &[encoding.actions()]),
        Output::Optimal => Array::zeros("optimal", BOOL, rows, &[encoding.actions()]),
        Output::Move => Array::zeros("move", INT64, rows, &[]),
        Output::Split => Array::zeros("split", INT8, rows, &[]),
        Output::Ending => Array::zeros("ending", INT16, rows, &[]),
    }
}

impl Member<'_> {
    fn distinct_images(&self, node: Node) -> Result<Vec<Symmetry>> {
        let mut seen = Vec::new();
        let mut symmetries = Vec::new();
        for &symmetry in self.context.space().group() {
            let scene = Scene::new(self.context, node, symmetry)?;
            if !seen.contains(&(scene.diagram, scene.en_passant)) {
                seen.push((scene.diagram, scene.en_passant));
                symmetries.push(symmetry);
            }
        }
        Ok(symmetries)
    }
}

impl Row<'_> {
    fn action(&self, judged: &Judged) -> usize {
        self.member.encoder.action(&self.scene.diagram, judged.played)
    }

    fn optimal_actions(&self) -> impl Iterator<Item = usize> {
        let best = best(&self.moves);
        let optimal = self.moves.iter().filter(move |judged| self.member.oracle.is_optimal(judged.worth, best));
        optimal.map(|judged| self.action(judged))
    }

    fn weight(&self) -> usize {
        if self.view.stands_alone || matches!(self.member.index, Index::Listed(_)) {
            return 1;
        }
        let space = self.member.context.space();
        space.weight(&space.diagram(self.view.node.cell, self.view.node.lane))
    }

    /// Fills its item of an array.
    fn write(&self, output: Output, item: &mut [u8]) {
        let Member { context, oracle, encoder, split, .. } = self.member;
        let node = self.view.node;
        match output {
            Output::Planes => {
                let men = context.ending().men().iter().copied().zip(self.scene.diagram);
                encoder.draw(men, self.scene.turn, self.scene.en_passant, item);
            }
            Output::Result => item.copy_from_slice(&result_item(oracle.value(node))),
            Output::Depth => item.copy_from_slice(&depth_item(oracle.value(node))),
            Output::Weight => item[0] = self.weight() as u8,
            Output::Legal => self.moves.iter().for_each(|judged| item[self.action(judged)] = 1),
            Output::Optimal => self.optimal_actions().for_each(|action| item[action] = 1),
            Output::Move => {
                let action = self.optimal_actions().next().map_or(-1, |action| action as i64);
                item.copy_from_slice(&action.to_le_bytes());
            }
            Output::Split => item[0] = split.as_ref().map_or(Part::Train, |split| part_of(context, split, node)) as u8,
            Output::Ending => item.copy_from_slice(&(self.view.member as i16).to_le_bytes()),
        }
    }
}
