//! `verify` passes sound tables, and catches wrong values planted under a valid checksum.

use std::sync::{Arc, Mutex};

use endlore_solver::{
    Building, Colour, Ending, Error, Fault, Metric, Position, Scoring, Space, Table, TableId, Tablebase, Value,
    Variant, Verdict, verify,
};
use tempfile::TempDir;

const DTC: Scoring = Scoring { metric: Metric::Dtc, rule50: false };

fn scorings() -> impl Iterator<Item = Scoring> {
    let metrics = [Metric::Dtc, Metric::Dtm, Metric::Dtz].into_iter();
    metrics.flat_map(|metric| [false, true].map(|rule50| Scoring { metric, rule50 }))
}

fn ending(name: &str, board: &str) -> Ending {
    Ending::parse(&Arc::new(Variant::new(board.parse().unwrap())), name).unwrap()
}

/// A sound table in a folder of its own, to plant values in.
struct Plot {
    folder: TempDir,
    id: TableId,
    space: Arc<Space>,
    sound: [Vec<u16>; 2],
}

impl Plot {
    fn new(name: &str, board: &str, scoring: Scoring) -> Plot {
        let folder = tempfile::tempdir().unwrap();
        let table = Tablebase::new(folder.path()).table(&ending(name, board), scoring).unwrap();
        let sound = Colour::BOTH.map(|turn| table.load(turn).unwrap().to_vec());
        Plot { folder, id: table.id().clone(), space: table.space().clone(), sound }
    }

    /// The entry of a diagram, given its squares' names in the order of the slots.
    fn entry(&self, squares: &str) -> usize {
        let board = self.space.board();
        let squares: Vec<usize> = squares.split(' ').map(|name| board.square(name).unwrap()).collect();
        let (cell, lane) = self.space.find(&squares).unwrap();
        cell * board.squares() + lane
    }

    fn value(&self, turn: Colour, entry: usize) -> Value {
        Value(self.sound[turn.index()][entry])
    }

    /// Rewrites the table with each value passed through a function, and verifies it.
    fn verdict(&self, alter: impl Fn(Colour, usize, Value) -> Value + Sync) -> Verdict {
        let tables = Tablebase::new(self.folder.path());
        let (ending, scoring) = (self.id.ending(), self.id.scoring());
        let row = |turn, row: usize, lanes: &mut [u16]| {
            for (entry, lane) in (row * lanes.len()..).zip(lanes) {
                *lane = alter(turn, entry, self.value(turn, entry)).0;
            }
        };
        Table::write(&tables.path(ending, scoring), &self.id, &self.space, row).unwrap();
        verify(&tables, ending, scoring).unwrap()
    }

    /// The fault that is reported for one planted value.
    fn caught(&self, turn: Colour, entry: usize, planted: Value) -> Fault {
        let sound = self.value(turn, entry);
        assert_ne!(planted, sound);
        let verdict = self.verdict(|side, at, value| if (side, at) == (turn, entry) { planted } else { value });
        let found = verdict.faults.iter().find(|fault| (fault.stored, fault.expected) == (planted, sound));
        assert!(verdict.wrong >= verdict.faults.len() as u64);
        found.unwrap_or_else(|| panic!("{planted:?} for {sound:?} is not among {verdict:?}")).clone()
    }
}

#[test]
fn sound_tables_pass_in_every_metric_and_rule() {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path());
    let cases =
        [("KvK", "3x3"), ("KPvK", "8x8"), ("KvKR", "12x8"), ("KPvKP", "4x6"), ("KNNvKP", "4x4"), ("KAvK", "5x40")];
    for (name, board) in cases {
        for scoring in scorings() {
            let ending = ending(name, board);
            let verdict = verify(&tables, &ending, scoring).unwrap();
            assert_eq!((verdict.wrong, verdict.faults), (0, vec![]), "{name} {board} {scoring:?}");
            let stored = tables.table(&if ending.is_stored() { ending } else { ending.swapped() }, scoring).unwrap();
            let legal = |turn| stored.load(turn).unwrap().iter().filter(|&&raw| Value(raw) != Value::ILLEGAL).count();
            assert_eq!(verdict.checked, (legal(Colour::White) + legal(Colour::Black)) as u64);
        }
    }
}

#[test]
fn six_men_and_the_largest_board_pass() {
    let folder = tempfile::tempdir().unwrap();
    for (name, board) in [("KRNvKNN", "4x4"), ("KvK", "40x40"), ("KAvK", "40x5")] {
        let verdict = verify(&Tablebase::new(folder.path()), &ending(name, board), DTC).unwrap();
        assert_eq!((verdict.wrong, verdict.faults), (0, vec![]), "{name} {board}");
        assert!(verdict.checked > 0);
    }
}

