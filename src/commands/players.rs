//! The players that a workbench keeps ready, so that a second question to one strategy is answered at once.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use lru::LruCache;
use self_cell::self_cell;

use crate::{
    Result,
    analysis::strategies::Recipe,
    mining::{
        Context, Document,
        strategy::{Agent, Plan},
    },
    solver::{Ending, Progress, Reclaimable, Scoring, Space, Tablebase, memory_limit, share_memory_with},
};

/// The most players that are kept, however small they are.
const MOST_PLAYERS: usize = 32;
/// The share of the memory limit that kept players may fill. The rest is for the work in hand.
const MEMORY_SHARE: f64 = 0.5;
/// The bits that a player holds for each diagram, at about the most: 14 bytes for stages, which take more than goals,
/// 4 for the table, and 2 for its context's sets.
const BITS_PER_DIAGRAM: f64 = 160.0;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A plan in its context.
struct Loaded<'a> {
    plan: Plan,
    context: Context<'a>,
}

self_cell! {
    /// A loaded plan, with the tables that it borrows.
    struct OwnedPlan {
        owner: Tablebase,
        #[covariant]
        dependent: Loaded,
    }
}

self_cell! {
    /// An agent, with the context that it borrows.
    struct OwnedAgent {
        owner: OwnedPlan,
        #[covariant]
        dependent: Agent,
    }
}

/// The progress of each job that is using a player.
#[derive(Default)]
struct Users(Mutex<Vec<Progress>>);

impl Users {
    /// Passes a line on to the only user. With several, there is no telling whose work it is, so none is told and none
    /// can cancel another's work.
    fn report(&self, line: &str) {
        let only = match &lock(&self.0)[..] {
            [only] => only.clone(),
            _ => return,
        };
        only(line);
    }
}

/// A job's place among a player's users, which it gives up when this is dropped.
struct Loan {
    users: Arc<Users>,
    progress: Progress,
}

impl Loan {
    fn new(users: &Arc<Users>, progress: &Progress) -> Loan {
        lock(&users.0).push(progress.clone());
        Loan { users: users.clone(), progress: progress.clone() }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let mut users = lock(&self.users.0);
        if let Some(place) = users.iter().position(|user| Arc::ptr_eq(user, &self.progress)) {
            users.swap_remove(place);
        }
    }
}

/// A strategy that is ready to play, on loan from the workbench. [`Job::player`](super::Job::player) gives one.
pub struct Player {
    agent: Arc<OwnedAgent>,
    loan: Loan,
}

impl Player {
    fn build(recipe: &Recipe, tables: &Tablebase) -> Result<Player> {
        let users = Arc::new(Users::default());
        let loan = Loan::new(&users, tables.progress());
        let tables = tables.clone().with_progress(Arc::new(move |line| users.report(line)));
        let plan =
            OwnedPlan::try_new(tables, |tables| recipe.load(tables).map(|(plan, context)| Loaded { plan, context }))?;
        let agent = OwnedAgent::try_new(plan, |owned| {
            let Loaded { plan, context } = owned.borrow_dependent();
            plan.agent(context)
        })?;
        Ok(Player { agent: Arc::new(agent), loan })
    }

    /// What plays and proves it.
    pub fn agent(&self) -> &Agent<'_> {
        self.agent.borrow_dependent()
    }

    /// The ending that it plays.
    pub fn ending(&self) -> &Ending {
        self.agent().context().ending()
    }
}

/// All that tells one player from another. It holds texts rather than paths, so an edited file makes a new player.
#[derive(Eq, PartialEq)]
struct Key {
    /// The name and text of each file of concepts, and then of the strategy.
    documents: Vec<[String; 2]>,
    start: Option<String>,
    ending: Ending,
    scoring: Scoring,
    /// A player may open further tables later, and builds them only if the job that made it could.
    may_solve: bool,
}

impl Key {
    /// A plan with no text has no key, and is not kept.
    fn of(recipe: &Recipe, may_solve: bool) -> Option<Key> {
        let texts = |document: &Document| [document.name().to_owned(), document.text().to_owned()];
        Some(Key {
            documents: recipe.concepts.iter().chain([recipe.document()?]).map(texts).collect(),
            start: recipe.start.as_ref().map(|start| start.text().to_owned()),
            ending: recipe.ending.clone(),
            scoring: recipe.scoring,
            may_solve,
        })
    }
}

impl Hash for Key {
    /// An ending has no hash, and the texts alone tell most players apart.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.documents.hash(state);
    }
}

struct Kept {
    agent: Arc<OwnedAgent>,
    users: Arc<Users>,
    bytes: f64,
}

/// The players that were used most recently.
pub(super) struct Players(Mutex<LruCache<Key, Kept>>);

impl Players {
    pub fn new() -> Arc<Players> {
        let players = Arc::new(Players(Mutex::new(LruCache::unbounded())));
        share_memory_with(Arc::<Players>::downgrade(&players));
        players
    }

    /// Lends out a kept player, or else builds one. No lock is held while it is built, so other jobs carry on.
    pub fn lend(&self, recipe: &Recipe, tables: &Tablebase, may_solve: bool) -> Result<Player> {
        let Some(key) = Key::of(recipe, may_solve) else { return Player::build(recipe, tables) };
        if let Some(kept) = lock(&self.0).get(&key) {
            return Ok(Player { agent: kept.agent.clone(), loan: Loan::new(&kept.users, tables.progress()) });
        }
        let bytes = estimated_bytes(recipe);
        make_room(&mut lock(&self.0), bytes);
        let player = Player::build(recipe, tables)?;
        let mut kept = lock(&self.0);
        if make_room(&mut kept, bytes) {
            kept.put(key, Kept { agent: player.agent.clone(), users: player.loan.users.clone(), bytes });
        }
        Ok(player)
    }
}

fn estimated_bytes(recipe: &Recipe) -> f64 {
    let is_symmetric = recipe.document().is_none_or(|document| document.symmetric);
    let orientations = if is_symmetric { 1 } else { recipe.ending.group().len() };
    BITS_PER_DIAGRAM * Space::set_bytes(&recipe.ending) * orientations as f64
}

impl Reclaimable for Players {
    fn shrink_to(&self, bytes: f64) -> f64 {
        shrink(&mut lock(&self.0), bytes, MOST_PLAYERS)
    }
}

/// Says whether another player of so many bytes may be kept, and drops others to make room for it.
fn make_room(kept: &mut LruCache<Key, Kept>, bytes: f64) -> bool {
    let room = MEMORY_SHARE * memory_limit() - bytes;
    shrink(kept, room, MOST_PLAYERS - 1);
    room >= 0.0
}

/// Drops the players that have gone unused longest until the rest are within both limits, and gives the bytes left.
fn shrink(kept: &mut LruCache<Key, Kept>, bytes: f64, players: usize) -> f64 {
    loop {
        let held: f64 = kept.iter().map(|(_, player)| player.bytes).sum();
        if (held <= bytes && kept.len() <= players) || kept.pop_lru().is_none() {
            return held;
        }
    }
}
