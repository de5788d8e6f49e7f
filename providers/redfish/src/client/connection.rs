//! Makes HTTP calls to one BMC, and makes sure that its login is sent nowhere else.

use std::time::Duration;

use base64::Engine as _;
use machine_api_support::errors::root_cause;
use machine_api_support::http::{ReplyError, read_reply};
use machine_api_support::text::{non_empty, quote};
use machine_api_support::tls::{self, HandshakeFailure, Roots};
use machine_api_types::install::{BmcAddress, FencingCredential, SecretText, Transport};
use reqwest::header::{ACCEPT, CONNECTION, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, StatusCode, Url};
use serde_json::Value;

use super::error::{Error, ErrorKind};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: usize = 1 << 20;
const MAX_REDIRECTS: usize = 5;
const MAX_REASON_CHARS: usize = 300;
const HIDDEN: &str = "<hidden>";

/// Parts of the message IDs with which HPE's iLO and Dell's iDRAC say that they are busy.
const BUSY_MESSAGE_IDS: [&str; 2] = ["InvalidOperationForSystemState", "SYS518"];

/// Holds the address and login of one BMC, and the HTTP client that calls it.
#[derive(Clone)]
pub(super) struct Connection {
    pub(super) address: BmcAddress,
    /// The URL of the ComputerSystem, as the address gives it.
    pub(super) system_url: Url,
    client: Client,
    username: String,
    password: SecretText,
}

/// Holds the parts of a BMC's reply that the client uses.
pub(super) struct Reply {
    pub(super) status: StatusCode,
    pub(super) location: Option<String>,
    pub(super) retry_after: Option<Duration>,
    /// The body, or `Null` if it is not JSON.
    pub(super) body: Value,
}

impl Connection {
    pub(super) fn new(entry: &FencingCredential, ca_bundle: Option<&[u8]>) -> Result<Self, Error> {
        let Some(address) = &entry.address else { return Err(missing_field("address")) };
        let address =
            address.parse().map_err(|error| misconfigured(format!("the address {error}")))?;
        let system_url = system_url(&address)?;
        let client = http_client(entry, ca_bundle)?;
        let Some(username) = non_empty(&entry.username) else {
            return Err(missing_field("username"));
        };
        let password = match &entry.password {
            Some(password) if !password.expose().is_empty() => password.clone(),
            _ => return Err(missing_field("password")),
        };
        Ok(Self { address, system_url, client, username: username.to_owned(), password })
    }

    /// Creates an error whose message is "the BMC at HOST:PORT", followed by `problem`.
    pub(super) fn error(&self, kind: ErrorKind, problem: impl AsRef<str>) -> Error {
        let host = self.address.host();
        let port = self.address.port();
        Error::new(kind, format!("the BMC at {host}:{port} {}", problem.as_ref()))
    }

    /// Hides the login in text from the BMC, which may echo what it was sent, and shortens it.
    pub(super) fn redact(&self, text: &str) -> String {
        let password = self.password.expose();
        let login = format!("{}:{password}", self.username);
        // The padding is left out, because an echo may drop or escape it.
        let basic_auth = base64::prelude::BASE64_STANDARD_NO_PAD.encode(login);
        let json_string = Value::from(password).to_string();
        let json_escaped = &json_string[1..json_string.len() - 1];

        let mut text = text.replace(&basic_auth, HIDDEN);
        if json_escaped != password {
            text = text.replace(json_escaped, HIDDEN);
        }
        let text = text.replace(password, HIDDEN);
        text.chars().take(MAX_REASON_CHARS).collect()
    }

    /// Returns the URL that a link in a reply leads to. Fails unless that is on this BMC.
    pub(super) fn resolve_link(&self, link: &str) -> Result<Url, Error> {
        let own = &self.system_url;
        let other_origin = match own.join(link) {
            Ok(url) if url.origin() == own.origin() && url.authority() == own.authority() => {
                return Ok(url);
            }
            Ok(url) => url.origin().ascii_serialization(),
            // A link that is no URL has no origin to show.
            Err(_) => String::new(),
        };
        let problem = format!(
            "points to {}, where the login is not sent; if that is the BMC's own address, put it \
             in the entry",
            quote(&self.redact(&other_origin))
        );
        Err(self.error(ErrorKind::ForeignLink, problem))
    }

    pub(super) async fn get(&self, url: &Url) -> Result<Reply, Error> {
        self.send_with_redirects(url, |url| self.client.get(url)).await
    }

    pub(super) async fn post(&self, url: &Url, body: &Value) -> Result<Reply, Error> {
        self.send_with_redirects(url, |url| {
            self.client.post(url).header(CONTENT_TYPE, "application/json").body(body.to_string())
        })
        .await
    }

