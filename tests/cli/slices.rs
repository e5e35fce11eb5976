//! Plans, refusals, and solving by slices from the shell.

use std::{fs, process::Stdio};

use crate::{Desk, Run};

/// A table that is just large enough to be solved by slices.
const SOLVE: &str = "solve KNNPvK --board 6x6 --lean";

#[test]
fn a_plan_builds_nothing_and_lists_each_file_after_its_needs() {
    let desk = Desk::new();
    let plan = desk.json("solve KRPvKR --lean --plan");
    let mut files = Vec::new();
    for task in plan["tasks"].as_array().unwrap() {
        assert!(task["needs"].as_array().unwrap().iter().all(|need| files.contains(&need)), "{task}");
        files.push(&task["file"]);
    }
    assert!(files.contains(&&"KRNvKR-wdl.results".into()) && files.contains(&&"KRPvKR-dtc-wd.slice".into()));
    assert_eq!(files[files.len() - 1], "KRPvKR-dtc.table");
    assert!(desk.ok("solve KRPvKR --plan").contains("of one core"));
    assert!(desk.list("tables").is_empty());
}

#[test]
fn a_job_that_cannot_fit_the_disk_is_refused_at_once() {
    let desk = Desk::new();
    let mut command = desk.command("solve KQRvKBN --board 26x26");
    let run = Run::from(command.env("ENDLORE_MEMORY_GIB", "1e12").output().unwrap());
    assert!(run.code == Some(2) && run.err.contains("of disk, and"), "{}", run.err);
    assert!(desk.list("tables").is_empty());
}

#[test]
fn a_kill_loses_only_the_slice_in_hand() {
    let table = "tables/KNNPvK-6x6-dtc.table";
    let calm = Desk::new();
    calm.ok(SOLVE);

    let desk = Desk::new();
    let first = "KNNPvK-6x6-dtc-wa.slice";
    let mut child = desk.command(SOLVE).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !desk.path(&format!("tables/{first}")).exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let rerun = desk.run(SOLVE);
    assert!(rerun.code == Some(0) && !rerun.err.contains("pawns=wa"), "{}", rerun.err);
    assert!(fs::read(desk.path(table)).unwrap() == fs::read(calm.path(table)).unwrap());
    assert!(!desk.list("tables").iter().any(|name| name.ends_with(".slice")));
}
