//! A table file is right, or it is an error that names it.

use std::{fs, path::Path, sync::Arc};

use endlore_solver::{Building, Colour, Ending, Error, Metric, Table, TableId, Variant};

use crate::{ending, tables};

/// A table as the first release wrote it, which every later one must read.
const RELEASED: &[u8] = include_bytes!("KPvKP-4x6-dtm.format-1");

fn problem(path: &Path, id: &TableId, bytes: &[u8]) -> String {
    fs::write(path, bytes).unwrap();
    match Table::open(path, id).and_then(|table| table.stats()) {
        Err(error @ Error::Damaged { .. }) => error.to_string(),
        other => panic!("{} bytes gave {other:?}", bytes.len()),
    }
}

/// The same table in format 2, joined from slices.
const SLICED: &[u8] = include_bytes!("KPvKP-4x6-dtm.format-2");

#[test]
fn a_file_of_each_format_reads_like_a_fresh_table() {
    let ((tables, folder), id) = (tables(), TableId::new(&ending("KPvKP", "4x6"), Metric::Dtm.into()));
    let fresh = tables.table(id.ending(), id.scoring()).unwrap();
    for bytes in [RELEASED, SLICED] {
        let path = folder.path().join("stored");
        fs::write(&path, bytes).unwrap();
        let stored = Table::open(&path, &id).unwrap();
        assert!(Colour::BOTH.iter().all(|&turn| stored.load(turn).unwrap() == fresh.load(turn).unwrap()));
    }
}

#[test]
fn every_cut_and_every_altered_byte_is_an_error_that_names_the_file() {
    let ((tables, _folder), id) = (tables(), TableId::new(&ending("KRvK", "4x4"), Metric::Dtc.into()));
    let path = tables.table(id.ending(), id.scoring()).unwrap().path().to_owned();
    let whole = fs::read(&path).unwrap();
    for place in 0..whole.len() {
        let mut altered = whole.clone();
        altered[place] ^= 1 << (place % 8);
        for bytes in [&whole[..place], &altered] {
            assert!(problem(&path, &id, bytes).contains("KRvK-4x4-dtc.table"));
        }
    }
    assert!(problem(&path, &id, &[&whole[..], b"x"].concat()).contains("altered"));
    assert!(problem(&path, &id, &[&whole[..8], &[3], &whole[9..]].concat()).contains("newer"));
    assert!(problem(&path, &id, b"[Event \"not a table at all\"]").contains("not an Endlore table"));
    assert!(problem(&path, &id, RELEASED).contains("holds `KPvKP 4x6 dtm`"));
}

#[test]
fn an_altered_block_of_a_large_table_fails_when_it_is_read() {
    let ((tables, _folder), id) = (tables(), TableId::new(&ending("KBNvK", "8x8"), Metric::Dtc.into()));
    let path = tables.table(id.ending(), id.scoring()).unwrap().path().to_owned();
    let mut bytes = fs::read(&path).unwrap();
    bytes[1 << 20] ^= 4;
    assert!(problem(&path, &id, &bytes).contains("fails its checksum"));
}

#[test]
fn men_with_one_letter_and_different_moves_do_not_share_a_table() {
    let (tables, _folder) = tables();
    let longest = |betza: &str| {
        let mut variant = Variant::default();
        variant.declare(&format!("X={betza}")).unwrap();
        let table = tables.table(&Ending::parse(&Arc::new(variant), "KXvK").unwrap(), Metric::Dtc.into()).unwrap();
        table.stats().unwrap().side(Colour::White).longest_win
    };
    assert_eq!(["R", "WF", "N", "WW"].map(longest), [Some(16), Some(18), None, Some(16)]);
    assert_eq!(tables.list().unwrap().iter().filter(|table| table.ending == "KXvK").count(), 3);
}

#[test]
fn what_may_not_or_cannot_be_built_is_refused_before_any_work() {
    for (building, name, board, cause) in [
        (Building::Never, "KRvK", "8x8", "--no-solve"),
        (Building::Small, "KRBvKR", "8x8", "--solve-missing"),
        (Building::Always, "KQRvKRB", "26x26", "PiB of memory"),
    ] {
        let (tables, folder) = tables();
        let error = tables.with_building(building).table(&ending(name, board), Metric::Dtc.into()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
