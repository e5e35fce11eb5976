//! Bad input gets one clear line and exit code 2, and leaves nothing behind.

use crate::Desk;

#[test]
fn each_mistake_is_named() {
    let desk = Desk::new();
    desk.write("file", "kept");
    desk.write("plain.lore", "ending KRvK");
    std::fs::create_dir_all(desk.path("taken/report.html")).unwrap();
    for (line, cause) in [
        ("mine KRvQ -o out", "exactly one king"),
        ("mine KZvK -o out", "letter Z"),
        ("mine KRvK -o file", "not a folder"),
        ("mine KRvK -o file/below", "cannot make the folder"),
        ("mine KRvK -o taken", "names a folder"),
        ("mine KRvK -o out/deep --no-solve", "--no-solve"),
        ("mine KRvK -o out --features nothing", "`nothing` is not defined"),
        ("mine KRvK -o out --budget=-1", "--budget takes seconds"),
        ("solve KQRvKRB --board 20x20", "of memory"),
        ("solve KRvK --board 8y8", "not a board"),
        ("solve KRvK --metric dtx", "dtc, dtm or dtz"),
        ("solve KXvK --man X=fW", "direction modifier"),
        ("solve KRvK --tables file", "is a file"),
        ("probe 8/8/8/8 w", "4 ranks"),
        ("probe '4k3/8/8/8/8/8/8/K3R3 w'", "Black is in check with White to move"),
        ("probe '8/2k5/8/8/8/8/8/R3K3 w Q - 0 1'", "castling"),
        ("probe 'rnbqkbnr/8/8/8/8/8/8/RNBQKBNR w'", "up to 6 men"),
        ("probe --file absent", "absent"),
        ("export KRvK -o absent/x.parquet", "there is no folder absent"),
        ("export KRvK -o taken", "names a folder"),
        ("export KRvK -o x.xlsx", "Parquet"),
        ("export KRvK -o x.parquet --where edge(k)", "--where:1:1: expected a condition"),
        ("export KRvK -o x.parquet --shard 3/2", "I/N"),
        ("learn KRvK --target reslut -o x.lore", "`reslut` is not defined"),
        ("learn file -o x.lore", "file"),
        ("export KRvK -o x.csv --split 2", "share"),
        ("export KRvK -o x.csv --split 0.6 --validation 0.4", "`train` would be empty"),
        ("export KRvK -o x.csv --split 'edge(k) > 3'", "`test` would be empty"),
        ("export KRvK -o x.csv --split depth", "--split-by depth"),
        ("export KRvK -o x.csv --split KQvK", "no KQvK to hold out"),
        ("export KRvK -o x.csv --split-by ending", "needs 2 different endings"),
        ("export KRvK,KvKR -o x.csv --split 0.2", "both sides"),
        ("export KRvK,krk -o x.csv", "listed twice"),
        ("export KRvK -o x.csv --augment", ".npz"),
        ("export KRvK -o x.npz --fen", "planes have"),
        ("export KRvK -o file --shards 2", "not a folder"),
        ("export KRvK -o x.csv --features moved(K)", "speaks of a move"),
        ("annotate absent.pgn", "absent.pgn"),
        ("annotate file -o file", "is the input"),
        ("annotate file --letters xx", "xx"),
        ("chart '7k/8/8/8/8/8/8/R6K w' --vary q", "q"),
        ("check plain.lore", "rules"),
        ("compare KRvK kqk-staged", "KQvK"),
        ("probe '7k/8/8/8/8/8/8/R6K w' --syzygy absent", "absent"),
        ("study '7k/8/8/8/8/8/8/R6K w' --stipulation soon", "soon"),
        ("test KRvK nothing", "`nothing` is not defined"),
        ("learn file -o file", "is the input"),
        ("induce KRvK -o absent/x.lore", "there is no folder"),
        ("induce KRvK --concepts plain.lore -o plain.lore", "is the input"),
        ("probe plain.lore", "--file"),
        ("solve KXvK --man X=WF --man X=N", "already stands for WF"),
        ("prove plain.lore", "horizon"),
        ("prove krk-nonsense", "krk-induced"),
        ("survey KRvK --boards 8..4 -o out", "must grow"),
    ] {
        let run = desk.run(line);
        assert_eq!((run.code, run.err.lines().count(), &*run.out), (Some(2), 1, ""), "{line}: {}", run.err);
        assert!(run.err.starts_with("error: ") && run.err.contains(cause), "{line}: {}", run.err);
        assert_eq!(
            [desk.list("."), desk.list("taken")].concat(),
            ["file", "plain.lore", "taken", "report.html"],
            "{line}"
        );
    }
    assert_eq!(desk.read("file"), "kept");
}

#[test]
fn a_task_for_popper_with_no_negative_example_is_refused() {
    let desk = Desk::new();
    let run = desk.run("export KRvK -o out --popper --turn white --quiet");
    assert!(run.code == Some(2) && run.err.contains("nothing to learn"), "{}", run.err);
    assert_eq!(desk.list("."), ["tables"]);
}

#[test]
fn a_damaged_table_is_a_failed_check() {
    let desk = Desk::new();
    desk.ok("solve KRvK");
    let bytes = std::fs::read(desk.path("tables/KRvK-dtc.table")).unwrap();
    desk.write("tables/KRvK-dtc.table", &bytes[..bytes.len() - 1]);
    for line in ["probe 8/8/8/3k4/8/8/8/KR6", "verify KRvK", "solve KRvKN", "export KRvK -o x.parquet"] {
        let run = desk.run(line);
        assert!(run.code == Some(1) && run.out.is_empty() && run.err.contains("KRvK-dtc.table"), "{line}: {}", run.err);
    }
    assert_eq!(desk.list("."), ["tables"]);
}
