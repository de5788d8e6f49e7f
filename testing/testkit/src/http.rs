//! A loopback HTTP server that records calls, and answers as a test tells it to.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

/// One request.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// Such as `GET`.
    pub method: String,
    /// The path and the query.
    pub target: String,
    /// The headers, with names in lower case.
    pub headers: BTreeMap<String, String>,
    /// The body, if it is text.
    pub body: String,
    /// The body, if it is not.
    pub binary: Vec<u8>,
}

impl Call {
    /// Whether it changes anything. AWS posts its reads too, and a login changes nothing.
    pub fn is_write(&self) -> bool {
        !["GET", "HEAD"].contains(&&*self.method)
            && !self.body.contains("Action=Describe")
            && !["/auth/tokens", "/identity/token"].iter().any(|login| self.target.contains(login))
    }
}

/// What to answer.
#[derive(Clone, Debug)]
pub enum Reply {
    /// A status and a body.
    With(u16, String),
    /// A status, header lines and a body.
    WithHeaders(u16, Vec<String>, String),
    /// Nothing: the connection closes.
    Lost,
}

/// A server that runs until the test process ends.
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
        let record = calls.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                serve(&mut stream, |call| {
                    record.lock().unwrap().push(Call { binary: Vec::new(), ..call.clone() });
                    answer(call)
                });
            }
        });
        Self { url, calls }
    }

    /// Where it listens.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The calls since this was last asked, without their binary bodies.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }
}

/// Answers the one request of a connection.
pub(crate) fn serve(stream: &mut (impl Read + Write), answer: impl FnOnce(&Call) -> Reply) {
    let (status, headers, body) = match read_call(stream).map_or(Reply::Lost, |call| answer(&call))
    {
        Reply::With(status, body) => (status, Vec::new(), body),
        Reply::WithHeaders(status, headers, body) => (status, headers, body),
        Reply::Lost => return,
    };
    let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
    let head = format!(
        "HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\nConnection: close",
        body.len()
    );
    let _ =
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).and_then(|()| stream.flush());
}

/// Sends `call` to the server at `url`, which must be on loopback. Of the reply's headers, `ETag`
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
        if !["host", "content-length", "connection", "accept-encoding"].contains(&&**name) {
            request += &format!("{name}: {value}\r\n");
        }
    }
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(format!("{request}\r\n{body}").as_bytes()).unwrap();
    stream.write_all(binary).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    let is_kept =
        |line: &&str| ["x-", "etag:"].iter().any(|start| line.to_lowercase().starts_with(start));
    let kept = head.lines().filter(is_kept).map(str::to_owned);
    (head.split(' ').nth(1).unwrap().parse().unwrap(), kept.collect(), body.to_owned())
}

impl From<(u16, Vec<String>, String)> for Reply {
    fn from((status, headers, body): (u16, Vec<String>, String)) -> Self {
        Self::WithHeaders(status, headers, body)
    }
}

fn read_call(stream: &mut impl Read) -> Option<Call> {
    let mut bytes = Vec::new();
    loop {
        let mut block = [0; 1 << 16];
        let read = stream.read(&mut block).ok().filter(|read| *read > 0)?;
        bytes.extend(&block[..read]);
        let mut slots = [httparse::EMPTY_HEADER; 32];
        let mut request = httparse::Request::new(&mut slots);
        let httparse::Status::Complete(head) = request.parse(&bytes).ok()? else { continue };
        let headers: BTreeMap<_, _> = (request.headers.iter())
            .map(|header| {
                (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
            })
            .collect();
        let length = headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?;
        if bytes.len() >= head + length {
            let (body, binary) = match String::from_utf8(bytes[head..].to_vec()) {
                Ok(text) => (text, Vec::new()),
                Err(other) => (String::new(), other.into_bytes()),
            };
            return Some(Call {
                method: request.method?.to_owned(),
                target: request.path?.to_owned(),
                headers,
                body,
                binary,
            });
        }
    }
}
