//! Takes one problem from the Competitive Companion browser extension.

use std::io::Read;
use std::net::Ipv4Addr;
use std::sync::mpsc;
use std::{mem, thread};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use tiny_http::{Method, Request, Response, Server};

use super::template::{Facts, Sample};
use crate::console::note;

const MAX_MB: usize = 16;
const MAX_BYTES: usize = MAX_MB << 20;

/// The part of the extension's format that we use.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with name, url and tests")]
struct Payload {
    name: String,
    url: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    interactive: Option<bool>,
    #[serde(default)]
    input: serde_json::Value,
    #[serde(default)]
    output: serde_json::Value,
    #[serde(default)]
    batch: serde_json::Value,
}

/// Waits for the first JSON post. Other requests are turned away, and the wait goes on.
pub fn receive(port: u16) -> Result<Facts> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
        anyhow!("cannot listen on port {port}: {cause}; choose another with --port")
    })?;
    let address = server.server_addr();
    note!("Listening on {address}. Click Competitive Companion's button on the problem's page.");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for request in server.incoming_requests() {
            // A thread each, so that a client that stalls holds up no other.
            let sender = sender.clone();
            thread::spawn(move || handle(request).map(|posted| sender.send(posted).ok()));
        }
    });
    let payload = receiver.recv().context("the server stopped")?;
    payload.map(into_facts).context("cannot take the posted problem")
}

fn handle(mut request: Request) -> Option<Result<Payload>> {
    if let Some((status, cause)) = objection(&request) {
        note!("ignored a request: {cause}");
        respond(request, status, cause);
        return None;
    }
    let Some(body) = bounded_body(&mut request).transpose() else {
        let cause = format!("it is over {MAX_MB} MB");
        respond(request, 413, &cause);
        return Some(Err(anyhow!(cause)));
    };
    let payload = body.and_then(|body| parse(&body));
    match &payload {
        Ok(_) => respond(request, 200, "received"),
        Err(error) => respond(request, 400, &error.to_string()),
    }
    Some(payload)
}

/// Why this is not the extension. A web page can post here too, but not JSON unless it has
/// pointed a host name of its own at this machine.
fn objection(request: &Request) -> Option<(u16, &'static str)> {
    let header = |name, end| {
        let header = request.headers().iter().find(|header| header.field.equiv(name))?;
        Some(header.value.as_str().split(end).next()?.trim().to_ascii_lowercase())
    };
    if !matches!(header("Host", ':').as_deref(), None | Some("localhost" | "127.0.0.1")) {
        Some((403, "the host must be localhost"))
    } else if request.url() != "/" {
        Some((404, "the path must be /"))
    } else if *request.method() != Method::Post {
        Some((405, "the method must be POST"))
    } else if header("Content-Type", ';').as_deref() != Some("application/json") {
        Some((415, "the content type must be application/json"))
    } else {
        None
    }
}

/// The body, or `None` if it is too large.
fn bounded_body(request: &mut Request) -> Result<Option<Vec<u8>>> {
    if request.body_length() > Some(MAX_BYTES) {
        return Ok(None);
    }
    let mut body = Vec::new();
    request.as_reader().take(MAX_BYTES as u64 + 1).read_to_end(&mut body)?;
    Ok((body.len() <= MAX_BYTES).then_some(body))
}

fn respond(request: Request, status: u16, text: &str) {
    let response = Response::from_string(format!("{text}\n")).with_status_code(status);
    if request.body_length() > Some(MAX_BYTES) {
        // A plain response would have tiny_http allocate the declared length, to skip the body.
        mem::forget(request.upgrade("HTTP/1.1", response));
    } else {
        // The client may have gone, which changes nothing for us.
        let _ = request.respond(response);
    }
}

fn parse(body: &[u8]) -> Result<Payload> {
    let payload: Payload = serde_json::from_slice(body)?;
    for (key, limit) in [("timeLimit", payload.time_limit), ("memoryLimit", payload.memory_limit)] {
        let is_sane = limit.is_none_or(|limit| limit > 0.0 && limit <= 1e9);
        ensure!(is_sane, "`{key}` must be from 1 to 1000000000");
    }
    Ok(payload)
}

fn into_facts(mut payload: Payload) -> Facts {
    if payload.interactive == Some(true) {
        note!(
            "warning: this problem is interactive, which `judge` cannot run, so no samples are \
             saved. Read line by line: the template's `main` waits for the whole input."
        );
        payload.tests.clear();
    }
    if [&payload.input, &payload.output].iter().any(|stream| stream["type"] == "file") {
        note!("warning: the judge uses files here; our tools use standard input and output");
    }
    if payload.batch["size"].as_u64() > Some(1) {
        note!("warning: a whole contest was sent; taking only {:?}", payload.name);
    }
    Facts {
        title: Some(payload.name),
        url: Some(payload.url),
        time_limit_ms: payload.time_limit.map(|limit| limit.ceil() as i64),
        memory_limit_mb: payload.memory_limit.map(|limit| limit.ceil() as i64),
        samples: payload.tests,
    }
}
