//! Games against the table, a move at a time, for reinforcement learning.

use endlore_solver::{BLACK_KING, Colour, Move, Node, Outcome, Position, Step, Value, require_memory};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    Array, Encoder, Encoding,
    array::{BOOL, BYTE, FLOAT32, INT8, INT16},
    index::Index,
    scene::{Judged, Scene, best, depth_item, result_item},
};
use crate::{
    Context, Error, Formula, Result,
    dataset::{MoveText, Population, Selection},
    moves::Oracle,
};

/// What the games are played under.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Terms {
    /// The learner's side.
    pub side: Colour,
    /// The moves in a hundred on which the other side plays a best move. On the rest, any legal move is as likely.
    pub skill: u32,
    /// A game is cut short after so many of the learner's moves.
    pub most_moves: Option<u32>,
    /// How many are played side by side.
    pub games: usize,
}

impl Default for Terms {
    fn default() -> Terms {
        Terms { side: Colour::White, skill: 100, most_moves: None, games: 1 }
    }
}

/// Some games in progress. Like a proof's, each ends at mate, stalemate, a capture or a promotion, with the table's result.
///
/// ```
/// use endlore_mining::{Context, Formula, Scope, dataset::planes::{Encoding, Episodes, Terms}};
/// use endlore_solver::{Position, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let starts = Formula::parse("example", "win")?;
/// let mut episodes = Episodes::new(&context, &Encoding::new([&ending])?, &starts, Terms::default())?;
///
/// episodes.reset(0, Some(&Position::from_fen(ending.variant(), "7k/8/6K1/8/8/8/8/R7 w")?))?;
/// let (_, mate) = episodes.legal_moves(0).into_iter().find(|(uci, _)| uci == "a1a8").unwrap();
/// episodes.step(&[mate as i64])?;
/// assert!(episodes.positions().all(Position::is_mate));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Episodes<'a> {
    referee: Referee<'a>,
    games: Vec<Game>,
}

/// What all the games share.
struct Referee<'a> {
    context: &'a Context<'a>,
    oracle: Oracle<'a>,
    encoder: Encoder,
    starts: Index,
    terms: Terms,
}

struct Game {
    random: ChaCha8Rng,
    standing: Standing,
    moves_made: u32,
    last: LastStep,
}

/// A position, with the moves that can be made in it. There are none once the game has a result.
struct Standing {
    position: Position,
    choices: Vec<Choice>,
    /// For the side to move; or once the game is over, its result for the learner.
    value: Value,
}

#[derive(Clone, Copy)]
struct Choice {
    played: Move,
    worth: Value,
    action: usize,
}

/// What came of the learner's last move.
#[derive(Clone, Copy, Default)]
struct LastStep {
    regret: f32,
    is_illegal: bool,
    is_terminated: bool,
    is_truncated: bool,
}

/// The moves that a move adds to a win or takes from a loss. One that changes the result has no bound.
fn regret(worth: Value, best: Value) -> f32 {
    Oracle::depth_lost(worth, best).map_or(f32::INFINITY, |moves| moves as f32)
}

