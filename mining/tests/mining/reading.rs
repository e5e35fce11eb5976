//! Tables of data are written and read again, and damage to ours is found.

use std::{fs, path::Path, sync::Arc};

use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, Float64Array, Int64Array, NullArray, RecordBatch, StringArray, UInt64Array,
};
use endlore_mining::{
    Document, Result,
    dataset::{Dataset, Export, Format, Population},
    rules::{Family, Learner, Task},
};
use endlore_solver::AtomicFile;
use parquet::arrow::ArrowWriter;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::context;

const ROWS: usize = 30;
const TEXTS: [&str; 12] = [
    "red",
    "Réti",
    "Таль",
    "a, b",
    "c; d",
    "e|f",
    "it's",
    "say \"no\" twice",
    "two\nlines",
    ">50",
    "=1+1",
    "back\\slash #",
];
const NAMES: [&str; 8] = ["weight", "depth", "split", "price ($)", "price (%)", "größe", "when", "a, b"];

/// A column, typed and as a person would write it.
struct Column {
    name: &'static str,
    array: ArrayRef,
    cells: Vec<Option<String>>,
}

impl Column {
    fn new<T: Clone, A>(name: &'static str, values: Vec<Option<T>>, text: impl Fn(T) -> String) -> Column
    where
        A: From<Vec<Option<T>>> + arrow_array::Array + 'static,
    {
        let cells = values.iter().map(|value| value.clone().map(&text)).collect();
        Column { name, array: Arc::new(A::from(values)), cells }
    }

    fn random(name: &'static str, kind: usize, mark: &str, random: &mut ChaCha8Rng) -> Column {
        let gaps = *[0.0, 0.15].choose(random).unwrap();
        let numbers: Vec<Option<i32>> =
            (0..ROWS).map(|_| (!random.random_bool(gaps)).then(|| random.random_range(0..5000))).collect();
        fn each<T>(numbers: &[Option<i32>], value: impl Fn(i32) -> T) -> Vec<Option<T>> {
            numbers.iter().map(|number| number.map(&value)).collect()
        }
        let scale = *[16.0, 1.6e10].choose(random).unwrap();
        match kind {
            0 => Column::new::<_, Int64Array>(
                name,
                each(&numbers, |number| i64::from(number) * 999 - 70_000),
                |number| number.to_string(),
            ),
            1 => Column::new::<_, Float64Array>(
                name,
                each(&numbers, |number| f64::from(2 * number - 999) / scale),
                |number| number.to_string().replace('.', mark),
            ),
            2 => Column::new::<_, BooleanArray>(name, each(&numbers, |number| number % 2 == 0), |truth| {
                truth.to_string().to_uppercase()
            }),
            3 => Column::new::<_, Date32Array>(name, each(&numbers, |number| number % 28), |day| {
                format!("1970-01-{:02}", day + 1)
            }),
            _ => Column::new::<_, StringArray>(
                name,
                each(&numbers, |number| TEXTS[number as usize % TEXTS.len()]),
                String::from,
            ),
        }
    }
}

/// Some columns as CSV, in one of the ways that people save it.
fn saved(columns: &[Column], separator: u8, random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .terminator(*[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')].choose(random).unwrap())
        .quote_style(*[csv::QuoteStyle::Necessary, csv::QuoteStyle::Always].choose(random).unwrap())
        .from_writer(Vec::new());
    writer.write_record(columns.iter().map(|column| column.name)).unwrap();
    let gap = *["", "NA", "?"].choose(random).unwrap();
    for row in 0..ROWS {
        writer.write_record(columns.iter().map(|column| column.cells[row].as_deref().unwrap_or(gap))).unwrap();
    }
    let above = ["", "\u{feff}", "My games\n\n", "# exported\n"].choose(random).unwrap();
    let below = ["", "\n\n"].choose(random).unwrap();
    let text = format!("{above}{}{below}", String::from_utf8(writer.into_inner().unwrap()).unwrap());
    match random.random_range(0..4) {
        0 if above.is_empty() => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => zstd::encode_all(text.as_bytes(), 1).unwrap(),
        _ => text.into_bytes(),
    }
}

/// The file of exact rules that some features give. It shows how their values were read.
fn rules(dataset: &Dataset, features: Option<&[&str]>) -> Result<String> {
    let task = Task::on_dataset(dataset, "result", None, features)?;
    let learned = task.fit(&Learner::new(Family::Tree), &|_| {})?;
    task.write(None, &learned, None, &[], &|_| String::new())
}

#[test]
fn a_table_reads_the_same_however_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..60 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let separator = *b",;\t|".choose(random).unwrap();
        let mark = *[".", ","].choose(random).unwrap();
        let names: Vec<&str> = NAMES.choose_multiple(random, 3).copied().collect();
        let mut columns: Vec<Column> =
            names.iter().map(|name| Column::random(name, random.random_range(0..5), mark, random)).collect();
        let answers = (0..ROWS).map(|_| TEXTS[5..9].choose(random).copied()).collect();
        columns.push(Column::new::<&str, StringArray>("result", answers, String::from));

        let batch =
            RecordBatch::try_from_iter(columns.iter().map(|column| (column.name, column.array.clone()))).unwrap();
        let typed = Dataset::from_batches(Path::new("typed"), &batch.schema(), vec![batch.clone()]).unwrap();
        let mut parquet = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
        parquet.write(&batch).unwrap();
        for bytes in [saved(&columns, separator, random), parquet.into_inner().unwrap()] {
            let path = folder.path().join("saved");
            fs::write(&path, bytes).unwrap();
            let read = Dataset::open(&path).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert!(read.names().eq(typed.names()) && read.rows() == ROWS, "seed {seed}");
            for &name in &names {
                let expected = rules(&typed, Some(&[name])).unwrap();
                assert_eq!(rules(&read, Some(&[name])).unwrap(), expected, "seed {seed}");
                let loaded =
                    Document::parse("learned", &expected).unwrap_or_else(|error| panic!("{error}\n{expected}"));
                assert!(loaded.rule_lists[0].verdicts().all(|verdict| TEXTS.contains(&verdict)), "{expected}");
            }
        }
    }
}

#[test]
fn parts_may_lack_a_type_but_not_a_column() {
    let folder = tempfile::tempdir().unwrap();
    let save = |file: &str, name: &str, column: ArrayRef, result: &str| {
        let results: ArrayRef = Arc::new(StringArray::from(vec![result; 2]));
        let batch =
            RecordBatch::try_from_iter_with_nullable([(name, column, true), ("result", results, true)]).unwrap();
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
        writer.write(&batch).unwrap();
        fs::write(folder.path().join(file), writer.into_inner().unwrap()).unwrap();
    };
    save("1", "gap", Arc::new(NullArray::new(2)), "loss");
    save("2", "gap", Arc::new(UInt64Array::from(vec![1, 10u64.pow(19)])), "win");
    save("3", "gap", Arc::new(UInt64Array::from(vec![15 * 10u64.pow(18), u64::MAX])), "draw");
    save("4", "gap", Arc::new(NullArray::new(2)), "loss");
    let learned = rules(&Dataset::open(folder.path()).unwrap(), None).unwrap();
    assert!(learned.contains("otherwise loss  # 4 rows, 0 wrong") && learned.contains("1.5e19"), "{learned}");

    save("5", "other", Arc::new(NullArray::new(2)), "loss");
    assert!(Dataset::open(folder.path()).is_err_and(|error| error.to_string().contains("has a column `other`")));
}

#[test]
fn damage_to_a_dataset_is_an_error_that_names_it_or_else_harmless() {
    let folder = tempfile::tempdir().unwrap();
    let context = context("KRvK", "4x4");
    let features = context.scope().feature_list("test", "edge(k),in_check").unwrap();
    let export = Export::new(&context, &features, false).unwrap();
    let population = Population::new(&context, None, None).unwrap();
    for name in ["rows.parquet", "rows.arrow"] {
        let path = folder.path().join(name);
        export.save(&population, Format::of(&path).unwrap(), AtomicFile::create(&path).unwrap()).unwrap();
        let read = || rules(&Dataset::open(&path)?, None);
        let expected = read().unwrap();
        let whole = fs::read(&path).unwrap();
        let mut harmless = 0;
        for place in (0..whole.len()).step_by(7) {
            let mut damaged = whole.clone();
            damaged[place] ^= 1 << (place % 8);
            fs::write(&path, if place % 50 == 0 { &whole[..place] } else { &damaged }).unwrap();
            match read() {
                Ok(text) => {
                    assert_eq!(text, expected, "byte {place} of {name}");
                    harmless += 1;
                }
                Err(error) => assert!(error.to_string().contains(name), "byte {place}: {error}"),
            }
        }
        // Only damage to the checksum's own key, or to the writer's name, goes unseen.
        assert!(harmless < 12, "{harmless} in {name}");
    }
}
