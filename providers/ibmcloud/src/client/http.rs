//! Makes one HTTP request, with limits on its time and on the size of its reply.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::errors::root_cause;
use machine_api_support::http::{ReplyError, read_reply};
use machine_api_types::install::SecretText;
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder};
use url::Url;

use super::endpoints::Endpoints;
use super::reply::{Reply, bad_reply};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CALL_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: usize = 16 << 20;

/// Builds an HTTP client for these endpoints.
pub(super) fn new_client(endpoints: &Endpoints) -> Result<Client, Error> {
    let mut builder = Client::builder()
        .user_agent(concat!("machine-api/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::none())
        // Another crate of the program may turn on decompression, which we do not ask for.
        .no_gzip()
        .no_deflate()
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(CALL_TIMEOUT);
    if endpoints.has_loopback() {
        // A proxy would see plain HTTP, and its loopback is not ours.
        builder = builder.no_proxy();
    }
    builder.build().map_err(|source| {
        let message = format!(
            "TLS cannot be set up: {}; install the system's CA certificates",
            root_cause(&source)
        );
        Error::new(ErrorKind::Configuration, message).with_source(source)
    })
}

/// Appends `segments` to the path of `url`. Each is escaped, so that it stays one segment.
pub(super) fn append_path(mut url: Url, segments: &[impl AsRef<str>]) -> Result<Url, Error> {
    // A URL would drop these, and so name another resource.
    if segments.iter().any(|segment| matches!(segment.as_ref(), "" | "." | "..")) {
        let message = "a resource's ID or name is empty or a dot, and cannot be asked for; mend it";
        return Err(Error::new(ErrorKind::Configuration, message));
    }
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    Ok(url)
}

/// Sends `request`, and reads the whole reply. `secrets` are those that the request holds.
pub(super) async fn send(
    operation: &str,
    request: RequestBuilder,
    secrets: Vec<SecretText>,
) -> Result<Reply, Error> {
    let response = request.send().await.map_err(|source| {
        let host = source.url().map_or("IBM Cloud", Url::authority);
        // The URL is dropped, since it may have text from an earlier reply, and so a secret.
        no_reply(operation, host, &source).with_source(source.without_url())
    })?;
    let response = read_reply(response, MAX_REPLY_BYTES).await.map_err(|source| match source {
        ReplyError::TooLarge(_) => bad_reply(operation, "is larger than 16 MiB"),
        ReplyError::Interrupted(_) => no_reply(operation, "IBM Cloud", &source).with_source(source),
    })?;
    let (head, body) = response.into_parts();
    Ok(Reply { status: head.status.as_u16(), headers: head.headers, body: body.into(), secrets })
}

fn no_reply(operation: &str, host: &str, cause: &(dyn std::error::Error + 'static)) -> Error {
    let message = format!(
        "{operation} got no reply from {host} ({}); check the network and the region, and try \
         again",
        root_cause(cause)
    );
    Error::new(ErrorKind::Transient, message)
}
