//! A goal's picture: a typical position, and beside it a small board for each zone.
//!
//! Zones overlap, and several shadings on one board cannot be told apart, least of all in black and white.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{bounds::posted_slots, phrases::kind};
use crate::{
    analysis::method::{Example, Start},
    mining::{concept::Picture, lore::Zone},
    render::{
        diagram::{self, Overlay},
        templates,
        words::capitalised,
    },
    solver::{BLACK_KING, Colour, Ending, Piece, Position, Square},
};

/// A zone of more squares than this would bury a study's board in circles.
const LARGEST_MARKED: usize = 16;
/// The columns that the boards of a text picture may take up.
const TEXT_WIDTH: usize = 100;

/// A goal's picture, ready to be drawn.
#[derive(Clone, Debug)]
pub struct Drawing {
    position: Position,
    pen: Vec<Square>,
    panels: Vec<Panel>,
}

/// One zone, with the man who must be in it and any that it slides with.
#[derive(Clone, Debug)]
struct Panel {
    owner: String,
    title: String,
    slides: bool,
    zone: Vec<Square>,
    men: Vec<(Piece, Square)>,
}

/// One zone of a goal's picture, as squares.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedZone {
    /// The letter of the man who must stand in it, as in a FEN; or `pen`, if it holds Black's pen.
    pub man: String,
    /// Its caption.
    pub title: String,
    /// Its squares.
    pub squares: Vec<String>,
    /// Whether it moves with the picture's anchor.
    pub slides: bool,
}

#[derive(Serialize)]
struct PictureView {
    title: String,
    files: usize,
    ranks: usize,
    board: String,
    panels: Vec<PanelView>,
}

#[derive(Serialize)]
struct PanelView {
    caption: String,
    board: String,
}

impl Panel {
    fn caption(&self) -> String {
        format!("{}{}", self.title, if self.slides { ", slides" } else { "" })
    }
}

fn panel_title(ending: &Ending, slot: usize) -> String {
    let man = ending.men()[slot];
    let side = if man.colour == Colour::Black { "black " } else { "" };
    capitalised(&format!("{side}{}", kind(ending, man)))
}

impl Drawing {
    /// A sliding zone is drawn from the anchor's square in the example.
    pub(super) fn new(ending: &Ending, picture: &Picture, example: &Example) -> Drawing {
        let board = ending.board();
        let placed = |slot: usize| (ending.men()[slot], example.squares[slot]);
        let panel = |title: String, slot: usize, zone: &Zone| {
            let can_stand = |square| !ending.men()[slot].is_pawn() || ending.variant().holds_pawn(square);
            let holds =
                |&square: &Square| can_stand(square) && zone.holds(board, square, example.squares[picture.anchor]);
            let mut men = vec![placed(slot)];
            men.extend(zone.slides().then(|| placed(picture.anchor)));
            let owner = ending.men()[slot].symbol().into();
            Panel { owner, title, slides: zone.slides(), zone: (0..board.squares()).filter(holds).collect(), men }
        };
        let mut panels = Vec::new();
        for slot in posted_slots(picture) {
            panels.push(panel(panel_title(ending, slot), slot, &picture.zones[slot]));
        }
        if picture.pen.bounds() > 0 {
            panels.push(Panel { owner: "pen".into(), ..panel("Pen's limit".into(), BLACK_KING, &picture.pen) });
        }
        Drawing { position: example.position.clone(), pen: example.pen.clone(), panels }
    }

    /// The anchor's zone comes first, since the others are read from it.
    pub(super) fn of_start(ending: &Ending, start: &Start) -> Drawing {
        let placed = |slot: usize| (ending.men()[slot], start.squares[slot]);
        let mut zones = Vec::from_iter(&start.zones);
        zones.sort_by_key(|zone| zone.slot != start.anchor);
        let mut panels = Vec::new();
        for zone in zones {
            let mut men = vec![placed(zone.slot)];
            men.extend(zone.slides.then(|| placed(start.anchor)));
            panels.push(Panel {
                owner: ending.men()[zone.slot].symbol().into(),
                title: panel_title(ending, zone.slot),
                slides: zone.slides,
                zone: zone.squares.clone(),
                men,
            });
        }
        Drawing { position: start.example.clone(), pen: Vec::new(), panels }
    }

