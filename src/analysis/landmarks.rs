//! An ending's landmarks, as plain values for scripts.

use serde::Serialize;

use crate::{
    games::notation::uci,
    mining::landmarks::{Landmark, Map},
    solver::Scoring,
};

/// What `landmarks --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Gazetteer {
    /// The ending's name.
    pub ending: String,
    /// What best play and depths count to.
    #[serde(flatten)]
    pub scoring: Scoring,
    /// The positions that White, to move, wins.
    pub wins: u64,
    /// Those of them that the lines start from.
    pub starts: u64,
    /// The condition that chose the starts. With no wins there is none.
    pub from: Option<String>,
    /// Whether traffic counts every line, or a sample.
    pub exact: bool,
    /// The lines in which the landmarks and the ways between them were found.
    pub sampled_lines: usize,
    /// The landmarks, busiest first.
    pub landmarks: Vec<Entry>,
}

/// One landmark.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its commonest position. Black is to move.
    pub fen: String,
    /// The share of best lines that pass through it, from 0 to 1.
    pub traffic: f64,
    /// The depth of that position.
    pub depth: u32,
    /// A best line from that position, in UCI.
    pub line: Vec<String>,
    /// The concept that picks it out.
    pub name: Option<String>,
    /// That concept as a player would say it.
    pub title: Option<String>,
    /// The landmarks that its lines reach next, by their places in the list, counted from 0.
    pub leads_to: Vec<usize>,
    /// The men that matter, such as `Kc6 Qa5 kb8 rb7`.
    pub men: String,
    /// The same as a condition in the `.lore` language.
    pub pattern: String,
    /// Whether Black would last longer in that position if he could pass.
    pub would_rather_pass: bool,
    /// The files on which its first pawn may stand, mirror images aside.
    pub files: Vec<String>,
    /// The files on which that position would be no win, if it were moved there with the pawn.
    pub fails_on: Vec<String>,
}

impl Gazetteer {
    /// Lists a map's landmarks.
    pub fn new(map: &Map) -> Gazetteer {
        Gazetteer {
            ending: map.ending.to_string(),
            scoring: map.scoring,
            wins: map.wins,
            starts: map.starts,
            from: map.from.clone().or(map.least_depth.map(|depth| format!("depth >= {depth}"))),
            exact: map.is_exact,
            sampled_lines: map.sampled_lines,
            landmarks: map.landmarks.iter().map(Entry::new).collect(),
        }
    }
}

impl Entry {
    fn new(landmark: &Landmark) -> Entry {
        let board = landmark.position.board();
        let names = |files: &[usize]| files.iter().map(|&file| board.file_name(file)).collect();
        Entry {
            fen: landmark.position.to_string(),
            traffic: landmark.traffic,
            depth: landmark.depth,
            line: landmark.line.iter().map(|&played| uci(board, played)).collect(),
            name: landmark.name.as_ref().map(|name| name.concept.clone()),
            title: landmark.name.as_ref().map(|name| name.title.clone()),
            leads_to: landmark.leads_to.iter().map(|way| way.landmark).collect(),
            men: landmark.pattern.to_string(),
            pattern: landmark.pattern.formula().on_one_line().to_string(),
            would_rather_pass: landmark.would_rather_pass,
            files: names(&landmark.pattern.files()),
            fails_on: names(&landmark.fails_on),
        }
    }
}
