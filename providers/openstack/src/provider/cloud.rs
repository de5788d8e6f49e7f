//! One entry of a `clouds.yaml`.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use machine_api_manifest::{Document, Reader};
use machine_api_provider::{Error, ErrorKind};
use machine_api_types::FieldPath;
use machine_api_types::text::{quote, suggest};
use openstack_sdk_core::config::{find_clouds_file, find_secure_file};
use serde_json::{Map, Value};

/// What a Secret can hold.
const MAX_BYTES: usize = 1 << 20;

type Settings = Map<String, Value>;

/// Where a cloud is and how to log in to it, with a password or an application credential.
///
/// `Debug` shows only its name and region.
#[derive(Clone)]
pub struct Cloud {
    pub(super) name: String,
    /// The entry, with every scalar as a string.
    pub(super) settings: Settings,
    pub(super) ca_bundle: Option<Vec<u8>>,
}

impl Cloud {
    /// The entry `name` of a `clouds.yaml` that is given as bytes, as a Secret holds it.
    ///
    /// It reads no file, not even the one that `cacert` names: pass the certificates to
    /// [`with_ca_bundle`](Self::with_ca_bundle).
    ///
    /// # Errors
    ///
    /// When the bytes are no `clouds.yaml`, or lack that entry.
    pub fn from_yaml(clouds_yaml: &[u8], name: &str) -> Result<Self, Error> {
        Self::pick(clouds_in(clouds_yaml, "clouds.yaml")?, name, "clouds.yaml")
    }

    /// The entry `name`, from where OpenStack's own clients look: `OS_CLIENT_CONFIG_FILE`, or else
    /// `clouds.yaml` in the working folder, `~/.config/openstack` or `/etc/openstack`. A
    /// `secure.yaml` from `OS_CLIENT_SECURE_FILE` or those folders is merged in, and `cacert` is read.
    ///
    /// # Errors
    ///
    /// When there is no such file or entry, or a file cannot be read.
    pub fn from_files(name: &str) -> Result<Self, Error> {
        let named = |variable| {
            std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
        };
        let path = named("OS_CLIENT_CONFIG_FILE").or_else(find_clouds_file).ok_or_else(|| {
            unusable("there is no clouds.yaml here, in ~/.config/openstack or in /etc/openstack; name one in OS_CLIENT_CONFIG_FILE")
        })?;
        let source = path.display().to_string();
        let mut clouds = clouds_in(&read(&path)?, &source)?;
        if let Some(secure) = named("OS_CLIENT_SECURE_FILE").or_else(find_secure_file) {
            merge(&mut clouds, clouds_in(&read(&secure)?, &secure.display().to_string())?);
        }
        let mut cloud = Self::pick(clouds, name, &source)?;
        cloud.ca_bundle = cloud
            .setting("cacert")
            .filter(|_| cloud.verifies())
            .map(|path| read(&in_home(path)))
            .transpose()?;
        Ok(cloud)
    }

    /// Trusts these PEM certificates, beside the system's.
    #[must_use]
    pub fn with_ca_bundle(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.ca_bundle = Some(pem.into());
        self
    }

    /// Uses this region, and not the entry's.
    #[must_use]
    pub fn with_region(mut self, region: impl Into<String>) -> Self {
        self.settings.insert("region_name".to_owned(), region.into().into());
        self
    }

    /// The region, if one is named.
    pub fn region(&self) -> Option<&str> {
        self.setting("region_name")
    }

    pub(super) fn verifies(&self) -> bool {
        self.setting("verify")
            .is_none_or(|text| !["false", "no", "off"].contains(&&*text.to_lowercase()))
    }

    pub(super) fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    pub(super) fn lacks(&self, what: &str) -> Error {
        unusable(format!("the cloud {} has no {what}; set it in clouds.yaml", quote(&self.name)))
    }

    /// For a message of Keystone's, which may repeat what it was sent.
    pub(super) fn without_secrets(&self, message: String) -> String {
        let secret =
            |key| self.settings.get("auth")?.get(key)?.as_str().filter(|it| !it.is_empty());
        let secrets = ["password", "application_credential_secret"].into_iter().filter_map(secret);
        secrets.fold(message, |message, secret| message.replace(secret, "<hidden>"))
    }