#[test]
fn a_wrong_depth_is_caught_in_every_metric_and_rule() {
    for scoring in scorings() {
        let plot = Plot::new("KPvK", "8x8", scoring);
        let entry = plot.entry("c6 c8 c5");
        let plies = plot.value(Colour::White, entry).plies().unwrap();
        let fault = plot.caught(Colour::White, entry, Value::win(plies + 2));
        assert_eq!(fault.fen, "2k5/8/2K5/2P5/8/8/8/8 w - - 0 1");
        let plies = plot.value(Colour::Black, entry).plies().unwrap();
        plot.caught(Colour::Black, entry, Value::loss(plies - 2));
    }
}

#[test]
fn a_wrong_result_is_caught() {
    let plot = Plot::new("KRvK", "8x8", DTC);
    let (won, hanging, stalemate) = (plot.entry("b1 e5 h2"), plot.entry("b1 e5 e4"), plot.entry("c1 a1 b2"));
    plot.caught(Colour::White, won, Value::DRAW);
    plot.caught(Colour::White, won, Value::loss(4));
    assert_eq!(plot.caught(Colour::Black, hanging, Value::loss(20)).expected, Value::DRAW);
    assert_eq!(plot.caught(Colour::Black, stalemate, Value::loss(0)).expected, Value::DRAW);
    assert_eq!(plot.caught(Colour::Black, plot.entry("c2 a1 a5"), Value::DRAW).expected, Value::loss(0));
}

#[test]
fn a_legal_position_marked_illegal_is_caught() {
    let plot = Plot::new("KRvK", "8x8", DTC);
    for turn in Colour::BOTH {
        let fault = plot.caught(turn, plot.entry("b1 e5 g3"), Value::ILLEGAL);
        let position = Position::from_fen(&Arc::default(), &fault.fen);
        assert_eq!(position.unwrap().turn(), turn);
    }
}

#[test]
fn an_illegal_position_marked_legal_is_caught() {
    let plot = Plot::new("KPvK", "8x8", DTC);
    // A check to the side not to move, kings side by side, two men on a square, and pawns on the end ranks.
    for squares in ["a1 e5 d4", "a1 b2 g4", "a1 e5 e5", "b2 e5 b2", "a1 a1 g4", "a1 e5 g1", "a1 e5 g8"] {
        assert_eq!(plot.caught(Colour::White, plot.entry(squares), Value::DRAW).expected, Value::ILLEGAL);
    }
}

#[test]
fn a_twin_altered_alone_is_caught() {
    // Mirror images in the long diagonal, and like men exchanged.
    for (name, twins) in [("KRvK", ["a1 e3 h2", "a1 c5 b8"]), ("KRRvK", ["b1 e3 h2 g7", "b1 e3 g7 h2"])] {
        let plot = Plot::new(name, "8x8", DTC);
        let entries = twins.map(|squares| plot.entry(squares));
        assert_ne!(entries[0], entries[1]);
        let [one, other] = entries.map(|entry| plot.caught(Colour::White, entry, Value::win(99)));
        assert_eq!(one.expected, other.expected);
    }
}

#[test]
fn a_table_that_ignores_the_50_move_rule_is_caught() {
    for metric in [Metric::Dtc, Metric::Dtm] {
        let free = Plot::new("KAvK", "5x40", metric.into());
        let verdict =
            Plot::new("KAvK", "5x40", Scoring { metric, rule50: true }).verdict(|turn, at, _| free.value(turn, at));
        assert!(verdict.wrong > 0);
        assert!(verdict.faults.iter().all(|fault| fault.expected == Value::DRAW && fault.stored.plies() > Some(100)));
    }
}

#[test]
fn nonsense_gives_the_same_few_faults_at_any_thread_count() {
    let plot = Plot::new("KPvKP", "4x6", Scoring { metric: Metric::Dtm, rule50: true });
    let nonsense =
        |_, entry: usize, _| [Value::win(0), Value::DRAW, Value::ILLEGAL, Value::loss(32_000)][entry % 7 % 4];
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| plot.verdict(nonsense))
    });
    assert_eq!(one, three);
    assert_eq!(one.faults.len(), Verdict::LISTED);
    assert!(one.wrong > one.checked);
}

#[test]
fn a_job_that_cannot_fit_is_refused_before_any_table_is_wanted() {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path()).with_building(Building::Never);
    let refusal = verify(&tables, &ending("KQRvKBN", "40x40"), DTC).unwrap_err();
    assert!(matches!(&refusal, Error::TooLarge { job, .. } if job.starts_with("verifying")), "{refusal}");
}

#[test]
fn progress_covers_both_sides() {
    let (folder, lines) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let heard = lines.clone();
    let progress = Arc::new(move |line: &str| heard.lock().unwrap().push(line.to_owned()));
    verify(&Tablebase::new(folder.path()).with_progress(progress), &ending("KRvK", "8x8"), DTC).unwrap();
    for side in Colour::BOTH {
        assert!(lines.lock().unwrap().contains(&format!("verifying KRvK: {side} to move, 100%")));
    }
}
