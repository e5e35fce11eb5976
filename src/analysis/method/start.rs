//! A strategy's stated start as a picture.

use super::{example::centrality, pawn_play::key_pawn, purpose::prey, sparring::Sparring};
use crate::{
    Result,
    mining::{
        Formula, Scope,
        concept::Picture,
        strategy::{Agent, PlainGoal, Proof},
    },
    solver::{BLACK_KING, Colour, Position, Square},
};

/// The starts that are weighed as the example.
const WEIGHED: usize = 200;
/// A man who may stand on this share of the board may stand anywhere, to the eye.
const ANYWHERE: f64 = 0.8;

/// The positions that a strategy is proved from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Start {
    /// The condition, as it is written.
    pub formula: Formula,
    /// The won positions in which it holds, with the strategy's side to move; for a defence, the drawn ones.
    pub positions: u64,
    /// One of them. It fits the picture as that stands.
    pub example: Position,
    /// For each of the ending's slots, the square of the man who takes it.
    pub squares: Vec<Square>,
    /// The diagram that the condition asks for, itself or through a concept, if it asks for one.
    pub picture: Option<Picture>,
    /// The slot of the man that zones slide with.
    pub anchor: usize,
    /// Where the men may stand: by that diagram, or else in any of the positions.
    pub zones: Vec<StartZone>,
}

/// Where one man may stand at the start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StartZone {
    /// His slot.
    pub slot: usize,
    /// His squares.
    pub squares: Vec<Square>,
    /// Whether those are for the square that the anchor has in the example.
    pub slides: bool,
}

impl Start {
    /// There is none unless the strategy states a start, and is proved from some of it.
    pub(super) fn new(agent: &Agent, proof: &Proof) -> Result<Option<Start>> {
        let Some(formula) = agent.plan().start.clone() else { return Ok(None) };
        let Some(example) = typical(agent, proof)? else { return Ok(None) };
        let context = agent.context();
        let men = context.ending().men();
        let pawn = key_pawn(context.ending(), Colour::Black);
        let mut start = Start {
            positions: proof.won,
            squares: example.squares(),
            example,
            picture: None,
            anchor: men.iter().position(|&man| Some(man) == pawn).unwrap_or(BLACK_KING),
            zones: Vec::new(),
            formula,
        };
        if let Some(picture) = picture(context.scope(), &start.formula)?
            && let Some(fit) = picture.fits(context.space(), &start.example).into_iter().next()
        {
            start.example = start.example.image(fit.symmetry);
            start.squares = fit.squares;
            start.anchor = picture.anchor;
            start.zones = start.zones_of(&picture);
            start.picture = Some(picture);
        } else {
            start.zones = start.occupied_zones(agent)?;
        }
        Ok(Some(start))
    }

    fn zones_of(&self, picture: &Picture) -> Vec<StartZone> {
        let board = self.example.board();
        let mut zones = Vec::new();
        for (slot, zone) in picture.zones.iter().enumerate().filter(|(_, zone)| zone.bounds() > 0) {
            let squares = (0..board.squares()).filter(|&square| zone.holds(board, square, self.squares[self.anchor]));
            zones.push(StartZone { slot, squares: squares.collect(), slides: zone.slides() });
        }
        zones
    }

    /// The anchor's squares in all the positions, and each other man's in those with the anchor as in the example.
    fn occupied_zones(&self, agent: &Agent) -> Result<Vec<StartZone>> {
        let space = agent.context().space();
        let board_squares = space.board().squares();
        let mut occupied = vec![vec![false; board_squares]; self.squares.len()];
        for (cell, lane) in agent.starts()?.members() {
            let placement = space.diagram(cell, lane);
            for &symmetry in space.group() {
                let turned = space.images(symmetry);
                let anchor = turned[placement[self.anchor]];
                occupied[self.anchor][anchor] = true;
                if anchor == self.squares[self.anchor] {
                    for (slot, squares) in occupied.iter_mut().enumerate() {
                        squares[turned[placement[slot]]] = true;
                    }
                }
            }
        }
        let men = space.ending().men();
        let mut zones = Vec::new();
        for slot in 0..men.len() {
            // Like men are stored in one order only.
            let is_taken =
                |&square: &Square| (0..men.len()).any(|like| men[like] == men[slot] && occupied[like][square]);
            let squares: Vec<Square> = (0..board_squares).filter(is_taken).collect();
            if (squares.len() as f64) < ANYWHERE * board_squares as f64 {
                zones.push(StartZone { slot, squares, slides: slot != self.anchor });
            }
        }
        Ok(zones)
    }
}

/// A start of middling length in which, if possible, nothing is in check or to be taken.
fn typical(agent: &Agent, proof: &Proof) -> Result<Option<Position>> {
    let mut sparring = Sparring::new(agent, proof, 0)?;
    let mut starts = Vec::new();
    for _ in 0..WEIGHED {
        starts.extend(sparring.start()?);
    }
    if starts.iter().any(is_quiet) {
        starts.retain(is_quiet);
    }
    let most_central = starts.iter().map(centrality).max();
    starts.retain(|start| Some(centrality(start)) == most_central);
    starts.sort_by_key(|start| proof.length(agent.context(), start));
    Ok(starts.get(starts.len() * 2 / 3).cloned())
}

fn is_quiet(position: &Position) -> bool {
    let passed = Position::new(position.variant().clone(), position.men().iter().copied(), !position.turn());
    prey(position).is_none() && passed.is_ok_and(|passed| prey(&passed).is_none())
}

/// The first diagram that a condition asks for, in its own words or in the definition of a name.
fn picture(scope: &Scope, condition: &Formula) -> Result<Option<Picture>> {
    let mut conjuncts = condition.conjuncts();
    for conjunct in condition.conjuncts() {
        if conjunct.as_use().is_some_and(|(_, arguments)| arguments.is_empty()) {
            let definition = scope.feature("the start", conjunct.text())?.definition;
            conjuncts.extend(Formula::parse("the start", &definition)?.conjuncts());
        }
    }
    let Some(diagram) = conjuncts.iter().find_map(Formula::as_diagram) else { return Ok(None) };
    let mut goal = PlainGoal::default();
    goal.diagram = diagram.clone();
    Ok(Some(goal.picture(scope)?))
}
