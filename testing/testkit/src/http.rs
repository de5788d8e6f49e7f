//! Runs a loopback HTTP server that records calls, and answers as a test tells it to.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

/// Holds one HTTP request.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// The method, such as `GET`.
    pub method: String,
    /// The path and the query.
    pub target: String,
    /// The headers, with names in lower case.
    pub headers: BTreeMap<String, String>,
    /// The body, if it is text.
    pub body: String,
    /// The body, if it is not text.
    pub binary: Vec<u8>,
}

impl Call {
    /// Returns whether the request changes anything in a cloud.
    pub fn is_write(&self) -> bool {
        // AWS posts its reads too.
        let is_read =
            matches!(self.method.as_str(), "GET" | "HEAD") || self.body.contains("Action=Describe");
        let is_login =
            self.target.contains("/auth/tokens") || self.target.contains("/identity/token");
        !is_read && !is_login
    }
}

/// Says how a server answers a request.
#[derive(Clone, Debug)]
pub enum Reply {
    /// A status and a body.
    With(u16, String),
    /// A status, header lines and a body.
    WithHeaders(u16, Vec<String>, String),
    /// No answer at all: the connection is closed.
    Lost,
}

/// Serves HTTP on loopback until the test process ends.
pub struct Server {
    url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Server {
    /// Listens on a free loopback port.
    pub fn start(answer: impl FnMut(&Call) -> Reply + Send + 'static) -> Self {
        Self::start_on(0, answer)
    }

    /// Listens on this loopback port.
    pub fn start_on(port: u16, mut answer: impl FnMut(&Call) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let calls = Arc::<Mutex<Vec<_>>>::default();
        let recorded = calls.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                serve(&mut stream, |call| {
                    recorded.lock().unwrap().push(Call { binary: Vec::new(), ..call.clone() });
                    answer(call)
                });
            }
        });
        Self { url, calls }
    }

    /// Returns the URL at which it listens.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Returns the calls since this was last asked, without their binary bodies.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }
}

/// Answers the one request of a connection.
pub(crate) fn serve(stream: &mut (impl Read + Write), answer: impl FnOnce(&Call) -> Reply) {
    let Some(call) = read_call(stream) else { return };
    let (status, headers, body) = match answer(&call) {
        Reply::With(status, body) => (status, Vec::new(), body),
        Reply::WithHeaders(status, headers, body) => (status, headers, body),
        Reply::Lost => return,
    };
    let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
    let head = format!(
        "HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\nConnection: close",
        body.len()
    );
    // The client may have given up already.
    let _ = stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
    let _ = stream.flush();
}

/// Sends `call` to the server at `url`, which must be on loopback.
///
/// Returns the reply's status, header lines and body. Of the headers, only `ETag`
/// and those that begin with `x-` are kept.
pub fn forward(url: &str, call: &Call) -> (u16, Vec<String>, String) {
    let address = url.trim_start_matches("http://");
    assert!(address.starts_with("127.0.0.1:"), "{url} is not on loopback");
    let Call { method, target, headers, body, binary } = call;
    let mut request = format!(
        "{method} {target} HTTP/1.0\r\nHost: {address}\r\nContent-Length: {}\r\n",
        body.len() + binary.len()
    );
    for (name, value) in headers {
        if !["host", "content-length", "connection", "accept-encoding"].contains(&name.as_str()) {
            request += &format!("{name}: {value}\r\n");
        }
    }
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(format!("{request}\r\n{body}").as_bytes()).unwrap();
    stream.write_all(binary).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    let mut kept_headers = Vec::new();
    for line in head.lines() {
        let lower_case = line.to_lowercase();
        if lower_case.starts_with("x-") || lower_case.starts_with("etag:") {
            kept_headers.push(line.to_owned());
        }
    }
    (status, kept_headers, body.to_owned())
}

impl From<(u16, Vec<String>, String)> for Reply {
    fn from((status, headers, body): (u16, Vec<String>, String)) -> Self {
        Self::WithHeaders(status, headers, body)
    }
}

/// Reads one request. Returns `None` if the connection ends first, or the request is not HTTP.
fn read_call(stream: &mut impl Read) -> Option<Call> {
    let mut bytes = Vec::new();
    loop {
        let mut block = [0; 1 << 16];
        let count = stream.read(&mut block).ok()?;
        if count == 0 {
            return None;
        }
        bytes.extend(&block[..count]);

        let mut header_slots = [httparse::EMPTY_HEADER; 32];
        let mut request = httparse::Request::new(&mut header_slots);
        let httparse::Status::Complete(head_length) = request.parse(&bytes).ok()? else { continue };
        let mut call = Call {
            method: request.method?.to_owned(),
            target: request.path?.to_owned(),
            ..Call::default()
        };
        for header in request.headers.iter() {
            let value = String::from_utf8_lossy(header.value).into_owned();
            call.headers.insert(header.name.to_lowercase(), value);
        }
        let body_length: usize = match call.headers.get("content-length") {
            Some(length) => length.parse().ok()?,
            None => 0,
        };
        if bytes.len() < head_length + body_length {
            continue;
        }
        match String::from_utf8(bytes[head_length..].to_vec()) {
            Ok(text) => call.body = text,
            Err(not_text) => call.binary = not_text.into_bytes(),
        }
        return Some(call);
    }
}
