//! Where a map's cards and arrows go.
//!
//! Cards stand in rows, each above all that it leads to. An arrow that passes a row has a lane of its own there, so it
//! never runs behind a card. Rows are filled from the bottom, each in the order of what its things lead to.

use crate::mining::landmarks::Landmark;

pub(super) const CARD_WIDTH: f64 = 168.0;
const LANE_WIDTH: f64 = 6.0;
const GAP: f64 = 20.0;
const MOST_IN_A_ROW: usize = 5;

/// A card's place. `x` is its centre, counted from the middle of the map, and rows count from the bottom.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub x: f64,
    pub row: usize,
}

/// An arrow's way down.
pub(super) struct Route {
    pub from: usize,
    pub to: usize,
    /// The share of the first landmark's lines that take it.
    pub share: f64,
    /// Its `x` in each row that it passes, from the bottom up.
    pub lanes: Vec<f64>,
}

/// A place for each landmark, and a route for each way between them.
pub(super) struct Layout {
    pub cards: Vec<Place>,
    pub routes: Vec<Route>,
    pub rows: usize,
    /// The width of the widest row.
    pub width: f64,
}

/// Something that takes room in a row.
struct Tenant {
    kind: TenantKind,
    wanted_x: f64,
    width: f64,
}

enum TenantKind {
    Card(usize),
    Lane(usize),
}

impl Layout {
    pub fn new(landmarks: &[Landmark]) -> Layout {
        let cards = in_rows(landmarks);
        let mut routes = Vec::new();
        for (from, landmark) in landmarks.iter().enumerate() {
            for way in &landmark.leads_to {
                routes.push(Route { from, to: way.landmark, share: way.share, lanes: Vec::new() });
            }
        }
        let rows = cards.iter().map(|card| card.row + 1).max().unwrap_or(0);
        let mut layout = Layout { cards, routes, rows, width: 0.0 };
        for row in 0..rows {
            layout.fill(row);
        }
        layout
    }

    /// Where a route is in the highest row that has been filled.
    fn top_of(&self, route: &Route) -> f64 {
        route.lanes.last().copied().unwrap_or(self.cards[route.to].x)
    }

    /// Where a route leaves its first card. Those that share an edge are spread along it, in the order of where they go.
    pub fn exit(&self, route: &Route) -> f64 {
        let sharing = Vec::from_iter(self.routes.iter().filter(|other| other.from == route.from));
        let to_the_left = sharing.iter().filter(|other| self.top_of(other) < self.top_of(route)).count();
        along_edge(self.cards[route.from].x, to_the_left, sharing.len())
    }

    /// Where a route meets its last card, likewise.
    pub fn entrance(&self, route: &Route) -> f64 {
        let comes_from = |route: &Route| route.lanes.first().copied().unwrap_or(self.cards[route.from].x);
        let sharing = Vec::from_iter(self.routes.iter().filter(|other| other.to == route.to));
        let to_the_left = sharing.iter().filter(|other| comes_from(other) < comes_from(route)).count();
        along_edge(self.cards[route.to].x, to_the_left, sharing.len())
    }

    fn tenants(&self, row: usize) -> Vec<Tenant> {
        let mut tenants = Vec::new();
        for card in (0..self.cards.len()).filter(|&card| self.cards[card].row == row) {
            let below = Vec::from_iter(self.routes.iter().filter(|route| route.from == card));
            let wanted_x = below.iter().map(|route| self.top_of(route)).sum::<f64>() / below.len().max(1) as f64;
            tenants.push(Tenant { kind: TenantKind::Card(card), wanted_x, width: CARD_WIDTH });
        }
        for (number, route) in self.routes.iter().enumerate() {
            if self.cards[route.to].row < row && row < self.cards[route.from].row {
                tenants.push(Tenant {
                    kind: TenantKind::Lane(number),
                    wanted_x: self.top_of(route),
                    width: LANE_WIDTH,
                });
            }
        }
        tenants.sort_by(|a, b| a.wanted_x.total_cmp(&b.wanted_x));
        tenants
    }

    /// Sets a row's tenants side by side, centred, which keeps the map narrow.
    fn fill(&mut self, row: usize) {
        let tenants = self.tenants(row);
        let width = tenants.iter().map(|tenant| tenant.width + GAP).sum::<f64>() - GAP;
        let mut edge = -width / 2.0;
        self.width = self.width.max(width);
        for tenant in tenants {
            let x = edge + tenant.width / 2.0;
            match tenant.kind {
                TenantKind::Card(card) => self.cards[card].x = x,
                TenantKind::Lane(route) => self.routes[route].lanes.push(x),
            }
            edge += tenant.width + GAP;
        }
    }
}

/// The middle of one of several equal parts of a card's edge.
fn along_edge(centre: f64, part: usize, parts: usize) -> f64 {
    centre + CARD_WIDTH * ((part as f64 + 0.5) / parts as f64 - 0.5)
}

/// Gives each card the lowest row with room that is above all that it leads to. Those are shallower, so come first.
fn in_rows(landmarks: &[Landmark]) -> Vec<Place> {
    let mut shallowest_first = Vec::from_iter(0..landmarks.len());
    shallowest_first.sort_by_key(|&card| landmarks[card].depth);
    let mut cards = vec![Place::default(); landmarks.len()];
    let mut filled = vec![0; landmarks.len()];
    for card in shallowest_first {
        let mut row = landmarks[card].leads_to.iter().map(|way| cards[way.landmark].row + 1).max().unwrap_or(0);
        while filled[row] == MOST_IN_A_ROW {
            row += 1;
        }
        filled[row] += 1;
        cards[card].row = row;
    }
    cards
}
