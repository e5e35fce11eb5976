//! One thing that a plain goal can bound, read as a small number.

use crate::lore::{Band, Gauge, Zone};

/// What an axis reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Man {
        slot: usize,
        gauge: Gauge,
        anchor: Option<usize>,
    },
    Pen(Gauge),
    Check,
    /// One of the named conditions, by its place.
    Condition(usize),
}

/// A subject's value is `zero + sign * reading`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub subject: Subject,
    pub sign: i32,
    pub zero: i32,
    /// The greatest reading.
    pub top: u8,
}

impl Axis {
    /// A bound that leaves a ring, a hole or a chequer pattern costs more than one that leaves a compact zone.
    pub fn halves(&self) -> u8 {
        match self.subject {
            Subject::Man { gauge: Gauge::Colour, .. } | Subject::Condition(_) => 3,
            Subject::Man { gauge: Gauge::Edge, .. } if self.sign > 0 => 3,
            Subject::Man { gauge: Gauge::Steps, .. } if self.sign < 0 => 3,
            _ => 2,
        }
    }

    pub fn reading(&self, value: i32) -> u8 {
        ((value - self.zero) * self.sign) as u8
    }

    /// Adds to a zone the bound that a limit on this axis stands for.
    pub fn bound(&self, zone: &mut Zone, gauge: Gauge, limit: u8) {
        if zone.bands.last().is_none_or(|band| band.gauge != gauge) {
            zone.bands.push(Band { gauge, least: None, greatest: None });
        }
        let band = zone.bands.last_mut().expect("just added");
        let end = if self.sign > 0 { &mut band.greatest } else { &mut band.least };
        *end = Some(self.zero + self.sign * i32::from(limit));
    }

    /// The bound that a zone puts on this axis.
    pub fn end(&self, zone: &Zone, gauge: Gauge) -> Option<i32> {
        let band = zone.bands.iter().find(|band| band.gauge == gauge)?;
        if self.sign > 0 { band.greatest } else { band.least }
    }
}
