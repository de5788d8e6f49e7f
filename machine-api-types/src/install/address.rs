//! Parses the address of a system behind a Redfish BMC (baseboard management controller).

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use machine_api_support::text::acts_on_terminal;

/// Holds the address of a system behind a Redfish BMC. It keeps no login, query or fragment, and so
/// is safe to show.
///
/// ```
/// use machine_api::types::install::BmcAddress;
///
/// let text = "idrac-redfish+https://root:calvin@[2001:db8::1]/redfish/v1/Systems/1";
/// let address: BmcAddress = text.parse()?;
/// assert_eq!((address.host(), address.port()), ("[2001:db8::1]", 443));
/// assert_eq!(address.to_string(), "idrac-redfish+https://[2001:db8::1]/redfish/v1/Systems/1");
/// # Ok::<(), machine_api::types::install::AddressError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BmcAddress {
    scheme: String,
    host: String,
    port: Option<u16>,
    path: String,
    had_login: bool,
}

/// Says which protocol is used to reach a BMC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transport {
    /// Plain HTTP, without encryption.
    Http,
    /// HTTP over TLS.
    Https,
}

/// Says why a text is not a Redfish address. No message repeats the text, which may hold a
/// password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// The text is an address for IPMI.
    #[error("is an IPMI address, and fencing works only with Redfish; write it as {FORM}")]
    Ipmi,
    /// The text is an address for some other protocol.
    #[error("is not a Redfish address, and fencing works with no other; write it as {FORM}")]
    NotRedfish,
    /// The text has no scheme.
    #[error("has no scheme; write it as {FORM}")]
    Scheme,
    /// The text has white space or a control character.
    #[error("has white space or a control character in it; remove that")]
    Space,
    /// The text's host is missing or malformed.
    #[error("has no valid host; use a name, an IPv4 address, or an IPv6 address in brackets")]
    Host,
    /// The text's port is malformed.
    #[error("has no valid port; use a number from 1 to 65535")]
    Port,
    /// The text has an `@` after the place where its host would end.
    #[error(
        "seems to have a login with `/`, `?` or `#` in it; move the login to `username` and \
         `password`"
    )]
    Login,
}

/// The form of an address, as the error messages show it.
const FORM: &str = "redfish+https://HOST/redfish/v1/Systems/ID";

impl BmcAddress {
    /// Returns the scheme, in lower case, such as `idrac-redfish+https`.
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// Returns the transport that the scheme names. That is `None` for a scheme such as
    /// `redfish://`.
    pub fn stated_transport(&self) -> Option<Transport> {
        match self.scheme.rsplit('+').next()? {
            "http" => Some(Transport::Http),
            "https" => Some(Transport::Https),
            _ => None,
        }
    }

    /// Returns the host, in lower case. An IPv6 address is in brackets, and in its shortest form.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// Returns the port, if the address has one.
    pub fn stated_port(&self) -> Option<u16> {
        self.port
    }

    /// Returns the port to connect to.
    pub fn port(&self) -> u16 {
        let is_http = self.stated_transport() == Some(Transport::Http);
        let default_port = if is_http { 80 } else { 443 };
        self.port.unwrap_or(default_port)
    }

    /// Returns the path, as it was written.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Returns the system's ID, when the path has the form `/redfish/v1/Systems/ID`.
    pub fn system_id(&self) -> Option<&str> {
        let (collection, id) = self.path.trim_end_matches('/').rsplit_once('/')?;
        let is_system = collection.to_ascii_lowercase().ends_with("/redfish/v1/systems");
        if is_system { Some(id) } else { None }
    }

    /// Returns whether the text had a login before the host.
    pub fn had_login(&self) -> bool {
        self.had_login
    }

    /// Returns whether both name the same path at the same host and port, whatever their schemes.
    pub fn is_same_system(&self, other: &Self) -> bool {
        self.host == other.host
            && self.port() == other.port()
            && self.path.trim_end_matches('/') == other.path.trim_end_matches('/')
    }
}

