//! `POST /api/COMMAND`: what `--json` prints, or for a client that accepts them, events with progress as well.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    body::{self, Body, Bytes, HttpBody},
    extract::{Path, Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, stream};

use super::{
    Shared, allowed,
    refusal::Refusal,
    work::{Event, Order, Work},
};
use crate::solver::size;

const LARGEST_BODY: usize = 4 << 20;
const TIME_FOR_BODY: Duration = Duration::from_secs(30);

const JSON: &str = "application/json";
const JSON_LINES: &str = "application/x-ndjson";
const EVENTS: &str = "text/event-stream";

pub(super) async fn call(
    State(shared): State<Arc<Shared>>,
    Path(command): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    allowed::check_command(&command)?;
    let place = shared.queue.enter()?;
    let (head, body) = request.into_parts();
    let accepted = head.headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    let wants_events = accepted.is_some_and(|kinds| kinds.contains(EVENTS));
    let wants = |form| wants_events && head.uri.query().unwrap_or_default().split('&').any(|word| word == form);
    let with_text = wants("text");
    let with_markup = wants("markup");
    let order = Order { command, body: read(body).await?, with_text, with_markup };
    let work = Work::start(shared, order, place);
    if wants_events { as_events(work).await } else { as_json(work).await }
}

pub(super) async fn wrong_method() -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "a command takes POST, with a JSON object")
}

async fn read(body: Body) -> Result<Bytes, Refusal> {
    let too_large = || {
        let message = format!("a request is at most {}; the command line takes more", size(LARGEST_BODY as f64));
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > LARGEST_BODY as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(TIME_FOR_BODY, body::to_bytes(body, LARGEST_BODY)).await {
        Ok(bytes) => bytes.map_err(|_| too_large()),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request's body did not come in time")),
    }
}

/// One response's lines.
struct Printed {
    lines: String,
    is_refusal: bool,
}

async fn next_response(work: &mut Work) -> Result<Option<Printed>, Refusal> {
    loop {
        match work.next().await {
            None => return Ok(None),
            Some(Event::Response { json, is_refusal }) => return Ok(Some(Printed { lines: json + "\n", is_refusal })),
            Some(Event::Failed(refusal)) => return Err(refusal),
            Some(_) => {}
        }
    }
}

/// With several responses the status goes out before the job ends, so a later failure is the last line.
async fn as_json(mut work: Work) -> Result<Response, Refusal> {
    let Some(first) = next_response(&mut work).await? else {
        return Ok([(header::CONTENT_TYPE, JSON_LINES)].into_response());
    };
    let Some(second) = next_response(&mut work).await? else {
        let status = if first.is_refusal { StatusCode::BAD_REQUEST } else { StatusCode::OK };
        let kind = if first.lines.lines().count() == 1 { JSON } else { JSON_LINES };
        return Ok((status, [(header::CONTENT_TYPE, kind)], first.lines).into_response());
    };
    let rest = stream::unfold(work, |mut work| async move {
        let lines = match next_response(&mut work).await {
            Ok(printed) => printed?.lines,
            Err(refusal) => refusal.json() + "\n",
        };
        Some((lines, work))
    });
    let lines = stream::iter([first.lines, second.lines]).chain(rest);
    Ok(([(header::CONTENT_TYPE, JSON_LINES)], Body::from_stream(lines.map(Ok::<_, Infallible>))).into_response())
}

/// A request that fails before it has said anything gets a status of its own, as it would without events.
async fn as_events(mut work: Work) -> Result<Response, Refusal> {
    let first = match work.next().await {
        Some(Event::Failed(refusal)) => return Err(refusal),
        first => first,
    };
    let rest = stream::unfold(work, |mut work| async move { Some((work.next().await?, work)) });
    let frames = stream::iter(first).chain(rest).map(framed).chain(stream::iter([frame("end", "null")]));
    Ok(([(header::CONTENT_TYPE, EVENTS)], Body::from_stream(frames.map(Ok::<_, Infallible>))).into_response())
}

fn frame(name: &str, json: &str) -> String {
    format!("event: {name}\ndata: {json}\n\n")
}

fn framed(event: Event) -> String {
    let quoted = |name, text: String| frame(name, &serde_json::Value::String(text).to_string());
    match event {
        Event::Progress(line) => quoted("progress", line),
        Event::Notice(line) => quoted("notice", line),
        Event::Response { json, .. } => json.lines().map(|line| frame("response", line)).collect(),
        Event::Text(text) => quoted("text", text),
        Event::Markup(markup) => quoted("markup", markup),
        Event::Failed(refusal) => frame("error", &refusal.json()),
    }
}
