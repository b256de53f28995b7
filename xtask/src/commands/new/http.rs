//! Just enough HTTP to take a JSON post from a browser extension on this machine.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::time::Duration;

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_BODY_BYTES: u64 = 16 << 20;
const TIMEOUT: Duration = Duration::from_secs(30);

/// A status, and why a request gets it.
pub struct HttpError(pub u16, pub &'static str);

const TOO_LARGE: HttpError = HttpError(413, "it is over 16 MB");
const MALFORMED: HttpError = HttpError(400, "it is not HTTP");
const CUT_SHORT: HttpError = HttpError(400, "the connection broke");

/// Listens on both loopback addresses, since `localhost` may mean either.
pub fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
        // This machine has no IPv6.
        Err(_) => Ok(vec![first]),
    }
}

pub enum Request {
    /// The body of a post of JSON to `/`.
    Post(Vec<u8>),
    /// The cph-submit extension asks every few seconds whether there is something to submit.
    SubmitPoll,
}

pub fn read(stream: &TcpStream) -> Result<Request, HttpError> {
    stream.set_read_timeout(Some(TIMEOUT)).or(Err(CUT_SHORT))?;
    let mut reader = BufReader::new(stream);
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        read_line(&mut reader, &mut head)?;
    }
    let mut headers = [httparse::EMPTY_HEADER; 256];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).or(Err(MALFORMED))?;
    let header = |name: &str| {
        let header =
            request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value).trim().to_ascii_lowercase())
    };

    // A web page can post here too, but not JSON, unless it points a host name of its own at us.
    let is_local = |host: String| {
        let name = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        ["localhost", "127.0.0.1", "[::1]"].contains(&name.map_or(&host, |(name, _)| name))
    };
    let is_json = |kind: String| kind.split(';').next().map(str::trim) == Some("application/json");
    if !header("host").is_none_or(is_local) {
        return Err(HttpError(403, "the host must be localhost"));
    } else if request.path == Some("/getSubmit") {
        return Ok(Request::SubmitPoll);
    } else if request.path != Some("/") {
        return Err(HttpError(404, "the path must be /"));
    } else if request.method != Some("POST") {
        return Err(HttpError(405, "the method must be POST"));
    } else if !header("content-type").is_some_and(is_json) {
        return Err(HttpError(415, "the content type must be application/json"));
    }

    if header("expect").is_some() {
        let _ = { stream }.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
    }
    let mut body = Vec::new();
    if header("transfer-encoding").is_none() {
        let length = header("content-length").map_or(Ok(0), |length| length.parse());
        read_body(&mut reader, length.or(Err(TOO_LARGE))?, &mut body)?;
        return Ok(Request::Post(body));
    }
    loop {
        let mut line = Vec::new();
        read_line(&mut reader, &mut line)?;
        match httparse::parse_chunk_size(&line) {
            Ok(httparse::Status::Complete((_, 0))) => return Ok(Request::Post(body)),
            Ok(httparse::Status::Complete((_, length))) => {
                read_body(&mut reader, length, &mut body)?
            }
            _ => return Err(MALFORMED),
        }
        read_line(&mut reader, &mut line)?;
    }
}

fn read_line(reader: &mut impl BufRead, head: &mut Vec<u8>) -> Result<(), HttpError> {
    let room = MAX_HEAD_BYTES - head.len() as u64;
    match reader.take(room).read_until(b'\n', head) {
        Ok(1..) if head.ends_with(b"\n") => Ok(()),
        Ok(length) if length as u64 == room => Err(HttpError(431, "its header is over 64 KB")),
        _ => Err(CUT_SHORT),
    }
}

fn read_body(reader: &mut impl Read, length: u64, body: &mut Vec<u8>) -> Result<(), HttpError> {
    if length > MAX_BODY_BYTES - body.len() as u64 {
        return Err(TOO_LARGE);
    }
    let read = reader.take(length).read_to_end(body).or(Err(CUT_SHORT))?;
    if read as u64 == length { Ok(()) } else { Err(CUT_SHORT) }
}

/// The client may have gone, which changes nothing for us.
pub fn respond(mut stream: &TcpStream, status: u16, text: &str) {
    let (reason, length) = (if status == 200 { "OK" } else { "Refused" }, text.len() + 1);
    let head =
        format!("HTTP/1.1 {status} {reason}\r\nContent-Length: {length}\r\nConnection: close");
    let _ = stream.write_all(format!("{head}\r\n\r\n{text}\n").as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
}

/// Closing with bytes unread would reset the connection before the client has read the response.
pub fn drain(stream: &TcpStream) {
    let _ = io::copy(&mut stream.take(2 * MAX_BODY_BYTES), &mut io::sink());
}