impl<'a> Episodes<'a> {
    /// Games that start where a condition holds and the learner has a move: each class is as likely, in any orientation.
    pub fn new(context: &'a Context<'a>, encoding: &Encoding, starts: &Formula, terms: Terms) -> Result<Episodes<'a>> {
        if context.scoring().rule50 {
            return Err(Error::Input(
                "planes do not show the clock, so games are played without the 50-move rule".into(),
            ));
        }
        let encoder = encoding.encoder(context.ending())?;
        let game_bytes = 2048 + 6 * (encoding.shape().iter().product::<usize>() + 2 * encoding.actions());
        require_memory(|| format!("playing {} games at once", terms.games), terms.games as f64 * game_bytes as f64)?;
        let oracle = Oracle::new(context, context.scoring())?;
        let mut population = Population::new(context, Some(terms.side), Some(starts))?;
        population.drop_finished(context);
        let index = Index::new(Selection::Classes(population));
        if index.len() == 0 {
            let Terms { side, .. } = terms;
            let ending = context.ending();
            return Err(Error::Input(format!(
                "no game can start: {ending} has no position where `{starts}` holds and {side} has a move"
            )));
        }
        let referee = Referee { context, oracle, encoder, starts: index, terms };
        let games = (0..terms.games).map(|game| referee.new_game(stream(0, game), None)).collect::<Result<_>>()?;
        Ok(Episodes { referee, games })
    }

    /// What its planes and actions stand for.
    pub fn encoding(&self) -> &Encoding {
        self.referee.encoder.encoding()
    }

    /// Starts every game afresh, from a position if one is given. All that is random from here on follows from the seed.
    pub fn reset(&mut self, seed: u64, start: Option<&Position>) -> Result<()> {
        let referee = &self.referee;
        let side = referee.terms.side;
        if let Some(start) = start
            && (referee.context.web().node(start).is_none() || start.turn() != side || start.moves().is_empty())
        {
            let ending = referee.context.ending();
            return Err(Error::Input(format!("a game starts in {ending} where {side} has a move, and not in {start}")));
        }
        for (place, game) in self.games.iter_mut().enumerate() {
            *game = referee.new_game(stream(seed, place), start)?;
        }
        Ok(())
    }

    /// Makes a move in each game, and the reply to it. An action that is no legal move loses the game. A game that had
    /// ended starts again instead, whatever its action.
    pub fn step(&mut self, actions: &[i64]) -> Result<()> {
        let count = self.encoding().actions();
        if actions.len() != self.games.len() {
            return Err(Error::Input(format!("there are {} actions for {} games", actions.len(), self.games.len())));
        }
        if let Some(action) = actions.iter().find(|action| !(0..count as i64).contains(action)) {
            return Err(Error::Input(format!("an action is from 0 to {}, not {action}", count - 1)));
        }
        for (game, &action) in self.games.iter_mut().zip(actions) {
            if game.last.is_terminated || game.last.is_truncated {
                *game = self.referee.new_game(game.random.clone(), None)?;
            } else {
                self.referee.play(game, action as usize)?;
            }
        }
        Ok(())
    }

    /// How each game stands.
    pub fn positions(&self) -> impl Iterator<Item = &Position> {
        self.games.iter().map(|game| &game.standing.position)
    }

    /// The learner's moves in one of the games, each in UCI and as an action.
    pub fn legal_moves(&self, game: usize) -> Vec<(String, usize)> {
        let notation = MoveText::new(self.referee.context.ending().board());
        let uci = |played| notation.list(&[played], &mut String::new()).to_owned();
        self.games[game].standing.choices.iter().map(|choice| (uci(choice.played), choice.action)).collect()
    }

    /// Arrays with a row for each game.
    ///
    /// | Of | Arrays |
    /// |---|---|
    /// | the position | `planes`; the learner's `result` and `depth` |
    /// | each action there | `action_mask`; `regrets`, which are infinite for moves that are illegal or change the result |
    /// | the last step | `reward`, `regret`, `illegal`, `terminated` and `truncated` |
    pub fn observe(&self) -> Vec<Array> {
        let encoding = self.encoding();
        let games = &self.games;
        let array = |name, dtype, item: &[usize]| Array::zeros(name, dtype, games.len(), item);
        let flag = |name, is_set: fn(&LastStep) -> bool| {
            array(name, BOOL, &[]).filled(games, |game, item| item[0] = is_set(&game.last).into())
        };
        vec![
            array("planes", BYTE, &encoding.shape()).filled(games, |game, item| {
                let position = &game.standing.position;
                self.referee.encoder.draw(position.men().iter().copied(), position.turn(), position.en_passant(), item);
            }),
            array("result", INT8, &[])
                .filled(games, |game, item| item.copy_from_slice(&result_item(game.standing.value))),
            array("depth", INT16, &[])
                .filled(games, |game, item| item.copy_from_slice(&depth_item(game.standing.value))),
            array("action_mask", INT8, &[encoding.actions()])
                .filled(games, |game, item| game.standing.choices.iter().for_each(|choice| item[choice.action] = 1)),
            array("regrets", FLOAT32, &[encoding.actions()])
                .filled(games, |game, item| game.standing.write_regrets(item)),
            array("reward", FLOAT32, &[])
                .filled(games, |game, item| item.copy_from_slice(&game.reward().to_le_bytes())),
            array("regret", FLOAT32, &[])
                .filled(games, |game, item| item.copy_from_slice(&game.last.regret.to_le_bytes())),
            flag("illegal", |last| last.is_illegal),
            flag("terminated", |last| last.is_terminated),
            flag("truncated", |last| last.is_truncated),
        ]
    }
}

/// Each game has random numbers of its own, so that it does not depend on what happens in the others.
fn stream(seed: u64, game: usize) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(game as u64);
    random
}

