//! HTTP to a cloud, bounded in time and in memory.
//!
//! Whoever writes a Secret picks the cloud, so it is not trusted with a controller's memory. The
//! SDK's own client reads any reply whole, and takes the password wherever it is redirected.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::text::{count_json_values, quote, root_cause, tidy_pem};
use reqwest::header::LOCATION;
use reqwest::redirect::{Attempt, Policy};
use reqwest::{Certificate, Client, RequestBuilder};

use super::cloud::{Cloud, unusable};
use super::failure::unreachable;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_TIMEOUT_SECONDS: f64 = 86_400.0;
const MAX_REDIRECTS: usize = 5;
const MAX_PAGES: usize = 1000;
const MAX_BYTES: usize = 32 << 20;
const MAX_VALUES: usize = 1_000_000;

pub(super) fn client(cloud: &Cloud) -> Result<Client, Error> {
    let client = Client::builder()
        .user_agent(concat!("machine-api/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::custom(within_origin))
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(call_timeout(cloud)?)
        .tls_certs_merge(extra_roots(cloud)?)
        .tls_danger_accept_invalid_certs(!cloud.verifies());
    client.build().map_err(|fault| {
        unusable(format!("TLS cannot be set up: {}; check the CA bundle", root_cause(&fault)))
    })
}

fn within_origin(attempt: Attempt<'_>) -> reqwest::redirect::Action {
    let before = attempt.previous();
    let stays = before.iter().all(|url| url.origin() == attempt.url().origin());
    if stays && before.len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
}

fn call_timeout(cloud: &Cloud) -> Result<Duration, Error> {
    let Some(text) = cloud.setting("api_timeout") else { return Ok(CALL_TIMEOUT) };
    let seconds = text.parse().ok().filter(|it| *it > 0.0 && *it <= MAX_TIMEOUT_SECONDS);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        let (cloud, text) = (quote(&cloud.name), quote(text));
        unusable(format!(
            "the cloud {cloud} has the api_timeout {text}; give seconds, over 0 and up to a day"
        ))
    })
}

fn extra_roots(cloud: &Cloud) -> Result<Vec<Certificate>, Error> {
    let Some(file) = &cloud.ca_bundle else { return Ok(Vec::new()) };
    let roots = tidy_pem(file).and_then(|pem| Certificate::from_pem_bundle(pem.as_bytes()).ok());
    roots.filter(|roots| !roots.is_empty()).ok_or_else(|| {
        let cloud = quote(&cloud.name);
        unusable(format!("the CA bundle of the cloud {cloud} has no certificate, or a damaged one; give it in PEM"))
    })
}

/// What one call has read so far, over all its pages.
#[derive(Default)]
pub(super) struct Intake {
    pages: usize,
    bytes: usize,
    values: usize,
}

impl Intake {
    /// Sends a request, and reads its reply. `doing` names it in errors.
    pub(super) async fn exchange(
        &mut self,
        doing: &str,
        request: RequestBuilder,
    ) -> Result<http::Response<Vec<u8>>, Error> {
        let within = |used: usize, most: usize, what: &str| {
            let advice = "check the endpoint, or narrow the filter";
            let message = || format!("{doing} failed: the reply has more than {what}; {advice}");
            if used > most { Err(Error::new(ErrorKind::Configuration, message())) } else { Ok(()) }
        };
        self.pages += 1;
        within(self.pages, MAX_PAGES, "1,000 pages")?;
        let no_reply = |fault| unreachable(doing, fault);
        let mut response = request.send().await.map_err(no_reply)?;
        if response.status().is_redirection() && response.headers().contains_key(LOCATION) {
            let what =
                "the cloud redirects elsewhere, where credentials are not sent, or without end";
            return Err(unusable(format!(
                "{doing} failed: {what}; give its own address in clouds.yaml"
            )));
        }
        let mut reply = http::Response::new(Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(no_reply)? {
            self.bytes += chunk.len();
            within(self.bytes, MAX_BYTES, "32 MiB")?;
            reply.body_mut().extend(chunk);
        }
        self.values += count_json_values(reply.body());
        within(self.values, MAX_VALUES, "a million keys and values")?;
        (*reply.status_mut(), *reply.headers_mut()) =
            (response.status(), response.headers().clone());
        Ok(reply)
    }
}
