//! A loopback HTTP server that records calls, and answers as a test tells it to.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

/// One request.
#[derive(Clone, Debug)]
pub struct Call {
    /// The headers, with names in lower case.
    pub headers: BTreeMap<String, String>,
    /// The bytes of the body.
    pub body: String,
}

/// What to answer.
#[derive(Clone, Debug)]
pub enum Reply {
    /// A status and a body.
    With(u16, String),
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
    pub fn start(mut answer: impl FnMut(&Call) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let calls = Arc::<Mutex<Vec<_>>>::default();
        let record = calls.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Some(call) = read_call(&mut stream) else { continue };
                record.lock().unwrap().push(call.clone());
                if let Reply::With(status, body) = answer(&call) {
                    let length = body.len();
                    let head = format!(
                        "HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close"
                    );
                    let _ = stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
                }
            }
        });
        Self { url, calls }
    }

    /// Where it listens.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The calls since this was last asked.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }
}

/// Posts `call` to the server at `url`, which must be on loopback.
pub fn forward(url: &str, call: &Call) -> Reply {
    let address = url.trim_start_matches("http://");
    assert!(address.starts_with("127.0.0.1:"), "{url} is not on loopback");
    let mut request =
        format!("POST / HTTP/1.0\r\nHost: {address}\r\nContent-Length: {}\r\n", call.body.len());
    for name in ["authorization", "content-type"] {
        request += &format!("{name}: {}\r\n", call.headers[name]);
    }
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(format!("{request}\r\n{}", call.body).as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    Reply::With(head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
}

fn read_call(stream: &mut TcpStream) -> Option<Call> {
    let mut bytes = Vec::new();
    loop {
        let mut block = [0; 4096];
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
            return Some(Call {
                headers,
                body: String::from_utf8_lossy(&bytes[head..]).into_owned(),
            });
        }
    }
}
