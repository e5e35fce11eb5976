//! The page's files, which are built into the program. No request reaches the disk.

use axum::{
    http::{Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};

use super::refusal::Refusal;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../explorer/page/", $name)))),*]
    };
}

/// Each file's name, and its text.
const FILES: &[(&str, &str)] = files![
    "board/board.js",
    "board/men.js",
    "board/mini.js",
    "board/promotion.js",
    "board/squares.js",
    "board/zones.js",
    "core/address.js",
    "core/api.js",
    "core/app.js",
    "core/client.js",
    "core/dom.js",
    "core/notation.js",
    "core/store.js",
    "core/tree.js",
    "core/words.js",
    "icon.svg",
    "index.html",
    "jobs/concept.js",
    "jobs/explore.js",
    "jobs/game-review.js",
    "jobs/hints.js",
    "jobs/idea.js",
    "jobs/landmarks.js",
    "jobs/learn.js",
    "jobs/lesson.js",
    "jobs/practice.js",
    "jobs/review.js",
    "jobs/see.js",
    "jobs/setup.js",
    "jobs/strategy.js",
    "main.js",
    "parts/activity.js",
    "parts/code.js",
    "parts/controls.js",
    "parts/depth-graph.js",
    "parts/goal.js",
    "parts/loading.js",
    "parts/moves-played.js",
    "parts/position-bar.js",
    "parts/reasons.js",
    "styles/board.css",
    "styles/layout.css",
    "styles/panels.css",
    "styles/theme.css",
    "vendor/CREDITS.txt",
    "vendor/chessgroundx.css",
    "vendor/chessgroundx.js",
];

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}

pub(super) async fn file(method: Method, uri: Uri) -> Result<Response, Refusal> {
    let wanted = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    match FILES.iter().find(|&&(name, _)| name == wanted) {
        Some(&(name, text)) if method == Method::GET || method == Method::HEAD => {
            Ok(([(header::CONTENT_TYPE, content_type(name))], text).into_response())
        }
        _ => Err(Refusal::new(StatusCode::NOT_FOUND, "there is no such page; commands are at POST /api/COMMAND")),
    }
}
