//! Prints diagrams.

use crate::lore::{Band, Diagram, Gauge, Zone, diagram::file_name};

/// A diagram on one line.
pub(in crate::lore) fn on_one_line(diagram: &Diagram) -> String {
    match parts(diagram).join("; ") {
        parts if parts.is_empty() => "diagram {}".into(),
        parts => format!("diagram {{ {parts} }}"),
    }
}

/// A diagram with a line for each man, as it stands in a file.
pub(in crate::lore) fn on_lines(diagram: &Diagram) -> String {
    let parts = parts(diagram);
    if parts.len() < 2 {
        return on_one_line(diagram);
    }
    format!("diagram {{\n    {}\n}}", parts.join(";\n    "))
}

fn parts(diagram: &Diagram) -> Vec<String> {
    let mut parts = Vec::new();
    if diagram.anchor != Diagram::default().anchor {
        parts.push(format!("anchor {}", diagram.anchor));
    }
    for post in &diagram.posts {
        parts.push(format!("{}: {}", post.man, zone(&post.zone)));
    }
    if diagram.pen.bounds() > 0 {
        parts.push(format!("pen: {}", zone(&diagram.pen)));
    }
    if let Some(check) = diagram.check {
        parts.push(if check { "check" } else { "not check" }.into());
    }
    parts
}

fn zone(zone: &Zone) -> String {
    if zone.bands.is_empty() { "anywhere".into() } else { Vec::from_iter(zone.bands.iter().map(band)).join(", ") }
}

fn band(band: &Band) -> String {
    let end = |end: Option<i32>| match end {
        None => String::new(),
        Some(file) if band.gauge == Gauge::File => file_name(file),
        Some(number) => number.to_string(),
    };
    match band.gauge {
        Gauge::Colour => if band.allows(1) { "light" } else { "dark" }.into(),
        gauge if band.least == band.greatest => format!("{} {}", gauge.name(), end(band.least)),
        gauge => format!("{} {}..{}", gauge.name(), end(band.least), end(band.greatest)),
    }
}