    fn pick(mut clouds: Settings, name: &str, source: &str) -> Result<Self, Error> {
        if let Some(Value::Object(settings)) = clouds.remove(name) {
            return Ok(Self {
                name: name.to_owned(),
                settings: in_one_form(settings),
                ca_bundle: None,
            });
        }
        let advice = match suggest(name, clouds.keys().map(String::as_str)) {
            Some(near) => format!("did you mean {}?", quote(near)),
            None if clouds.is_empty() => "add it under `clouds`".to_owned(),
            None => format!(
                "use one of {}",
                clouds.keys().take(10).map(|name| quote(name)).collect::<Vec<_>>().join(", ")
            ),
        };
        Err(unusable(format!("{source} has no cloud {}; {advice}", quote(name))))
    }
}

impl fmt::Debug for Cloud {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cloud")
            .field("name", &self.name)
            .field("region", &self.region())
            .finish_non_exhaustive()
    }
}

pub(super) fn unusable(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Configuration, message)
}

fn check_size(bytes: &[u8], source: &str) -> Result<(), Error> {
    if bytes.len() > MAX_BYTES {
        return Err(unusable(format!(
            "{source} is larger than 1 MiB; check that it is the right file"
        )));
    }
    Ok(())
}

fn clouds_in(bytes: &[u8], source: &str) -> Result<Settings, Error> {
    check_size(bytes, source)?;
    let Some(document) = Reader::new(bytes).next() else { return Ok(Settings::new()) };
    // The reader's own message could quote a password.
    let document = document.map_err(|error| {
        let (code, place) = (error.kind().code(), error.location());
        unusable(format!(
            "{source} cannot be read at line {}, column {} ({code}); mend it",
            place.line, place.column
        ))
    })?;
    match as_written(document.to_json()["clouds"].take(), &mut vec!["clouds".to_owned()], &document)
    {
        Value::Object(clouds) => Ok(clouds),
        _ => Ok(Settings::new()),
    }
}

/// Makes each number and boolean the text that stands in the file: a password may well be `0123`.
fn as_written(value: Value, path: &mut Vec<String>, document: &Document) -> Value {
    match value {
        Value::Object(entries) => {
            let entry = |(key, value): (String, Value)| {
                path.push(key.clone());
                let value = as_written(value, path, document);
                path.pop();
                (key, value)
            };
            entries.into_iter().filter(|(_, value)| !value.is_null()).map(entry).collect()
        }
        Value::Bool(_) | Value::Number(_) => {
            let written =
                document.as_written(&FieldPath::from_iter(path.iter().map(String::as_str)));
            written
                .filter(|text| !text.starts_with('*'))
                .map_or_else(|| value.to_string(), str::to_owned)
                .into()
        }
        other => other,
    }
}

/// OpenStack's own client also takes keys with dashes, the keys of `auth` beside it, and a list of
/// regions whose first is the default.
fn in_one_form(settings: Settings) -> Settings {
    let with_underscores = |settings: Settings| -> Settings {
        settings.into_iter().map(|(key, value)| (key.replace('-', "_"), value)).collect()
    };
    let mut settings = with_underscores(settings);
    let mut auth = match settings.remove("auth") {
        Some(Value::Object(auth)) => with_underscores(auth),
        _ => Settings::new(),
    };
    let starts = [
        "auth_url",
        "user",
        "password",
        "project_",
        "tenant_",
        "domain_",
        "default_domain",
        "application_credential_",
    ];
    for (key, value) in
        settings.iter().filter(|(key, _)| starts.iter().any(|start| key.starts_with(start)))
    {
        auth.entry(key).or_insert(value.clone());
    }
    settings.insert("auth".to_owned(), auth.into());
    if let Some(first) = settings.get("regions").and_then(|regions| regions.get(0)).cloned() {
        settings.entry("region_name").or_insert(first.get("name").unwrap_or(&first).clone());
    }
    settings
}

fn merge(into: &mut Settings, from: Settings) {
    for (key, value) in from {
        match (into.entry(key).or_insert(Value::Null), value) {
            (Value::Object(into), Value::Object(from)) => merge(into, from),
            (slot, value) => *slot = value,
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path);
    match file.and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => check_size(&bytes, &path.display().to_string()).map(|()| bytes),
        Err(error) => Err(unusable(format!("cannot read {}: {error}", path.display()))),
    }
}

fn in_home(path: &str) -> PathBuf {
    path.strip_prefix("~/")
        .zip(std::env::home_dir())
        .map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}
