//! Takes problems from the Competitive Companion browser extension.

use std::net::{TcpListener, TcpStream};
use std::thread;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::http::{self, HttpError, Request};
use super::info::{ProblemInfo, SampleCase};
use crate::console::note;

/// The extension posts to all of these. Editors' plug-ins listen on some.
const USUAL_PORTS: [u16; 7] = [27121, 10043, 10045, 10042, 6174, 4244, 1327];

/// A Rust program takes over 2 MB before it does anything.
const LEAST_MEMORY_MB: f64 = 4.0;
const LEAST_TIME_MS: f64 = 10.0;

/// The part of the extension's format that we use.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with name, url and tests")]
pub struct Posting {
    pub name: String,
    url: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<SampleCase>,
    interactive: Option<bool>,
    #[serde(default)]
    input: Value,
    #[serde(default)]
    output: Value,
    #[serde(default, deserialize_with = "lenient")]
    pub batch: Batch,
}

/// The problems that one click sends.
#[derive(Clone, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(default)]
pub struct Batch {
    id: String,
    pub size: usize,
}

fn lenient<'a, D: serde::Deserializer<'a>>(field: D) -> Result<Batch, D::Error> {
    Ok(Batch::deserialize(Value::deserialize(field)?).unwrap_or_default())
}

/// Hands each whole JSON post to `deliver`, from other threads. All else is turned away.
pub fn listen(
    port: Option<u16>,
    deliver: impl Fn(Result<Posting>) + Clone + Send + 'static,
) -> Result<()> {
    let listeners = bind_first_free(port.as_ref().map_or(&USUAL_PORTS, std::slice::from_ref))?;
    let addresses: Vec<_> = listeners.iter().flat_map(TcpListener::local_addr).collect();
    let addresses: Vec<_> = addresses.iter().map(ToString::to_string).collect();
    note!("Listening on {}. Click Competitive Companion's button.", addresses.join(" and "));
    for listener in listeners {
        let deliver = deliver.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A thread each, so that a client that stalls holds up no other.
                let deliver = deliver.clone();
                let _ = thread::Builder::new().spawn(move || serve(&stream, deliver));
            }
        });
    }
    Ok(())
}

fn bind_first_free(ports: &[u16]) -> Result<Vec<TcpListener>> {
    let free =
        ports[1..].iter().fold(http::bind(ports[0]), |it, &port| it.or_else(|_| http::bind(port)));
    let ports: Vec<_> = ports.iter().map(u16::to_string).collect();
    free.with_context(|| {
        format!("cannot listen on port {}; choose another with --port", ports.join(", "))
    })
}

fn serve(stream: &TcpStream, deliver: impl Fn(Result<Posting>)) {
    match http::read(stream) {
        Ok(Request::SubmitPoll) => http::respond(stream, 200, r#"{"empty":true}"#),
        Ok(Request::Post(body)) => {
            let posting = parse(&body);
            match &posting {
                Ok(_) => http::respond(stream, 200, "received"),
                Err(error) => http::respond(stream, 400, &error.to_string()),
            }
            deliver(posting);
        }
        Err(HttpError(status, cause)) => {
            note!("ignored a request: {cause}");
            http::respond(stream, status, cause);
        }
    }
    http::drain(stream);
}

fn parse(body: &[u8]) -> Result<Posting> {
    let posting: Posting = serde_json::from_slice(body)?;
    for (key, limit) in [("timeLimit", posting.time_limit), ("memoryLimit", posting.memory_limit)] {
        ensure!(limit.is_none_or(|limit| limit >= 0.0), "`{key}` must not be negative");
    }
    Ok(posting)
}

impl Posting {
    /// Says what it has to leave out.
    pub fn into_facts(self) -> ProblemInfo {
        let title = &self.name;
        let limit = |sent: Option<f64>, least: f64, unit: &str| {
            let is_usable = (least..=1e9).contains(&sent?);
            if !is_usable {
                note!(
                    "note: {title:?}: no program fits a limit of {} {unit}; using the default",
                    sent?
                );
            }
            is_usable.then_some(sent?.ceil() as i64)
        };
        // Meta Hacker Cup sends a pattern. Its files are only downloaded and uploaded.
        let uses_files = self.input["type"] != "regex";
        let file = |stream: &Value| {
            if !uses_files || stream["type"] != "file" {
                return None;
            }
            let is_name = |name: &&str| {
                !name.contains(['/', '\\', ':', '\0']) && !name.trim_matches('.').is_empty()
            };
            let name = stream["fileName"].as_str().filter(is_name);
            if name.is_none() {
                note!("note: {title:?} uses a file; set `input-file` or `output-file` to its name");
            }
            name.map(str::to_owned)
        };
        let is_interactive = self.interactive == Some(true);
        ProblemInfo {
            time_limit_ms: limit(self.time_limit, LEAST_TIME_MS, "ms"),
            memory_limit_mb: limit(self.memory_limit, LEAST_MEMORY_MB, "MB"),
            input_file: file(&self.input),
            output_file: file(&self.output),
            is_interactive,
            // An interactive problem's samples are dialogues, which no interactor can read.
            samples: if is_interactive { Vec::new() } else { self.tests },
            url: Some(self.url),
            title: Some(self.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hacker_cups_files_are_not_the_programs() {
        let body = r#"{"name": "A", "url": "", "tests": [],
            "input": {"type": "regex", "pattern": "a.*input[.]txt"},
            "output": {"type": "file", "fileName": "a_output.txt"}}"#;
        let facts = parse(body.as_bytes()).unwrap().into_facts();
        assert_eq!((facts.input_file, facts.output_file), (None, None));
    }

    #[test]
    fn a_taken_port_gives_way_to_the_next() {
        let occupant = TcpListener::bind("127.0.0.1:0").unwrap();
        let taken = occupant.local_addr().unwrap().port();
        for listener in bind_first_free(&[taken, 0]).unwrap() {
            let address = listener.local_addr().unwrap();
            assert!(address.ip().is_loopback() && address.port() != taken);
        }
    }
}