    /// Its typical position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub(super) fn pen(&self) -> Vec<String> {
        self.names(&self.pen)
    }

    pub(super) fn zones(&self) -> Vec<WordedZone> {
        let zone = |panel: &Panel| WordedZone {
            man: panel.owner.clone(),
            title: panel.title.clone(),
            squares: self.names(&panel.zone),
            slides: panel.slides,
        };
        self.panels.iter().map(zone).collect()
    }

    fn names(&self, squares: &[Square]) -> Vec<String> {
        squares.iter().map(|&square| self.position.board().name(square)).collect()
    }

    /// The typical position alone as SVG, with its pen dotted.
    pub fn position_svg(&self) -> String {
        diagram::overlaid(&self.position, &Overlay::pen(self.position.board(), &self.pen))
    }

    /// The whole picture as SVG.
    pub fn svg(&self) -> String {
        let board = self.position.board();
        let panel = |panel: &Panel| PanelView {
            caption: panel.caption(),
            board: diagram::zone(board, &panel.men, &panel.caption(), &panel.zone),
        };
        let view = PictureView {
            title: self.position.to_string(),
            files: board.files(),
            ranks: board.ranks(),
            board: self.position_svg(),
            panels: self.panels.iter().map(panel).collect(),
        };
        templates::render("picture.svg", &view).expect("the template reads only what the view has")
    }

    /// A PGN comment that marks the smallest zones, one in each of lichess's colours, and says which is which. A square
    /// takes one mark, so where zones overlap the smaller shows.
    pub fn pgn_comment(&self) -> String {
        let board = self.position.board();
        let mut panels: Vec<&Panel> = self.panels.iter().filter(|panel| panel.zone.len() <= LARGEST_MARKED).collect();
        panels.sort_by_key(|panel| panel.zone.len());
        let mut legend = Vec::new();
        let mut marks = BTreeMap::new();
        for (panel, colour) in panels.iter().zip(["Green", "Blue", "Yellow", "Red"]) {
            legend.push(format!("{colour}: {}.", panel.title.to_lowercase()));
            for &square in &panel.zone {
                marks.entry(square).or_insert(format!("{}{}", &colour[..1], board.name(square)));
            }
        }
        if marks.is_empty() {
            return String::new();
        }
        format!("The zones are marked. {} [%csl {}]", legend.join(" "), Vec::from_iter(marks.into_values()).join(","))
    }

    /// The picture as boards side by side. The pen's squares are `o`, and a zone's are `*`.
    pub fn text(&self) -> String {
        let board = self.position.board();
        let grid = |men: &[(Piece, Square)], marked: &[Square], mark: char| {
            diagram::grid(board, |square| {
                let man = men.iter().find(|&&(_, place)| place == square).map(|(man, _)| man.symbol());
                man.unwrap_or(if marked.contains(&square) { mark } else { '.' }).into()
            })
        };
        let mut blocks =
            vec![format!("    {} to move\n{}", self.position.turn(), grid(self.position.men(), &self.pen, 'o'))];
        for panel in &self.panels {
            blocks.push(format!("    {}\n{}", panel.caption(), grid(&panel.men, &panel.zone, '*')));
        }
        let width = 1 + blocks.iter().flat_map(|block| block.lines()).map(str::len).max().unwrap_or(0);
        let mut text = String::new();
        for row in blocks.chunks((TEXT_WIDTH / width).max(1)) {
            for line in 0..board.ranks() + 2 {
                let cell = |block: &String| format!("{:width$}", block.lines().nth(line).unwrap_or_default());
                text += row.iter().map(cell).collect::<String>().trim_end();
                text += "\n";
            }
        }
        text
    }
}
