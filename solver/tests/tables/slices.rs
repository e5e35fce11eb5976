//! Solving by slices: what a probe builds, what is kept, and plans.

use std::{
    collections::BTreeMap,
    fs,
    sync::{Arc, Mutex},
};

use endlore_solver::{Building, Colour, Metric, Position, Scoring, Table, Tablebase, verify};
use tempfile::TempDir;

use crate::{ending, tables};

const DTC: Scoring = Scoring { metric: Metric::Dtc, rule50: false };

/// An empty folder in which every ending with pawns is solved by slices.
fn sliced() -> (Tablebase, TempDir) {
    let (tables, folder) = tables();
    (tables.with_slices_above(0.0), folder)
}

fn files(folder: &TempDir) -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read(&path).unwrap())).collect()
}

#[test]
fn a_probe_builds_its_own_slice_and_results_alone() {
    let (tables, folder) = sliced();
    let position = Position::from_fen(ending("KvK", "5x5").variant(), "r3k/5/5/1P3/K1R2 w").unwrap();
    let planned = tables.plan_for(&position, DTC).unwrap();
    tables.probe(&position, DTC).unwrap();
    let names: Vec<String> = files(&folder).into_keys().collect();
    assert_eq!(names.len(), planned.tasks.len());
    let with_depths: Vec<&String> = names.iter().filter(|name| !name.ends_with(".results")).collect();
    assert_eq!(with_depths, ["KRPvKR-5x5-dtc-wb.slice"]);
    // The pawn can change its file only by taking the rook.
    let has = |name: &str| names.iter().any(|own| own == name);
    assert!(has("KRNvKR-5x5-wdl.results") && has("KRPvK-5x5-wdl-wa.results") && !has("KRvKP-5x5-wdl-ba.results"));
    tables.with_building(Building::Never).probe(&position, DTC).unwrap();
}

#[test]
fn a_whole_solve_uses_what_probes_left_and_gives_the_same_bytes() {
    let ending = ending("KRPvKR", "5x5");
    let (fresh, fresh_folder) = sliced();
    fresh.table(&ending, DTC).unwrap();

    let (tables, folder) = sliced();
    tables.probe(&Position::from_fen(ending.variant(), "k1r2/1p3/5/5/R3K b").unwrap(), DTC).unwrap();
    let lines = Arc::new(Mutex::new(Vec::new()));
    let heard = lines.clone();
    let tables = tables.with_progress(Arc::new(move |line| heard.lock().unwrap().push(line.to_owned())));
    tables.table(&ending, DTC).unwrap();
    let has_solved = |slice: &str| lines.lock().unwrap().iter().any(|line| line.contains(slice));
    assert!(has_solved("KRPvKR 5x5 pawns=wa") && !has_solved("KRPvKR 5x5 pawns=wb"));
    assert!(files(&folder) == files(&fresh_folder));
}

#[test]
fn the_tasks_of_a_plan_may_be_done_in_any_order_that_meets_their_needs() {
    let ending = ending("KPvKP", "4x5");
    let (fresh, fresh_folder) = sliced();
    fresh.table(&ending, DTC).unwrap();

    let (tables, folder) = sliced();
    let plan = tables.plan(&ending, DTC).unwrap();
    let mut done = vec![false; plan.tasks.len()];
    while let Some(place) =
        (0..done.len()).rfind(|&place| !done[place] && plan.tasks[place].needs.iter().all(|&need| done[need]))
    {
        let task = &plan.tasks[place];
        let before = files(&folder);
        tables.make(task.ending(), DTC, &task.file).unwrap();
        let made: Vec<String> = files(&folder).into_keys().filter(|name| !before.contains_key(name)).collect();
        assert_eq!(made, [&*task.file]);
        done[place] = true;
    }
    assert!(files(&folder) == files(&fresh_folder));
    assert!(tables.plan(&ending, DTC).unwrap().tasks.is_empty());
    assert!(tables.make(&ending, DTC, "../other.table").unwrap_err().to_string().contains("is not a file of"));
}

#[test]
fn slices_give_the_values_of_one_piece_on_the_orthodox_board() {
    let ((whole, _whole_folder), (tables, _folder)) = (tables(), sliced());
    let tables = tables.lean();
    for (name, metric) in [("KRvKP", Metric::Dtz), ("KPPvK", Metric::Dtc)] {
        let [one, other] = [&whole, &tables].map(|tables| tables.table(&ending(name, "8x8"), metric.into()).unwrap());
        assert!(Colour::BOTH.iter().all(|&turn| one.load(turn).unwrap() == other.load(turn).unwrap()), "{name}");
    }
}

#[test]
fn slices_are_solved_from_tables_of_format_1() {
    let target = ending("KPvKP", "4x5");
    for metric in [Metric::Dtc, Metric::Dtm] {
        let (tables, folder) = sliced();
        let path = tables.table(&target, metric.into()).unwrap().path().to_owned();
        let from_format_2 = fs::read(&path).unwrap();
        for name in ["KQvKP", "KNvKP", "KPvK"] {
            let table = tables.table(&ending(name, "4x5"), metric.into()).unwrap();
            let values = Colour::BOTH.map(|turn| table.load(turn).unwrap());
            let row = |turn: Colour, row, lanes: &mut [u16]| lanes.copy_from_slice(values[turn.index()].row(row));
            Table::write(table.path(), table.id(), table.space(), row).unwrap();
            assert_eq!(fs::read(table.path()).unwrap()[8], 1);
        }
        fs::remove_file(&path).unwrap();
        let reopened = Tablebase::new(folder.path()).with_slices_above(0.0);
        assert_eq!(verify(&reopened, &target, metric.into()).unwrap().wrong, 0);
        assert!(fs::read(&path).unwrap() == from_format_2);
    }
}
