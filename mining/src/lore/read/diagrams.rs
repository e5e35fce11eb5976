//! Reads a diagram, from just after its opening brace.
//!
//! ```text
//! diagram { K: file c..f, up 2..; R: rank 2; pen: rank ..1; not check }
//! ```

use endlore_solver::excerpt;

use super::{lexer::Token, parser::Parser};
use crate::{
    Result,
    error::suggestion,
    lore::{Band, Diagram, Gauge, Post, Zone, diagram::file_number},
};

/// No gauge reaches this on any board.
const LARGEST_BOUND: u32 = 99;

impl Parser {
    pub fn diagram(&mut self) -> Result<Diagram> {
        let mut diagram = Diagram::default();
        while !self.take("}")? {
            self.diagram_part(&mut diagram)?;
            if !self.take(";")? && !self.is("}") {
                return Err(self.expected("`,` and another bound, `;` and another man, or `}`"));
            }
        }
        Ok(diagram)
    }

    fn diagram_part(&mut self, diagram: &mut Diagram) -> Result<()> {
        let at = self.next.start;
        if self.take("anchor")? {
            diagram.anchor = self.man()?;
        } else if self.is("not") || self.is("check") {
            let is_denied = self.take("not")?;
            self.expect("check")?;
            if diagram.check.replace(!is_denied).is_some() {
                return Err(self.source.error(at, "a diagram speaks of check once"));
            }
        } else if self.take("pen")? {
            let zone = self.zone()?;
            if diagram.pen.bounds() > 0 {
                return Err(self.source.error(at, "the pen has one zone; join the bounds with commas"));
            } else if zone.slides() || zone.bands.iter().any(|band| band.gauge == Gauge::Colour) {
                return Err(self.source.error(at, "the pen is bounded by files, ranks, diagonals and the edge"));
            }
            diagram.pen = zone;
        } else {
            let man = self.man()?;
            diagram.posts.push(Post { man, zone: self.zone()? });
        }
        Ok(())
    }

    fn man(&mut self) -> Result<char> {
        let &[letter] = self.spelling().as_bytes() else {
            return Err(self.expected("a man's letter, `pen`, `check` or `anchor`"));
        };
        if !letter.is_ascii_alphabetic() {
            return Err(self.expected("a man's letter"));
        }
        self.advance()?;
        Ok(letter.into())
    }

    /// A colon, and `anywhere` or some bands.
    fn zone(&mut self) -> Result<Zone> {
        self.expect(":")?;
        let mut zone = Zone::default();
        if self.take("anywhere")? {
            return Ok(zone);
        }
        loop {
            let at = self.next.start;
            let band = self.band()?;
            if zone.bands.iter().any(|earlier| earlier.gauge == band.gauge) {
                return Err(self.source.error(at, format!("this zone's {} is given twice", band.gauge.name())));
            } else if band.least.zip(band.greatest).is_some_and(|(least, greatest)| least > greatest) {
                return Err(self.source.error(at, "this range is empty; the lesser end comes first"));
            }
            zone.bands.push(band);
            if !self.take(",")? {
                return Ok(zone);
            }
        }
    }

    fn band(&mut self) -> Result<Band> {
        if self.take("light")? {
            return Ok(Band { gauge: Gauge::Colour, least: Some(1), greatest: None });
        } else if self.take("dark")? {
            return Ok(Band { gauge: Gauge::Colour, least: None, greatest: Some(0) });
        }
        let gauge = self.gauge()?;
        let least = if self.is("..") { None } else { Some(self.bound(gauge)?) };
        if !self.take("..")? {
            return Ok(Band { gauge, least, greatest: least });
        }
        let is_open = least.is_some() && [",", ";", "}"].into_iter().any(|symbol| self.is(symbol));
        let greatest = if is_open { None } else { Some(self.bound(gauge)?) };
        Ok(Band { gauge, least, greatest })
    }

    fn gauge(&mut self) -> Result<Gauge> {
        let gauges = || Gauge::ABSOLUTE.into_iter().chain(Gauge::RELATIVE).filter(|&gauge| gauge != Gauge::Colour);
        let Some(gauge) = gauges().find(|gauge| self.is(gauge.name())) else {
            let words = || gauges().map(Gauge::name).chain(["light", "dark"]);
            let hint = suggestion(self.spelling(), words());
            let list = Vec::from_iter(words()).join(", ");
            let found = excerpt(self.spelling());
            return Err(self.source.error(self.next.start, format!("expected a bound ({list}), not `{found}`{hint}")));
        };
        self.advance()?;
        Ok(gauge)
    }

    fn bound(&mut self, gauge: Gauge) -> Result<i32> {
        if gauge == Gauge::File {
            let file = if let Token::Word(name) = &self.next.token { file_number(name) } else { None };
            let file = file.ok_or_else(|| self.expected("a file's letter"))?;
            self.advance()?;
            return Ok(file);
        }
        let sign = if self.take("-")? { -1 } else { 1 };
        Ok(sign * self.number_in("a number", 0..=LARGEST_BOUND)? as i32)
    }
}
