//! A user's own words stay words in every file that is written.

use endlore::games::{Letters, scores};

use crate::Desk;

/// Text that would be a formula in a spreadsheet, markup in a page, and the end of a comment or a tag in PGN.
const LABEL: &str = r#"=1+1, </svg></script><img src=x> & \"] } 1-0 {"#;

fn desk() -> Desk {
    let desk = Desk::new();
    let goals = format!("goal \"{LABEL}\" safe(3) and edged\ngoal safe(3) minimise room(k)");
    let feature = format!("feature edged \"{LABEL}\" = edge(k) == 0");
    desk.write("<img src=x>.lore", format!("ending KRvK\nboard 5x5\nhorizon 4\n{feature}\n{goals}"));
    desk.write("c.lore", feature);
    let tags = format!("[White \"{LABEL}x\"]\n[Event \"{LABEL}x\"]").replace("\\\"]", "\\\"");
    desk.write("g.pgn", format!("{tags}\n[FEN \"8/8/8/3k4/8/8/3PK3/8 w\"]\n1. d4 *"));
    desk
}

#[test]
fn pages_and_pictures_hold_no_markup_of_the_users() {
    let desk = desk();
    for line in [
        "lesson '<img src=x>.lore'",
        "compare KRvK '<img src=x>.lore' --board 5x5",
        "chart 'k4/5/5/5/1R2K w' --board 5x5 --strategy '<img src=x>.lore'",
        "chart 'k4/5/5/5/1R2K w' --board 5x5 --concepts c.lore --show 'edge(k) <1 #<img src=x>'",
        "landmarks KRvK --board 5x5 --concepts c.lore",
        "worksheet --games g.pgn --count 1",
    ] {
        let run = desk.run(&format!("{line} -o -"));
        assert!(run.out.contains("<svg"), "{line}: {}", run.err);
        assert!(!run.out.contains("<img src=x"), "{line}");
    }
}

#[test]
fn no_cell_of_a_csv_is_a_formula() {
    let text = desk().ok("export KRvK --board 5x5 --strategy '<img src=x>.lore' --features=-edge(k) -o -");
    assert!(text.contains("=1+1, "));
    assert!(!text.contains(",=") && !text.contains(",\"=") && !text.contains(",-edge"));
}

#[test]
fn games_that_quote_the_user_read_again() {
    let desk = desk();
    desk.ok("worksheet --games g.pgn --count 1 -o sheet.pgn");
    desk.ok("annotate g.pgn -o marked.pgn");
    for name in ["sheet.pgn", "marked.pgn"] {
        let text = desk.read(name);
        let games =
            scores(text.as_bytes()).flat_map(|score| score.unwrap().games(&Default::default(), &Letters::default()));
        assert_eq!(games.map(Result::unwrap).count(), 1, "{text}");
    }
}
