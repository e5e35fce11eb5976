//! Exported rows against single probes, and learned rules against the table.

use std::{collections::BTreeSet, fs::File, path::Path};

use arrow_array::{
    Array, RecordBatch,
    cast::AsArray,
    types::{Int8Type, Int16Type},
};
use endlore_mining::{
    Context, Document,
    dataset::{Dataset, Export, Population},
    rules::{self, Limit, Task},
};
use endlore_solver::{AtomicFile, Colour, Metric, Position};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use crate::{TABLES, context, formula, value};

fn export(context: &Context, population: &Population, path: &Path) -> Vec<RecordBatch> {
    let mut file = AtomicFile::create(path).unwrap();
    Export::new(context, &context.scope().features().unwrap(), true).unwrap().write(population, &mut file).unwrap();
    file.commit().unwrap();
    ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap())
        .unwrap()
        .build()
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

fn fens(batches: &[RecordBatch]) -> Vec<String> {
    batches.iter().flat_map(|batch| batch["fen"].as_string::<i32>().iter().map(|fen| fen.unwrap().to_owned())).collect()
}

#[test]
fn each_class_has_one_true_row() {
    let folder = tempfile::tempdir().unwrap();
    for (name, board) in [("KRvK", "8x8"), ("KNNvK", "5x5"), ("KNvKR", "5x4"), ("KRRvKB", "3x4"), ("KPvKP", "3x6")] {
        let context = context(name, board);
        let (ending, group) = (context.ending(), context.ending().group());
        let batches = export(&context, &Population::new(&context, None, None).unwrap(), &folder.path().join(name));
        let mut weights = 0;
        for (batch, row) in batches.iter().flat_map(|batch| (0..batch.num_rows()).map(move |row| (batch, row))) {
            let (text, number) = (
                |name| batch[name].as_string::<i32>().value(row),
                |name: &str| batch[name].as_primitive::<Int16Type>().value(row),
            );
            let position = Position::from_fen(ending.variant(), text("fen")).unwrap();
            let images = BTreeSet::from_iter(group.iter().map(|&symmetry| position.image(symmetry).squares()));
            let squares: Vec<usize> =
                (0..ending.men().len()).map(|slot| number(&ending.slot_name(slot)) as usize).collect();
            assert_eq!((images.first(), images.len()), (Some(&squares), number("weight") as usize), "{position}");
            let expected = TABLES.value(&position, Metric::Dtc.into()).unwrap();
            assert_eq!((text("turn"), text("result")), (position.turn().name(), expected.outcome().unwrap().name()));
            assert_eq!(batch["depth"].is_valid(row).then(|| number("depth") as u32), expected.depth());
            assert_eq!(batch["in_check"].as_boolean().value(row), position.in_check());
            if row % 199 == 0 {
                assert_eq!(
                    i16::from(batch["mobility_bk"].as_primitive::<Int8Type>().value(row)),
                    value(&context, &position, "mobility(k)")
                );
            }
            weights += images.len() as u64;
        }
        let (stats, fens) = (context.table().unwrap().stats().unwrap(), fens(&batches));
        assert_eq!(weights, stats.side(Colour::White).legal + stats.side(Colour::Black).legal);
        assert_eq!(BTreeSet::from_iter(&fens).len(), fens.len());
    }
}

#[test]
fn shards_make_up_the_whole_and_samples_follow_their_seed() {
    let (context, folder) = (context("KQvKR", "5x5"), tempfile::tempdir().unwrap());
    let rows = |narrow: &dyn Fn(&mut Population)| {
        let mut population = Population::new(&context, None, Some(&formula("not draw"))).unwrap();
        narrow(&mut population);
        fens(&export(&context, &population, &folder.path().join("part")))
    };
    let whole = rows(&|_| {});
    assert_eq!([1, 2, 3].map(|shard| rows(&|all| all.shard(shard, 3))).concat(), whole);
    let [one, again, other] = [7, 7, 8].map(|seed| rows(&|all| all.sample(500, seed)));
    assert!(one == again && one != other && one.len() == 500 && one.iter().all(|fen| whole.contains(fen)));
    assert_eq!(rows(&|all| all.sample(0, 0)).len(), 0);
}

#[test]
fn written_rules_load_again_and_make_the_errors_that_they_claim() {
    for (name, board, limit) in [("KRvK", "8x8", Limit::Exact), ("KRvKN", "6x6", Limit::Leaves(12))] {
        let (context, folder) = (context(name, board), tempfile::tempdir().unwrap());
        let path = folder.path().join("all.parquet");
        export(&context, &Population::new(&context, None, None).unwrap(), &path);
        let on_file = Task::on_dataset(&Dataset::open(&path).unwrap(), "result", Some(Colour::Black), None).unwrap();
        assert_eq!(on_file.notices, ["left out `depth`, which gives `result` away"]);
        let on_ending =
            Task::on_ending(&context, "result", Some(Colour::Black), None, context.scope().features().unwrap())
                .unwrap();
        for task in [on_ending, on_file] {
            let set = task.learn(limit).unwrap();
            let text = rules::write(task.scope.as_ref(), std::slice::from_ref(&set), "a test").unwrap();
            let list = Document::parse("rules", &text).unwrap().rule_lists.remove(0);
            let ifs: String = list
                .rules
                .iter()
                .map(|(condition, verdict)| format!("if {} then not {verdict} else ", condition.text()))
                .collect();
            let wrong =
                Population::new(&context, list.turn, Some(&formula(&format!("{ifs}not {}", list.otherwise.unwrap()))))
                    .unwrap();
            assert_eq!(wrong.classes() as u64, set.errors, "{text}");
            assert!(set.errors < set.baseline_errors && (set.errors == 0) == (limit == Limit::Exact), "{text}");
        }
    }
}

#[test]
fn a_format_1_dataset_still_opens() {
    let dataset =
        Dataset::open(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mining/KRvK-4x4.format-1.parquet")))
            .unwrap();
    let set = Task::on_dataset(&dataset, "result", None, None).unwrap().learn(Limit::Exact).unwrap();
    assert_eq!(
        (set.rows as usize, set.errors),
        (Population::new(&context("KRvK", "4x4"), None, None).unwrap().classes(), 0)
    );
}
