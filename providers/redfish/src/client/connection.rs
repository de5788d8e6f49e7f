//! HTTP to one BMC, and to nothing else.

use std::time::Duration;

use base64::Engine as _;
use machine_api_support::errors::root_cause;
use machine_api_support::text::{non_empty, quote};
use machine_api_support::tls::{self, HandshakeFailure, Roots};
use machine_api_types::install::{BmcAddress, FencingCredential, SecretText, Transport};
use reqwest::header::{ACCEPT, CONNECTION, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, StatusCode, Url};
use serde_json::Value;

use super::{Error, ErrorKind};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: usize = 1 << 20;
const MAX_REDIRECTS: usize = 5;
const MAX_REASON_CHARS: usize = 300;
const HIDDEN: &str = "<hidden>";

/// Parts of the IDs with which iLO and iDRAC say that they are busy.
const BUSY_MESSAGES: [&str; 2] = ["InvalidOperationForSystemState", "SYS518"];

#[derive(Clone)]
pub(super) struct Connection {
    pub(super) address: BmcAddress,
    /// Where the address says that the system is.
    pub(super) system: Url,
    client: Client,
    username: String,
    password: SecretText,
}

pub(super) struct Reply {
    pub(super) status: StatusCode,
    pub(super) location: Option<String>,
    pub(super) retry_after: Option<Duration>,
    /// `Null` unless it is JSON.
    pub(super) body: Value,
}

