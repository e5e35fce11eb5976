//! The templates that hold all markup. Whatever they are given is escaped, unless they mark it `safe`.

use std::sync::LazyLock;

use minijinja::{AutoEscape, Environment, Output, State, UndefinedBehavior, Value, escape_formatter};
use serde::Serialize;

use crate::{Error, Result};

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("templates/", $name)))),*] };
}

/// HTML's escaping would do for SVG, but it leaves control characters in, and XML allows none.
const XML: AutoEscape = AutoEscape::Custom("xml");

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_auto_escape_callback(|name| if name.ends_with(".svg") { XML } else { AutoEscape::Html });
    templates.set_formatter(write_escaped);
    templates.add_filter("unbroken", unbroken);
    let sources = sources![
        "board.svg",
        "picture.svg",
        "panels.svg",
        "comparison.svg",
        "report.html",
        "report.css",
        "breakdown.html",
        "lesson.html",
        "landmarks.html",
        "landmarks.svg",
        "parts.html",
        "course.html",
        "method.html",
        "worksheet.html",
        "opening.html",
        "opening.css",
        "method.css",
        "style.css",
        "games.js"
    ];
    // Each is compiled when it is first used.
    templates
        .set_loader(move |name| Ok(sources.iter().find(|(known, _)| *known == name).map(|&(_, text)| text.into())));
    templates
});

/// Keeps a move on one line with its number, and the ends of a range such as a1–h8 together.
fn unbroken(text: &str) -> String {
    let mut joined = String::new();
    let mut words = text.split(' ').peekable();
    while let Some(word) = words.next() {
        let is_number = word.ends_with('.') && word.trim_end_matches('.').parse::<u32>().is_ok();
        joined += &word.replace('–', "–\u{2060}");
        joined.extend(words.peek().map(|_| if is_number { '\u{a0}' } else { ' ' }));
    }
    joined
}

fn write_escaped(output: &mut Output, state: &State, value: &Value) -> std::result::Result<(), minijinja::Error> {
    if state.auto_escape() != XML {
        return escape_formatter(output, state, value);
    }
    let text = value.to_string();
    Ok(output.write_str(&if value.is_safe() { text } else { xml_escaped(&text) })?)
}

fn xml_escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), " ")
}

/// Fills in a file of the `templates` folder.
pub(crate) fn render(name: &str, view: &impl Serialize) -> Result<String> {
    let rendered = TEMPLATES.get_template(name).and_then(|template| template.render(view));
    rendered.map_err(|cause| Error::Drawing(cause.to_string()))
}