    /// Sends a request, and follows redirects itself: reqwest would turn a POST into a GET.
    async fn send_with_redirects(
        &self,
        url: &Url,
        request: impl Fn(Url) -> RequestBuilder,
    ) -> Result<Reply, Error> {
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let reply = self.send(request(url)).await?;
            match (reply.status.as_u16(), &reply.location) {
                (301 | 302 | 307 | 308, Some(location)) => url = self.resolve_link(location)?,
                _ => return Ok(reply),
            }
        }
        Err(self.error(ErrorKind::BadReply, "redirects without end; check the address's path"))
    }

    /// Returns the reply if its status is a success, and otherwise the error that it stands for.
    pub(super) fn error_for_status(&self, reply: Reply) -> Result<Reply, Error> {
        let status = reply.status.as_u16();
        if matches!(status, 200..=299 | 303) {
            return Ok(reply);
        }
        let user = quote(&self.username);
        if status == 401 {
            let problem =
                format!("refuses the login of {user} (401); check `username` and `password`");
            return Err(self.error(ErrorKind::Unauthorized, problem));
        }
        let message = self.message_suffix(&reply.body["error"]);
        if status == 403 {
            let problem = format!(
                "does not let {user} do this (403{message}); give the account the Operator role"
            );
            return Err(self.error(ErrorKind::Unauthorized, problem));
        }
        let error_json = reply.body["error"].to_string();
        let says_busy = BUSY_MESSAGE_IDS.iter().any(|id| error_json.contains(id));
        if says_busy || matches!(status, 408 | 409 | 429 | 500 | 502..=504) {
            let problem = format!("is busy or failing ({status}{message}); try again");
            return Err(self.error(ErrorKind::Busy, problem));
        }
        let problem = format!("refuses the call ({status}{message}); see its log");
        Err(self.error(ErrorKind::Refused, problem))
    }

    /// Returns a colon and the most exact message of a Redfish error or task, or an empty string.
    pub(super) fn message_suffix(&self, error_or_task: &Value) -> String {
        let pointers = [
            "/@Message.ExtendedInfo/0/Message",
            "/@Message.ExtendedInfo/0/MessageId",
            "/Messages/0/Message",
            "/message",
            "/code",
        ];
        for pointer in pointers {
            if let Some(Value::String(message)) = error_or_task.pointer(pointer) {
                return format!(": {}", self.redact(message));
            }
        }
        String::new()
    }

    async fn send(&self, request: RequestBuilder) -> Result<Reply, Error> {
        let request = request
            .basic_auth(&self.username, Some(self.password.expose()))
            .header(ACCEPT, "application/json")
            .header("OData-Version", "4.0")
            .header(CONNECTION, "close");
        let response = request.send().await.map_err(|error| self.transport_error(&error))?;
        let response = match read_reply(response, MAX_REPLY_BYTES).await {
            Ok(response) => response,
            Err(ReplyError::Interrupted(error)) => return Err(self.transport_error(&*error)),
            Err(ReplyError::TooLarge(_)) => {
                let problem = "sends more than 1 MiB; check that the address is that of a BMC";
                return Err(self.error(ErrorKind::BadReply, problem));
            }
        };
        let header = |name| response.headers().get(name)?.to_str().ok();
        let retry_seconds = header(RETRY_AFTER).and_then(|seconds| seconds.parse().ok());
        Ok(Reply {
            status: response.status(),
            location: header(LOCATION).map(str::to_owned),
            retry_after: retry_seconds.map(Duration::from_secs),
            body: serde_json::from_slice(response.body()).unwrap_or(Value::Null),
        })
    }

    /// Explains a call that got no complete reply.
    fn transport_error(&self, error: &(dyn std::error::Error + 'static)) -> Error {
        let cause = self.redact(&root_cause(error));
        let untrusted = |advice: &str| {
            let problem = format!(
                "has a certificate that is not trusted ({cause}); {advice}, or set \
                 `certificateVerification: Disabled`"
            );
            self.error(ErrorKind::UntrustedCertificate, problem)
        };
        let unreachable = |advice: &str| {
            self.error(ErrorKind::Unreachable, format!("does not answer ({cause}); {advice}"))
        };
        match HandshakeFailure::of(error) {
            Some(HandshakeFailure::Untrusted) => untrusted("give the CA bundle that signed it"),
            Some(HandshakeFailure::BadCertificate(advice)) => untrusted(advice),
            Some(HandshakeFailure::NoAgreement(advice)) => unreachable(advice),
            None => unreachable("check the address and the network"),
        }
    }
}

fn system_url(address: &BmcAddress) -> Result<Url, Error> {
    let scheme = if address.stated_transport() == Some(Transport::Http) { "http" } else { "https" };
    let url = format!("{scheme}://{}:{}{}", address.host(), address.port(), address.path());
    Url::parse(&url).map_err(|error| {
        misconfigured(format!("{address} cannot be called: {error}; mend its host"))
    })
}

fn http_client(entry: &FencingCredential, ca_bundle: Option<&[u8]>) -> Result<Client, Error> {
    let mut builder = Client::builder()
        .no_proxy()
        .redirect(Policy::none())
        // Another crate of the program may turn on decompression, which is not wanted here.
        .no_gzip()
        .no_deflate()
        // Some BMCs stall on a connection that stays open.
        .pool_max_idle_per_host(0)
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(CALL_TIMEOUT);
    if !entry.verifies_certificate() {
        builder = builder.tls_danger_accept_invalid_certs(true);
    } else if let Some(bundle) = ca_bundle {
        let tls_config = tls::client_config(bundle, Roots::Bundle, None)
            .map_err(|error| misconfigured(error.to_string()))?;
        builder = builder.tls_backend_preconfigured(tls_config);
    }
    builder.build().map_err(|error| {
        misconfigured(format!("TLS cannot be set up: {}; check the CA bundle", root_cause(&error)))
    })
}

fn missing_field(field: &str) -> Error {
    misconfigured(format!("the fencing entry has no {field}; set it"))
}

fn misconfigured(message: String) -> Error {
    Error::new(ErrorKind::Configuration, message)
}
