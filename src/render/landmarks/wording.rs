//! What is said of landmarks, in the terminal and on their page.

use serde::Serialize;

use crate::{
    games::notation::numbered,
    mining::landmarks::{Landmark, Map},
    render::{diagram, method::list, words},
    solver::{Board, Colour, Piece, Square},
};

/// The plies of a line that the terminal shows.
const SHOWN_PLIES: usize = 11;

/// One landmark in words.
#[derive(Serialize)]
pub(in crate::render) struct Caption {
    /// Its place in the list, from 1.
    pub number: usize,
    /// Its name, or else its men.
    pub title: String,
    /// Its men, after its name if it has one. Several landmarks may share a name.
    pub heading: String,
    pub traffic: String,
    pub depth: u32,
    /// Sentences about its men, its name and where it leads.
    pub notes: Vec<String>,
    /// Those of them that are about the pawn's file.
    pub files: Vec<String>,
    /// The first moves of its line.
    pub line: String,
    /// Its pattern in the `.lore` language.
    pub pattern: String,
}

impl Caption {
    pub fn all(map: &Map) -> Vec<Caption> {
        map.landmarks.iter().enumerate().map(|(place, landmark)| Caption::new(place + 1, landmark)).collect()
    }

    fn new(number: usize, landmark: &Landmark) -> Caption {
        let mut notes = Vec::new();
        if let Some(name) = &landmark.name {
            notes.push(format!("It matches the concept `{}`.", name.concept));
        }
        notes.extend(left_out(landmark));
        let files = Vec::from_iter(slide(landmark).into_iter().chain(failure(landmark)));
        notes.extend(files.clone());
        let wish = if landmark.would_rather_pass { ", and would rather pass" } else { "" };
        notes.push(match landmark.position.is_mate() {
            true => "Black is mated.".into(),
            false => format!("Black, to move, loses in {}{wish}.", words::counted(landmark.depth, "move")),
        });
        notes.extend(ways(landmark));
        let men = landmark.pattern.to_string();
        let name = landmark.name.as_ref().map(|name| words::capitalised(&name.title));
        Caption {
            number,
            heading: name.as_ref().map_or(men.clone(), |name| format!("{name} ({men})")),
            title: name.unwrap_or(men),
            traffic: share(landmark.traffic),
            depth: landmark.depth,
            notes,
            files,
            line: opening(landmark),
            pattern: landmark.pattern.formula().on_one_line().to_string(),
        }
    }
}

/// A share from 0 to 1 as a percentage.
fn share(share: f64) -> String {
    const WHOLE: u64 = 1_000_000;
    words::percent((share * WHOLE as f64).round() as u64, WHOLE)
}

fn left_out(landmark: &Landmark) -> Option<String> {
    let board = landmark.position.board();
    let name = |(piece, square): (Piece, Square)| format!("{}{}", piece.symbol(), board.name(square));
    let others = Vec::from_iter(landmark.left_out().map(name));
    (!others.is_empty()).then(|| format!("The other men vary; its commonest position has {}.", others.join(" and ")))
}

fn slide(landmark: &Landmark) -> Option<String> {
    let board = landmark.position.board();
    let files = landmark.pattern.files();
    let mirrored = Vec::from_iter(files.iter().rev().map(|file| board.files() - 1 - file));
    let (piece, _) = landmark.pattern.pawn()?;
    let has_both_colours = landmark.position.men().iter().any(|man| man.0 == piece.swapped());
    let pawn = if has_both_colours { format!("{}'s pawn", piece.colour) } else { "the pawn".into() };
    let verb = if landmark.pattern.slides() { "It slides with" } else { "It is seen only with" };
    let mut sentence = format!("{verb} {pawn} on {}", named_files(board, &files, "and"));
    if mirrored != files {
        sentence += &format!("; mirrored, on {}", named_files(board, &mirrored, "and"));
    }
    Some(sentence + ".")
}

fn failure(landmark: &Landmark) -> Option<String> {
    let files = named_files(landmark.position.board(), &landmark.fails_on, "or");
    (!landmark.fails_on.is_empty()).then(|| format!("Moved to {files}, the same position is no win."))
}

