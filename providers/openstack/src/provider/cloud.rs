//! One entry of a `clouds.yaml`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::{quote, suggest};
use openstack_sdk_core::config::{find_clouds_file, find_secure_file};
use serde_json::Value;

use super::clouds_yaml::{
    Settings, clouds_in, for_its_region, in_one_form, merge, read_file, regions,
};

/// The keys whose value is a file's path.
pub(super) const FILE_KEYS: [&str; 3] = ["cacert", "cert", "key"];

const YES: [&str; 3] = ["true", "yes", "on"];
const NO: [&str; 3] = ["false", "no", "off"];

/// The content of files by their paths. One that cannot be read matters only if it is needed.
type Files = BTreeMap<String, Result<Vec<u8>, Error>>;

/// Where a cloud is and how to log in to it, with a password, an application credential or a token.
///
/// `Debug` shows only its name and region.
#[derive(Clone)]
pub struct Cloud {
    pub(super) name: String,
    entry: Settings,
    /// The entry, with the values of its region merged in.
    pub(super) settings: Settings,
    ca_bundle: Option<Vec<u8>>,
    /// The files that the entry names. `None` for an entry that may be from somebody else's Secret.
    files: Option<Files>,
}

impl Cloud {
    /// The entry `name` of a `clouds.yaml` that is given as bytes, as a Secret holds it.
    ///
    /// It reads no file, not even those that `cacert`, `cert` and `key` name: pass the CA's
    /// certificates to [`with_ca_bundle`](Self::with_ca_bundle).
    ///
    /// # Errors
    ///
    /// When the bytes are no `clouds.yaml`, or lack that entry.
    pub fn from_yaml(clouds_yaml: &[u8], name: &str) -> Result<Self, Error> {
        Self::pick(clouds_in(clouds_yaml, "clouds.yaml")?, name, "clouds.yaml")
    }

    /// The entry `name`, from where OpenStack's own clients look: `OS_CLIENT_CONFIG_FILE`, or else
    /// `clouds.yaml` in the working folder, `~/.config/openstack` or `/etc/openstack`. A
    /// `secure.yaml` from `OS_CLIENT_SECURE_FILE` or those folders is merged in, and the files in
    /// `cacert`, `cert` and `key` are read.
    ///
    /// # Errors
    ///
    /// When there is no such file or entry, or a file cannot be read.
    pub fn from_files(name: &str) -> Result<Self, Error> {
        let named = |variable| {
            std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
        };
        let path = named("OS_CLIENT_CONFIG_FILE").or_else(find_clouds_file).ok_or_else(|| {
            unusable(
                "there is no clouds.yaml here, in ~/.config/openstack or in /etc/openstack; \
                 name one in OS_CLIENT_CONFIG_FILE",
            )
        })?;
        let source = path.display().to_string();
        let mut clouds = clouds_in(&read_file(&path)?, &source)?;
        if let Some(secure) = named("OS_CLIENT_SECURE_FILE").or_else(find_secure_file) {
            merge(&mut clouds, clouds_in(&read_file(&secure)?, &secure.display().to_string())?);
        }
        let mut cloud = Self::pick(clouds, name, &source)?;
        cloud.files = Some(read_named_files(&cloud.entry));
        // A region's own bundle can wait for the login, since `with_region` may pick another.
        if cloud.verifies() && cloud.settings.get("cacert") == cloud.entry.get("cacert") {
            cloud.file("cacert")?;
        }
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
        self.entry.insert("region_name".to_owned(), region.into().into());
        self.settings = for_its_region(&self.entry);
        self
    }

    /// The region, if one is named.
    pub fn region(&self) -> Option<&str> {
        self.setting("region_name")
    }

    pub(super) fn verifies(&self) -> bool {
        if self.is_one_of("verify", NO) {
            return false;
        }
        !self.is_one_of("insecure", YES) || self.ignores_insecure()
    }

    /// Whether the entry has `insecure: true` to no effect. The Go controllers ignore it, so a
    /// Secret may have it though its owner relies on the check.
    pub(super) fn ignores_insecure(&self) -> bool {
        self.is_one_of("insecure", YES)
            && (!self.is_from_files() || self.has_own_ca_bundle() || self.is_one_of("verify", YES))
    }

    fn is_one_of(&self, key: &str, words: [&str; 3]) -> bool {
        self.setting(key).is_some_and(|text| words.contains(&text.to_lowercase().as_str()))
    }

    pub(super) fn is_from_files(&self) -> bool {
        self.files.is_some()
    }

    /// Whether the program has given a bundle, in place of `cacert`.
    pub(super) fn has_own_ca_bundle(&self) -> bool {
        self.ca_bundle.is_some()
    }

    pub(super) fn ca_bundle(&self) -> Result<Option<&[u8]>, Error> {
        match &self.ca_bundle {
            Some(bundle) => Ok(Some(bundle)),
            None => self.file("cacert"),
        }
    }

    /// The content of the file that one of the [`FILE_KEYS`] names.
    pub(super) fn file(&self, key: &str) -> Result<Option<&[u8]>, Error> {
        let (Some(files), Some(path)) = (&self.files, self.setting(key)) else { return Ok(None) };
        match files.get(path) {
            Some(Ok(content)) => Ok(Some(content)),
            Some(Err(error)) => Err(error.clone()),
            None => Ok(None),
        }
    }

    /// Replaces `{region_name}` in an address, as OpenStack's own client does.
    pub(super) fn fill_in_region(&self, url: &str) -> String {
        // A bound on the count, so that a long name cannot multiply the entry's size.
        url.replacen("{region_name}", self.region().unwrap_or_default(), 4)
    }

    /// The keys of `auth` that have a text.
    pub(super) fn auth(&self) -> Settings {
        let auth = self.settings.get("auth").and_then(Value::as_object);
        let mut auth = auth.cloned().unwrap_or_default();
        auth.retain(|_, value| value.as_str().is_some_and(|text| !text.is_empty()));
        auth
    }

    pub(super) fn auth_setting(&self, key: &str) -> Option<&str> {
        self.settings.get("auth")?.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    pub(super) fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    pub(super) fn lacks(&self, what: &str) -> Error {
        unusable(format!("the cloud {} has no {what}; set it in clouds.yaml", quote(&self.name)))
    }

    /// What a message of Keystone's must not repeat.
    pub(super) fn secrets(&self) -> Vec<&str> {
        let keys = ["application_credential_secret", "token", "password"];
        keys.into_iter().filter_map(|key| self.auth_setting(key)).collect()
    }

    fn pick(mut clouds: Settings, name: &str, source: &str) -> Result<Self, Error> {
        if let Some(Value::Object(entry)) = clouds.remove(name) {
            let entry = in_one_form(entry);
            let settings = for_its_region(&entry);
            let name = name.to_owned();
            return Ok(Self { name, entry, settings, ca_bundle: None, files: None });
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

/// Reads the files of every region, since the region may change afterwards.
fn read_named_files(entry: &Settings) -> Files {
    let of_regions = regions(entry).iter().filter_map(|region| region["values"].as_object());
    let mut files = Files::new();
    for settings in of_regions.chain([entry]) {
        for key in FILE_KEYS {
            if let Some(Value::String(path)) = settings.get(key) {
                files.entry(path.clone()).or_insert_with(|| read_file(&in_home(path)));
            }
        }
    }
    files
}

fn in_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
