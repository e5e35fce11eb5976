//! Table files. A changed one must be refused; with its checksums made good again, it must at least not panic.

use std::{
    fs::{self, File},
    path::Path,
    sync::Arc,
};

use endlore::solver::{self, Colour, Ending, Scoring, Table, TableId, Tablebase, Variant};

use crate::fuzzer::{Target, keep};

/// A small table has a block for each side. Its index gives the end and the checksum of each, and then its own checksum.
const TAIL: usize = 2 * 12 + 4;

fn values(path: &Path, id: &TableId, bytes: &[u8]) -> solver::Result<Vec<u16>> {
    keep(&mut File::options().write(true).create(true).truncate(false).open(path).unwrap(), bytes);
    let table = Table::open(path, id)?;
    table.get(&[0, 15, 5], Colour::Black)?;
    Ok([table.load(Colour::White)?.to_vec(), table.load(Colour::Black)?.to_vec()].concat())
}

/// The same header and blocks, under an index that agrees with them.
fn sealed(bytes: &[u8], header: usize) -> Option<Vec<u8>> {
    let body = bytes.get(..bytes.len().checked_sub(TAIL)?).filter(|body| body.len() >= header)?;
    let middle = u16::from_le_bytes([bytes[body.len()], bytes[body.len() + 1]]);
    let middle = usize::from(middle).clamp(header, body.len());
    let mut index = Vec::new();
    for block in [header..middle, middle..body.len()] {
        index.extend((block.end as u64).to_le_bytes());
        index.extend(crc32fast::hash(&body[block]).to_le_bytes());
    }
    let checksum = crc32fast::hash(&[&body[..header], &index].concat());
    Some([body, &index, &checksum.to_le_bytes()].concat())
}

#[test]
fn damage_is_refused_and_never_read_as_other_values() {
    let folder = tempfile::tempdir().unwrap();
    let ending = Ending::parse(&Arc::new(Variant::new("4x4".parse().unwrap())), "KRvK").unwrap();
    let table = Tablebase::new(folder.path()).table(&ending, Scoring::default()).unwrap();
    let whole = fs::read(table.path()).unwrap();
    // The magic, the version and the identity's length; the identity; and three sizes.
    let header = 16 + usize::from(whole[12]) + 24;
    assert_eq!(sealed(&whole, header).as_ref(), Some(&whole));

    let path = folder.path().join("mutant");
    let read = |bytes: &[u8]| {
        if let Some(sealed) = sealed(bytes, header) {
            let _ = values(&path, table.id(), &sealed);
        }
        values(&path, table.id(), bytes).map_err(|error| error.to_string().replace(&*path.to_string_lossy(), ""))?;
        assert!(bytes == whole, "a changed table is read");
        Ok(())
    };
    Target {
        name: "table",
        seeds: vec![whole.clone()],
        findings: Vec::new(),
        words: "\0 \0\0\0\0 \x01 \x02 \x7f \x7f\x7f\x7f\x7f ENDLORE\0 KQvK 17x17 dtm rule50",
        executions: 1000,
        read: &read,
    }
    .fuzz();
}