impl Connection {
    pub(super) fn new(entry: &FencingCredential, ca_bundle: Option<&[u8]>) -> Result<Self, Error> {
        let unusable = |message: &str| Error::new(ErrorKind::Configuration, message);
        let missing = |field| unusable(&format!("the fencing entry has no {field}; set it"));
        let address = entry.address.as_ref().ok_or_else(|| missing("address"))?.parse();
        let address = address.map_err(|fault| unusable(&format!("the address {fault}")))?;
        let scheme =
            if address.stated_transport() == Some(Transport::Http) { "http" } else { "https" };
        let system = Url::parse(&format!(
            "{scheme}://{}:{}{}",
            address.host(),
            address.port(),
            address.path()
        ))
        .map_err(|fault| {
            unusable(&format!("{address} cannot be called: {fault}; mend its host"))
        })?;

        let client = Client::builder()
            .no_proxy()
            .redirect(Policy::none())
            // Another crate of the program may turn on unpacking, which is not asked for here.
            .no_gzip()
            .no_deflate()
            // Some BMCs stall on a connection that stays open.
            .pool_max_idle_per_host(0)
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CALL_TIMEOUT);
        let client = match ca_bundle {
            _ if !entry.verifies_certificate() => client.tls_danger_accept_invalid_certs(true),
            Some(bundle) => {
                let config = tls::client_config(bundle, Roots::Bundle, None);
                let config = config.map_err(|error| unusable(&error.to_string()))?;
                client.tls_backend_preconfigured(config)
            }
            None => client,
        };
        Ok(Self {
            client: client.build().map_err(|fault| {
                unusable(&format!(
                    "TLS cannot be set up: {}; check the CA bundle",
                    root_cause(&fault)
                ))
            })?,
            username: non_empty(&entry.username).ok_or_else(|| missing("username"))?.to_owned(),
            password: entry
                .password
                .clone()
                .filter(|text| !text.expose().is_empty())
                .ok_or_else(|| missing("password"))?,
            address,
            system,
        })
    }

    /// An error about this BMC. `what` follows its name.
    pub(super) fn error(&self, kind: ErrorKind, what: impl AsRef<str>) -> Error {
        Error::new(
            kind,
            format!("the BMC at {}:{} {}", self.address.host(), self.address.port(), what.as_ref()),
        )
    }

    /// Text from the BMC, which may repeat what it was sent.
    pub(super) fn scrub(&self, text: &str) -> String {
        let password = self.password.expose();
        let login = format!("{}:{password}", self.username);
        // Without its padding, which an echo may drop or escape.
        let header = base64::prelude::BASE64_STANDARD_NO_PAD.encode(login);
        let in_json = Value::from(password).to_string();
        let escaped = &in_json[1..in_json.len() - 1];
        let mut text = text.replace(&header, HIDDEN);
        if escaped != password {
            text = text.replace(escaped, HIDDEN);
        }
        let text = text.replace(password, HIDDEN);
        text.chars().take(MAX_REASON_CHARS).collect()
    }

    /// Where a link in a reply leads, if that is on this BMC.
    pub(super) fn follow(&self, link: &str) -> Result<Url, Error> {
        let url = self.system.join(link).ok().filter(|url| url.origin() == self.system.origin());
        let url = url.filter(|url| url.authority() == self.system.authority());
        url.ok_or_else(|| {
            let origin = self.system.join(link).map(|url| url.origin().ascii_serialization());
            let what = format!("points to {}, where the login is not sent; if that is the BMC's own address, put it in the entry", quote(&self.scrub(&origin.unwrap_or_default())));
            self.error(ErrorKind::ForeignLink, what)
        })
    }

    pub(super) async fn get(&self, url: &Url) -> Result<Reply, Error> {
        self.exchange(url, |url| self.client.get(url)).await
    }

    pub(super) async fn post(&self, url: &Url, body: &Value) -> Result<Reply, Error> {
        self.exchange(url, |url| {
            self.client.post(url).header(CONTENT_TYPE, "application/json").body(body.to_string())
        })
        .await
    }

    /// Follows redirects by hand: a client would turn a redirected reset into a read.
    async fn exchange(
        &self,
        url: &Url,
        request: impl Fn(Url) -> RequestBuilder,
    ) -> Result<Reply, Error> {
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let reply = self.send(request(url)).await?;
            match (reply.status.as_u16(), &reply.location) {
                (301 | 302 | 307 | 308, Some(location)) => url = self.follow(location)?,
                _ => return Ok(reply),
            }
        }
        Err(self.error(ErrorKind::BadReply, "redirects without end; check the address's path"))
    }

    /// The reply, unless its status is that of a failure.
    pub(super) fn accepted(&self, reply: Reply) -> Result<Reply, Error> {
        let (status, reason) = (reply.status.as_u16(), self.reason(&reply.body["error"]));
        let user = quote(&self.username);
        let is_busy = BUSY_MESSAGES.iter().any(|id| reply.body["error"].to_string().contains(id));
        Err(match status {
            200..=299 | 303 => return Ok(reply),
            401 => self.error(
                ErrorKind::Unauthorized,
                format!("refuses the login of {user} (401); check `username` and `password`"),
            ),
            403 => self.error(
                ErrorKind::Unauthorized,
                format!(
                    "does not let {user} do this (403{reason}); give the account the Operator role"
                ),
            ),
            _ if is_busy || matches!(status, 408 | 409 | 429 | 500 | 502..=504) => self.error(
                ErrorKind::Busy,
                format!("is busy or failing ({status}{reason}); try again"),
            ),
            _ => self.error(
                ErrorKind::Refused,
                format!("refuses the call ({status}{reason}); see its log"),
            ),
        })
    }

    /// The most exact message of a Redfish error or task, after a colon.
    pub(super) fn reason(&self, holder: &Value) -> String {
        let places = [
            "/@Message.ExtendedInfo/0/Message",
            "/@Message.ExtendedInfo/0/MessageId",
            "/Messages/0/Message",
            "/message",
            "/code",
        ];
        let text = places.iter().find_map(|place| holder.pointer(place)?.as_str());
        text.map(|text| format!(": {}", self.scrub(text))).unwrap_or_default()
    }

    async fn send(&self, request: RequestBuilder) -> Result<Reply, Error> {
        let request = request.basic_auth(&self.username, Some(self.password.expose()));
        let request = request.header(ACCEPT, "application/json").header("OData-Version", "4.0");
        let request = request.header(CONNECTION, "close");
        let mut response = request.send().await.map_err(|fault| self.no_reply(&fault))?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|fault| self.no_reply(&fault))? {
            bytes.extend(chunk);
            if bytes.len() > MAX_REPLY_BYTES {
                return Err(self.error(
                    ErrorKind::BadReply,
                    "sends more than 1 MiB; check that the address is that of a BMC",
                ));
            }
        }
        let header = |name| response.headers().get(name)?.to_str().ok();
        Ok(Reply {
            status: response.status(),
            location: header(LOCATION).map(str::to_owned),
            retry_after: header(RETRY_AFTER)
                .and_then(|seconds| seconds.parse().ok())
                .map(Duration::from_secs),
            body: serde_json::from_slice(&bytes).unwrap_or_default(),
        })
    }

    fn no_reply(&self, fault: &reqwest::Error) -> Error {
        let cause = self.scrub(&root_cause(fault));
        let untrusted = |advice: &str| {
            let what = format!(
                "has a certificate that is not trusted ({cause}); {advice}, or set \
                 `certificateVerification: Disabled`"
            );
            self.error(ErrorKind::UntrustedCertificate, what)
        };
        let advice = match HandshakeFailure::of(fault) {
            Some(HandshakeFailure::Untrusted) => {
                return untrusted("give the CA bundle that signed it");
            }
            Some(HandshakeFailure::BadCertificate(advice)) => return untrusted(advice),
            Some(HandshakeFailure::NoAgreement(advice)) => advice,
            None => "check the address and the network",
        };
        self.error(ErrorKind::Unreachable, format!("does not answer ({cause}); {advice}"))
    }
}
