//! The address of a system behind a Redfish BMC.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

/// The address of a system behind a Redfish BMC. It keeps no login, query or fragment, and so is
/// safe to show.
///
/// ```
/// use machine_api::types::install::BmcAddress;
///
/// let address: BmcAddress = "idrac-redfish+https://root:calvin@[2001:db8::1]/redfish/v1/Systems/1".parse()?;
/// assert_eq!((address.host(), address.port()), ("[2001:db8::1]", 443));
/// assert_eq!(address.to_string(), "idrac-redfish+https://[2001:db8::1]/redfish/v1/Systems/1");
/// # Ok::<(), machine_api_types::install::AddressError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BmcAddress {
    scheme: String,
    host: String,
    port: Option<u16>,
    path: String,
    had_login: bool,
}

/// How a BMC is spoken to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transport {
    /// In the clear.
    Http,
    /// Over TLS.
    Https,
}

/// Why a text is no Redfish address. No message repeats the text, which may hold a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// It is an address for IPMI.
    #[error("is an IPMI address, and fencing works only with Redfish; write it as {FORM}")]
    Ipmi,
    /// It is an address for some other protocol.
    #[error("is not a Redfish address, and fencing works with no other; write it as {FORM}")]
    NotRedfish,
    /// It has no scheme.
    #[error("has no scheme; write it as {FORM}")]
    Scheme,
    /// It has white space or a control character.
    #[error("has white space or a control character in it; remove that")]
    Space,
    /// Its host is missing or malformed.
    #[error("has no valid host; use a name, an IPv4 address, or an IPv6 address in brackets")]
    Host,
    /// Its port is malformed.
    #[error("has no valid port; use a number from 1 to 65535")]
    Port,
    /// It has an `@` after the place where its host would end.
    #[error(
        "seems to have a login with `/`, `?` or `#` in it; move the login to `username` and `password`"
    )]
    Login,
}

const FORM: &str = "redfish+https://HOST/redfish/v1/Systems/ID";

impl BmcAddress {
    /// The scheme, in lower case, such as `idrac-redfish+https`.
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// The transport that the scheme names. `redfish://` and its like name none.
    pub fn stated_transport(&self) -> Option<Transport> {
        match self.scheme.rsplit('+').next()? {
            "http" => Some(Transport::Http),
            "https" => Some(Transport::Https),
            _ => None,
        }
    }

    /// The host, in lower case. An IPv6 address is in brackets, and in its shortest form.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The port, if the address has one.
    pub fn stated_port(&self) -> Option<u16> {
        self.port
    }

    /// The port to connect to.
    pub fn port(&self) -> u16 {
        self.port.unwrap_or(if self.stated_transport() == Some(Transport::Http) { 80 } else { 443 })
    }

    /// The path, as it was written.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The system's ID, when the path has the form `/redfish/v1/Systems/ID`.
    pub fn system_id(&self) -> Option<&str> {
        let (collection, id) = self.path.trim_end_matches('/').rsplit_once('/')?;
        collection.to_ascii_lowercase().ends_with("/redfish/v1/systems").then_some(id)
    }

    /// Whether the text had a login before the host.
    pub fn had_login(&self) -> bool {
        self.had_login
    }

    /// Whether both name the same path at the same host and port, whatever their schemes.
    pub fn is_same_system(&self, other: &Self) -> bool {
        (&self.host, self.port(), self.path.trim_end_matches('/'))
            == (&other.host, other.port(), other.path.trim_end_matches('/'))
    }
}

impl FromStr for BmcAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let names_redfish = text.contains("redfish");
        // To the installer's bare-metal platform, a host alone is an IPMI address.
        let no_scheme = if names_redfish { AddressError::Scheme } else { AddressError::Ipmi };
        let (scheme, rest) = text.split_once("://").ok_or(no_scheme)?;
        let scheme = scheme.to_ascii_lowercase();
        if scheme.starts_with("ipmi") {
            return Err(AddressError::Ipmi);
        }
        if text
            .contains(|c: char| c.is_whitespace() || machine_api_support::text::acts_on_terminal(c))
        {
            return Err(AddressError::Space);
        }
        let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
        if !scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            || !scheme.chars().all(is_in_scheme)
        {
            return Err(AddressError::Scheme);
        }
        let (authority, after) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        if after.contains('@') {
            return Err(AddressError::Login);
        }
        if !names_redfish {
            return Err(AddressError::NotRedfish);
        }
        let (host, port) = host_and_port(authority.rsplit('@').next().unwrap_or_default())?;
        let path = after.split(['?', '#']).next().unwrap_or_default().to_owned();
        // In a login, a query or a fragment the word says nothing.
        if ![&scheme, &host, &path].iter().any(|part| part.contains("redfish")) {
            return Err(AddressError::NotRedfish);
        }
        Ok(Self { scheme, host, port, path, had_login: authority.contains('@') })
    }
}

fn host_and_port(text: &str) -> Result<(String, Option<u16>), AddressError> {
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !text.ends_with(']') => (host, port),
        _ => (text, ""),
    };
    let is_in_name = |c: char| c.is_alphanumeric() || "-._".contains(c);
    let host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(inside) => {
            let (address, zone) = inside.split_at(inside.find("%25").unwrap_or(inside.len()));
            let address =
                address.parse::<Ipv6Addr>().ok().filter(|_| zone.chars().skip(1).all(is_in_name));
            format!("[{}{zone}]", address.ok_or(AddressError::Host)?)
        }
        // Some clients would read `192.0.2` as another machine's address.
        None if host.chars().all(|c| c.is_ascii_digit() || c == '.') => {
            host.parse::<Ipv4Addr>().map_err(|_| AddressError::Host)?.to_string()
        }
        None if host.to_lowercase().chars().all(is_in_name) => host.to_lowercase(),
        None => return Err(AddressError::Host),
    };
    let number = port.parse().ok().filter(|number| *number != 0 && !port.starts_with('+'));
    if number.is_none() && !port.is_empty() { Err(AddressError::Port) } else { Ok((host, number)) }
}

impl fmt::Display for BmcAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        write!(f, "{}://{}{port}{}", self.scheme, self.host, self.path)
    }
}