/// Some ascending files, as in `file c`, `files b to g` or `files b, d, e and g`.
fn named_files(board: Board, files: &[usize], conjunction: &str) -> String {
    let mut parts = Vec::new();
    for run in files.chunk_by(|file, next| file + 1 == *next) {
        match *run {
            [first, _, .., last] => parts.push(format!("{} to {}", board.file_name(first), board.file_name(last))),
            _ => parts.extend(run.iter().map(|&file| board.file_name(file))),
        }
    }
    let noun = if files.len() == 1 || (conjunction == "or" && parts.len() == files.len()) { "file" } else { "files" };
    format!("{noun} {}", list(parts, conjunction))
}

fn ways(landmark: &Landmark) -> Option<String> {
    let mut ways = Vec::new();
    for way in &landmark.leads_to {
        ways.push(format!("landmark {} on {:.0}% of its lines", way.landmark + 1, 100.0 * way.share));
    }
    (!ways.is_empty()).then(|| format!("It leads to {}.", ways.join("; ")))
}

/// How the starts were chosen and the traffic was counted, or why there are no landmarks.
pub(super) fn method(map: &Map) -> Vec<String> {
    if map.wins == 0 {
        let mut sentences =
            vec![format!("White, to move, wins no position of {}, so it has no landmarks.", map.ending)];
        if map.ending.side(Colour::Black).count() > 1 && map.ending.swapped() != map.ending {
            sentences.push(format!("For Black's wins, if he has any, ask for {}.", map.ending.swapped()));
        }
        return sentences;
    }
    let wins = words::grouped(map.wins);
    let chosen = match (&map.from, map.least_depth) {
        (Some(condition), _) => format!("those in which `{condition}` holds"),
        (None, depth) => format!("those of depth {} or more", depth.unwrap_or(1)),
    };
    let starts = format!("The starts are {} of White's {wins} wins: {chosen}.", words::grouped(map.starts));
    if map.starts == 0 {
        return vec![starts, "With no starts there are no landmarks.".into()];
    }
    let lines = words::grouped(map.sampled_lines);
    let counted = if map.landmarks.is_empty() {
        "Their best lines end at once or never crowd together, so there are no landmarks.".into()
    } else if map.is_exact {
        format!(
            "Traffic is the exact share of their best lines. The ways between landmarks are from {lines} sampled lines."
        )
    } else {
        format!("Traffic is the share of their best lines, estimated from {lines} sampled lines.")
    };
    vec![starts, counted, format!("Depth is {}.", words::scoring(map.scoring))]
}

/// Each landmark as a board of the men that matter, with its caption beside it.
pub fn text(map: &Map) -> String {
    let mut text = method(map).join("\n") + "\n";
    for (landmark, caption) in map.landmarks.iter().zip(Caption::all(map)) {
        let men = landmark.pattern.men();
        let symbol = |square| men.iter().find(|man| man.1 == square).map_or('.', |man| man.0.symbol()).into();
        let board = diagram::grid(landmark.position.board(), symbol);
        let mut notes = caption.notes;
        notes.push(landmark.position.to_string());
        notes.push(caption.line);
        text += &format!("\n{}. {}: traffic {}\n", caption.number, caption.heading, caption.traffic);
        text += &side_by_side(&board, &notes);
        text += &format!("    {}\n", caption.pattern);
    }
    text
}

/// The first moves of a landmark's line.
fn opening(landmark: &Landmark) -> String {
    let mut moves = numbered(&landmark.position, &landmark.line);
    if moves.len() > SHOWN_PLIES + 1 {
        moves.truncate(SHOWN_PLIES);
        moves.push("...".into());
    }
    moves.join(" ")
}

fn side_by_side(board: &str, notes: &[String]) -> String {
    let ranks: Vec<&str> = board.lines().collect();
    let mut rows = Vec::new();
    for place in 0..ranks.len().max(notes.len()) {
        rows.push(words::row(ranks.get(place).unwrap_or(&""), notes.get(place).map(|note| format!("  {note}"))));
    }
    words::columns(&rows, 0..0)
}
