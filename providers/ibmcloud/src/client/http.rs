//! One exchange, bounded in time and in memory.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::errors::root_cause;
use machine_api_types::install::SecretText;
use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder};
use url::Url;

use super::Endpoints;
use super::failure::unreadable;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CALL_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: usize = 16 << 20;

pub(super) struct Reply {
    pub(super) status: u16,
    headers: HeaderMap,
    pub(super) body: Vec<u8>,
    /// What the server was trusted with, and may repeat.
    pub(super) secrets: Vec<SecretText>,
}

impl Reply {
    pub(super) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

pub(super) fn client(endpoints: &Endpoints) -> Result<Client, Error> {
    let builder = Client::builder()
        .user_agent(concat!("machine-api/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::none())
        // Another crate of the program may turn on unpacking, which is not asked for here.
        .no_gzip()
        .no_deflate()
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(CALL_TIMEOUT);
    // A proxy would see plain HTTP, and its loopback is not ours.
    let builder = if endpoints.include_loopback() { builder.no_proxy() } else { builder };
    builder.build().map_err(|fault| {
        let message = format!(
            "TLS cannot be set up: {}; install the system's CA certificates",
            root_cause(&fault)
        );
        Error::new(ErrorKind::Configuration, message)
    })
}

/// Each of `segments` stays one segment, whatever it holds.
pub(super) fn joined<'a>(
    mut base: Url,
    segments: impl IntoIterator<Item = &'a str>,
) -> Result<Url, Error> {
    let segments: Vec<_> = segments.into_iter().collect();
    // A URL would drop these, and so name another resource.
    if segments.iter().any(|segment| ["", ".", ".."].contains(segment)) {
        let message = "a resource's ID or name is empty or a dot, and cannot be asked for; mend it";
        return Err(Error::new(ErrorKind::Configuration, message));
    }
    if let Ok(mut path) = base.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    Ok(base)
}

pub(super) async fn exchange(
    operation: &str,
    request: RequestBuilder,
    secrets: Vec<SecretText>,
) -> Result<Reply, Error> {
    let no_reply = |fault: reqwest::Error| {
        let host = fault.url().map_or("IBM Cloud", Url::authority);
        let message = format!(
            "{operation} got no reply from {host} ({}); check the network and the region, and try again",
            root_cause(&fault)
        );
        Error::new(ErrorKind::Transient, message)
    };
    let mut response = request.send().await.map_err(no_reply)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(no_reply)? {
        body.extend(chunk);
        if body.len() > MAX_REPLY_BYTES {
            return Err(unreadable(operation, "is larger than 16 MiB"));
        }
    }
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    Ok(Reply { status, headers, body, secrets })
}
