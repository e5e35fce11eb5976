//! Tables of data as people save them. Most cases are in `data_cases.txt`.

use std::{fs, io::Write, path::Path, process::Stdio};

use crate::{Desk, Run, game_cases::faults};

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_files(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[test]
fn each_case_gets_its_answer() {
    let desk = Desk::new();
    copy_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/faults"), desk.0.path());
    let cases = include_str!("data_cases.txt").split("\n\n").skip(1);
    let faults: Vec<String> = cases.flat_map(|case| faults(&desk, case)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn the_order_of_columns_decides_nothing() {
    let desk = Desk::new();
    desk.write("one.csv", "age,weight,result\n1,10,win\n2,50,draw\n");
    desk.write("other.csv", "result,weight,age\nwin,10,1\ndraw,50,2\n");
    assert_eq!(desk.ok("learn one.csv --exact"), desk.ok("learn other.csv --exact"));
}

#[test]
fn an_exported_column_that_reads_the_oracle_is_left_out() {
    let desk = Desk::new();
    desk.ok("export KRvK --board 4x4 --features=-depth -o rows.csv");
    let notices = desk.run("learn rows.csv --target result").err;
    assert!(notices.contains("left out `(-depth)`") && !notices.contains("changed"), "{notices}");
}

#[test]
fn a_csv_file_that_was_changed_is_read_with_a_notice() {
    let desk = Desk::new();
    desk.ok("export KRvK --board 4x4 -o rows.csv");
    desk.write("rows.csv", desk.read("rows.csv").replacen(",win,", ",draw,", 1));
    let run = desk.run("learn rows.csv");
    assert!(run.code == Some(0) && run.err.contains("rows.csv has changed since it was exported"), "{}", run.err);
}

#[test]
fn parts_must_have_one_header() {
    let desk = Desk::new();
    fs::create_dir(desk.path("parts")).unwrap();
    desk.write("parts/1.csv", "gap,age,result\n1,9,win\n");
    desk.write("parts/2.csv", "gap,age,result\n5,9,draw\n");
    assert_eq!(desk.json("learn parts --exact")["rows"], 2);
    desk.write("parts/3.csv", "age,gap,result\n9,5,draw\n");
    let run = desk.run("learn parts --exact");
    assert!(run.code == Some(2) && run.err.contains("3.csv"), "{}", run.err);
}

#[test]
fn the_folders_of_csv_parts_give_columns() {
    let desk = Desk::new();
    for (side, result) in [("far%20off", "win"), ("near", "draw"), ("__HIVE_DEFAULT_PARTITION__", "loss")] {
        fs::create_dir_all(desk.path(&format!("parts/side={side}"))).unwrap();
        desk.write(&format!("parts/side={side}/0.csv"), format!("1,{result}\n2,{result}\n\n"));
    }
    let rules = desk.ok("learn parts --exact --target column_2");
    assert!(
        rules.contains("6 rows, 0 wrong") && rules.contains("side_is_far_off") && !rules.contains("HIVE"),
        "{rules}"
    );
}

#[test]
#[cfg(unix)]
fn a_pipe_is_read_from_its_first_byte() {
    let desk = Desk::new();
    let mut command = desk.command("learn /dev/stdin --exact");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"distance,result\n1,win\n5,draw\n").unwrap();
    let run = Run::from(child.wait_with_output().unwrap());
    assert!(run.out.contains("distance >= 5") || run.out.contains("distance == 5"), "{}{}", run.out, run.err);
}

#[test]
fn a_label_stays_text_in_csv() {
    let desk = Desk::new();
    desk.write("own.lore", "ending KRvK\nboard 4x4\nhorizon 1\ngoal \"=SUM(1,\\\"2\\\")\" safe(1)");
    desk.ok("export KRvK --board 4x4 --turn white --strategy own.lore -o rows.csv");
    let text = desk.read("rows.csv");
    assert!(!text.contains(",=") && !text.contains("\"="), "{text}");
    assert_eq!(desk.json("learn rows.csv")["rows"], text.lines().count() - 1);
}

#[test]
fn limits_are_stated_and_kept() {
    let desk = Desk::new();
    let refusal = |line: &str| {
        let run = Run::from(desk.command(line).env("ENDLORE_MEMORY_GIB", "0.02").output().unwrap());
        assert_eq!(run.code, Some(2), "{line}: {}", run.out);
        run.err
    };
    desk.write("wide.csv", ("1,".repeat(20_000) + "1\n").repeat(3));
    assert!(refusal("learn wide.csv").contains("the limit is 20000"));

    let row = |number: usize| format!("v{},", number % 100).repeat(1000) + ["win\n", "draw\n"][number / 100];
    desk.write("texts.csv", String::from_iter((0..200).map(row)));
    assert!(refusal("learn texts.csv").contains("holding the dataset"));

    let nested = "count(a in a1..h8: count(b in a1..h8: distance(k, a) + distance(R, b) == 5) > 9) > 3";
    assert!(refusal(&format!("find KRvK --where '{nested}'")).contains("evaluating the formulas"));
}