impl FromStr for BmcAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let mentions_redfish = text.contains("redfish");
        let Some((scheme, after_scheme)) = text.split_once("://") else {
            // To the installer's bare-metal platform, a host alone is an IPMI address.
            return Err(if mentions_redfish { AddressError::Scheme } else { AddressError::Ipmi });
        };
        let scheme = scheme.to_ascii_lowercase();
        if scheme.starts_with("ipmi") {
            return Err(AddressError::Ipmi);
        }
        if text.contains(|c: char| c.is_whitespace() || acts_on_terminal(c)) {
            return Err(AddressError::Space);
        }
        if !is_valid_scheme(&scheme) {
            return Err(AddressError::Scheme);
        }

        let (authority, after_authority) = split_before(after_scheme, &['/', '?', '#']);
        if after_authority.contains('@') {
            return Err(AddressError::Login);
        }
        if !mentions_redfish {
            return Err(AddressError::NotRedfish);
        }
        let host_and_port = match authority.rsplit_once('@') {
            Some((_login, host_and_port)) => host_and_port,
            None => authority,
        };
        let (host, port) = match host_and_port.rsplit_once(':') {
            // A colon inside the brackets of an IPv6 address does not start a port.
            Some((host, port)) if !host_and_port.ends_with(']') => (host, port),
            _ => (host_and_port, ""),
        };
        let host = parse_host(host)?;
        let port = parse_port(port)?;
        let (path, _query_and_fragment) = split_before(after_authority, &['?', '#']);

        // The word does not count in a login, a query or a fragment.
        if !scheme.contains("redfish") && !host.contains("redfish") && !path.contains("redfish") {
            return Err(AddressError::NotRedfish);
        }
        Ok(Self { scheme, host, port, path: path.to_owned(), had_login: authority.contains('@') })
    }
}

/// Splits `text` before the first of `delimiters`. If there is none, the second part is empty.
fn split_before<'a>(text: &'a str, delimiters: &[char]) -> (&'a str, &'a str) {
    text.split_at(text.find(delimiters).unwrap_or(text.len()))
}

fn is_valid_scheme(scheme: &str) -> bool {
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

fn is_host_name_char(c: char) -> bool {
    c.is_alphanumeric() || "-._".contains(c)
}

/// Checks a host, and returns it in the form that [`BmcAddress::host`] describes.
fn parse_host(host: &str) -> Result<String, AddressError> {
    if let Some(after_bracket) = host.strip_prefix('[')
        && let Some(inside) = after_bracket.strip_suffix(']')
    {
        // In a URL, `%25` starts the zone of an IPv6 address.
        let (address, zone) = inside.split_at(inside.find("%25").unwrap_or(inside.len()));
        let address: Ipv6Addr = address.parse().map_err(|_| AddressError::Host)?;
        if !zone.chars().skip(1).all(is_host_name_char) {
            return Err(AddressError::Host);
        }
        return Ok(format!("[{address}{zone}]"));
    }
    // This must be a whole IPv4 address: some clients would read `192.0.2` as another machine's.
    if host.chars().all(|c| c.is_ascii_digit() || c == '.') {
        let address: Ipv4Addr = host.parse().map_err(|_| AddressError::Host)?;
        return Ok(address.to_string());
    }
    let name = host.to_lowercase();
    if name.chars().all(is_host_name_char) { Ok(name) } else { Err(AddressError::Host) }
}

/// Parses a port. An empty text means that the address states none.
fn parse_port(text: &str) -> Result<Option<u16>, AddressError> {
    if text.is_empty() {
        return Ok(None);
    }
    match text.parse() {
        // Rust's parser accepts a leading `+`, which a URL does not allow.
        Ok(port) if port != 0 && !text.starts_with('+') => Ok(Some(port)),
        _ => Err(AddressError::Port),
    }
}

impl fmt::Display for BmcAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", self.scheme, self.host)?;
        if let Some(port) = self.port {
            write!(f, ":{port}")?;
        }
        f.write_str(&self.path)
    }
}