impl Population {
    /// Leaves out mates and stalemates. Only a position with no quiet move need be looked at by itself.
    fn drop_finished(&mut self, context: &Context) {
        let space = context.space();
        let with_quiet_move = Colour::BOTH.map(|side| Step::new(space, side).back(space.legal(!side)));
        self.retain(context, |node| {
            if with_quiet_move[node.turn.index()].has(node.cell, node.lane) {
                return true;
            }
            let mut plies = Vec::new();
            context.web().plies(node, &mut plies);
            !plies.is_empty()
        });
    }
}

impl Referee<'_> {
    fn new_game(&self, mut random: ChaCha8Rng, start: Option<&Position>) -> Result<Game> {
        let position = match start {
            Some(position) => position.clone(),
            None => {
                let space = self.context.space();
                let node = self.starts.node(space, random.random_range(0..self.starts.len() as u64) as usize);
                self.context.web().position(node)?.image(*space.group().choose(&mut random).expect("the identity"))
            }
        };
        Ok(Game { random, standing: self.standing(position)?, moves_made: 0, last: LastStep::default() })
    }

    /// A position of the ending, with its moves.
    fn standing(&self, position: Position) -> Result<Standing> {
        let space = self.context.space();
        let squares = std::array::from_fn(|slot| position.men().get(slot).map_or(0, |&(_, square)| square));
        let (node, to_stored) = match position.en_passant() {
            Some(_) => {
                (self.context.web().node(&position).expect("of the ending"), position.orientation(space.group()))
            }
            None => {
                let (cell, symmetry) = space.locate(&squares).expect("a legal position");
                let lane = space.images(symmetry)[squares[BLACK_KING]];
                (Node { ending: 0, cell, lane, turn: position.turn() }, symmetry)
            }
        };
        let moves = Scene::new(self.context, node, to_stored.inverse())?.moves(self.context, &self.oracle)?;
        let choice =
            |&Judged { played, worth }| Choice { played, worth, action: self.encoder.action(&squares, played) };
        Ok(Standing { position, choices: moves.iter().map(choice).collect(), value: best(&moves) })
    }

    fn play(&self, game: &mut Game, action: usize) -> Result<()> {
        let Some(&choice) = game.standing.choices.iter().find(|choice| choice.action == action) else {
            game.last = LastStep { regret: f32::INFINITY, is_illegal: true, ..LastStep::default() };
            game.finish(Some(Outcome::Loss));
            return Ok(());
        };
        game.last = LastStep { regret: regret(choice.worth, game.standing.value), ..LastStep::default() };
        game.moves_made += 1;
        if !self.goes_on_after(game, choice)? {
            game.finish(choice.worth.outcome());
            return Ok(());
        }
        let reply = self.reply(game);
        if !self.goes_on_after(game, reply)? {
            game.finish(reply.worth.before(true).outcome());
            return Ok(());
        }
        game.last.is_truncated = self.terms.most_moves.is_some_and(|most| game.moves_made >= most);
        Ok(())
    }

    /// Makes a move, and says whether the other side has one in this ending.
    fn goes_on_after(&self, game: &mut Game, choice: Choice) -> Result<bool> {
        let position = game.standing.position.play(choice.played);
        if choice.played.converts() {
            game.standing.position = position;
            return Ok(false);
        }
        game.standing = self.standing(position)?;
        Ok(!game.standing.choices.is_empty())
    }

    /// The defender's move. Of his best moves, any is as likely.
    fn reply(&self, game: &mut Game) -> Choice {
        let guesses = game.random.random_range(0..100) >= self.terms.skill;
        let Standing { choices, value, .. } = &mut game.standing;
        choices.retain(|choice| guesses || choice.worth == *value);
        *choices.choose(&mut game.random).expect("a move")
    }
}

impl Game {
    /// Ends it, with the learner's result.
    fn finish(&mut self, outcome: Option<Outcome>) {
        self.last.is_terminated = true;
        self.standing.choices.clear();
        self.standing.value = match outcome {
            Some(Outcome::Win) => Value::win(0),
            Some(Outcome::Loss) => Value::loss(0),
            _ => Value::DRAW,
        };
    }

    fn reward(&self) -> f32 {
        let value = self.standing.value;
        if self.last.is_terminated { f32::from(value.is_win()) - f32::from(value.is_loss()) } else { 0.0 }
    }
}

impl Standing {
    fn write_regrets(&self, bytes: &mut [u8]) {
        let (regrets, _) = bytes.as_chunks_mut();
        regrets.fill(f32::INFINITY.to_le_bytes());
        for choice in &self.choices {
            regrets[choice.action] = regret(choice.worth, self.value).to_le_bytes();
        }
    }
}
