//! A table is the same bytes however it comes to be built.

use std::{fs, process::Stdio};

use crate::{Desk, Run};

fn table(desk: &Desk, name: &str) -> Vec<u8> {
    fs::read(desk.path(&format!("tables/{name}.table"))).unwrap()
}

#[test]
fn threads_and_vector_width_change_nothing() {
    let built = [("1", "portable"), ("3", "avx2"), ("2", "")].map(|(threads, vectors)| {
        let desk = Desk::new();
        for job in [
            "solve KQvKR",
            "solve KBNvK",
            "solve KRvKB --board 9x8 --metric dtm",
            "induce KRvK --steps 200 -o s.lore",
            "export KRvKN --sample 9999 -o d.parquet",
        ] {
            assert!(
                desk.command(&format!("{job} --threads {threads}"))
                    .env("ENDLORE_VECTORS", vectors)
                    .output()
                    .unwrap()
                    .status
                    .success()
            );
        }
        (
            ["KQvKR-dtc", "KBNvK-dtc", "KRvKB-9x8-dtm"].map(|name| table(&desk, name)),
            desk.read("s.lore"),
            fs::read(desk.path("d.parquet")).unwrap(),
        )
    });
    assert!(built[0] == built[1] && built[1] == built[2]);
}

#[test]
fn a_solve_that_is_killed_again_and_again_resumes() {
    for (job, name) in [
        ("solve KQvKR --metric dtm", "KQvKR-dtm"),
        ("solve KRvKP --board 6x6 --metric dtm --rule50", "KRvKP-6x6-dtm50"),
    ] {
        let desk = Desk::new();
        desk.ok(job);
        let (whole, checkpoint) = (table(&desk, name), desk.path(&format!("tables/{name}.checkpoint")));
        fs::remove_file(desk.path(&format!("tables/{name}.table"))).unwrap();
        let mut resumed = 0;
        while !desk.path(&format!("tables/{name}.table")).exists() {
            let mut child = desk
                .command(&format!("{job} --checkpoint-every 0"))
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
            // Let it write a few more checkpoints.
            let (mut last, mut written) = (None, 0);
            while written < 9 && child.try_wait().unwrap().is_none() {
                let now = fs::read(&checkpoint).ok();
                written += usize::from(std::mem::replace(&mut last, now) != last);
                std::thread::yield_now();
            }
            child.kill().unwrap();
            resumed += usize::from(Run::from(child.wait_with_output().unwrap()).err.contains("resuming"));
        }
        desk.ok(job);
        assert!(resumed > 0 && table(&desk, name) == whole, "{name}: resumed {resumed} times");
    }
}

#[test]
fn a_checkpoint_that_cannot_be_read_is_ignored() {
    let desk = Desk::new();
    desk.ok("solve KvK");
    desk.write("tables/KRvK-dtc.checkpoint", "rubbish");
    desk.write("tables/KRvK-dtc.journal", "rubbish");
    desk.write("tables/.KRvK-dtc.table.abc.partial", "rubbish");
    desk.ok("verify KRvK");
    assert_eq!(desk.list("tables"), ["KRvK-dtc.table", "KvK-dtc.table"]);
}

#[test]
fn processes_that_want_one_table_build_it_once() {
    let desk = Desk::new();
    let start = |_| desk.command("verify KRvKN").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let runs = [0; 4].map(start).map(|child| Run::from(child.wait_with_output().unwrap()));
    assert!(runs.iter().all(|run| run.code == Some(0)));
    assert_eq!(runs.iter().filter(|run| run.err.contains("solving KRvKN")).count(), 1);
    assert!(desk.list("tables").iter().all(|name| name.ends_with(".table") || name.ends_with(".lock")));
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let desk = Desk::new();
    desk.write("old.parquet", "an earlier export");
    desk.ok("solve KRvKN");
    let before = desk.list("tables");
    for job in ["solve KQvKR", "export KRvKN -o old.parquet"] {
        let script = format!("trap '' XFSZ; ulimit -f 400; exec \"$0\" {job} --tables tables -q");
        let mut shell = std::process::Command::new("sh");
        let run = Run::from(
            shell
                .args(["-c", &script])
                .arg(desk.command("").get_program())
                .current_dir(desk.path("."))
                .output()
                .unwrap(),
        );
        assert!(run.code == Some(2) && run.err.contains("too large"), "{job}: {}", run.err);
    }
    assert_eq!((desk.read("old.parquet"), desk.list(".").len()), ("an earlier export".into(), 2));
    let after = desk.list("tables");
    assert!(
        before.iter().all(|name| after.contains(name))
            && !after.iter().any(|name| name.starts_with('.') || name.ends_with("journal"))
    );
    desk.ok("verify KQvKR --all");
}
