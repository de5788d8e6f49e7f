//! Defines [`Cloud`], which holds one entry of a `clouds.yaml`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use machine_api_provider::Error;
use machine_api_support::text::{quote, suggest};
use openstack_sdk_core::config::{find_clouds_file, find_secure_file};
use serde_json::Value;

use super::clouds_yaml::{
    Settings, merge, normalize, parse_clouds, read_file, regions, with_region_values,
};
use crate::errors::configuration_error;

/// The keys whose value is a file's path.
pub(super) const FILE_KEYS: [&str; 3] = ["cacert", "cert", "key"];

const TRUE_WORDS: [&str; 3] = ["true", "yes", "on"];
const FALSE_WORDS: [&str; 3] = ["false", "no", "off"];

/// Holds the content of files by path. A failure to read one is reported only if it is needed.
type Files = BTreeMap<String, Result<Vec<u8>, Error>>;

/// Says where a cloud is and how to log in to it, as one entry of a `clouds.yaml` does.
///
/// The entry may have a password, an application credential or a token. `Debug` shows only its name
/// and region.
///
/// ```
/// use machine_api::openstack::Cloud;
///
/// let clouds_yaml = "
/// clouds:
///   edge:
///     region_name: RegionOne
///     auth:
///       auth_url: https://keystone.example.com/v3
///       application_credential_id: my-id
///       application_credential_secret: my-secret
/// ";
/// let cloud = Cloud::from_yaml(clouds_yaml.as_bytes(), "edge")?;
/// assert_eq!(cloud.region(), Some("RegionOne"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Cloud {
    pub(super) name: String,
    /// The entry as the file has it, normalized.
    entry: Settings,
    /// The entry, with the values of its region merged in.
    pub(super) settings: Settings,
    ca_bundle: Option<Vec<u8>>,
    /// The files that the entry names. It is `None` for an entry that was given as bytes, which may
    /// be from somebody else's Secret.
    files: Option<Files>,
}

impl Cloud {
    /// Reads the entry `name` of a `clouds.yaml` that is given as bytes, as a Secret holds it.
    ///
    /// It reads no file, not even those that `cacert`, `cert` and `key` name: pass the CA's
    /// certificates to [`with_ca_bundle`](Self::with_ca_bundle).
    ///
    /// # Errors
    ///
    /// Fails if the bytes are not a `clouds.yaml`, or lack that entry.
    pub fn from_yaml(clouds_yaml: &[u8], name: &str) -> Result<Self, Error> {
        Self::from_entry(parse_clouds(clouds_yaml, "clouds.yaml")?, name, "clouds.yaml")
    }

    /// Reads the entry `name` from the files that OpenStack's own clients read.
    ///
    /// That is `OS_CLIENT_CONFIG_FILE`, or else `clouds.yaml` in the working folder,
    /// `~/.config/openstack` or `/etc/openstack`. A `secure.yaml` from `OS_CLIENT_SECURE_FILE` or
    /// those folders is merged in, and the files in `cacert`, `cert` and `key` are read.
    ///
    /// # Errors
    ///
    /// Fails if there is no such file or entry, or a file cannot be read.
    pub fn from_files(name: &str) -> Result<Self, Error> {
        let Some(path) = path_from_env("OS_CLIENT_CONFIG_FILE").or_else(find_clouds_file) else {
            return Err(configuration_error(
                "there is no clouds.yaml here, in ~/.config/openstack or in /etc/openstack; \
                 name one in OS_CLIENT_CONFIG_FILE",
            ));
        };
        let file_name = path.display().to_string();
        let mut clouds = parse_clouds(&read_file(&path)?, &file_name)?;
        if let Some(secure) = path_from_env("OS_CLIENT_SECURE_FILE").or_else(find_secure_file) {
            let secure_clouds = parse_clouds(&read_file(&secure)?, &secure.display().to_string())?;
            merge(&mut clouds, secure_clouds);
        }
        let mut cloud = Self::from_entry(clouds, name, &file_name)?;
        cloud.files = Some(read_named_files(&cloud.entry));
        // Fail early if the CA bundle cannot be read. A region's own bundle is checked only at
        // login, since `with_region` may still pick another region.
        if cloud.verifies_certificates()
            && cloud.settings.get("cacert") == cloud.entry.get("cacert")
        {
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

    /// Uses this region in place of the entry's.
    #[must_use]
    pub fn with_region(mut self, region: impl Into<String>) -> Self {
        self.entry.insert("region_name".to_owned(), region.into().into());
        self.settings = with_region_values(&self.entry);
        self
    }

    /// Returns the region, if one is named.
    pub fn region(&self) -> Option<&str> {
        self.setting("region_name")
    }

    /// Returns whether the cloud's certificates are to be checked.
    pub(super) fn verifies_certificates(&self) -> bool {
        if self.is_one_of("verify", FALSE_WORDS) {
            return false;
        }
        !self.is_one_of("insecure", TRUE_WORDS) || self.ignores_insecure()
    }

    /// Returns whether the entry has an `insecure: true` that is not obeyed.
    ///
    /// The Go controllers ignore that key, so a Secret may have it though its owner relies on
    /// certificates being checked.
    pub(super) fn ignores_insecure(&self) -> bool {
        self.is_one_of("insecure", TRUE_WORDS)
            && (!self.is_from_files()
                || self.has_own_ca_bundle()
                || self.is_one_of("verify", TRUE_WORDS))
    }

    fn is_one_of(&self, key: &str, words: [&str; 3]) -> bool {
        self.setting(key).is_some_and(|text| words.contains(&text.to_lowercase().as_str()))
    }

    pub(super) fn is_from_files(&self) -> bool {
        self.files.is_some()
    }

    /// Returns whether the program has given a CA bundle, which takes the place of `cacert`.
    pub(super) fn has_own_ca_bundle(&self) -> bool {
        self.ca_bundle.is_some()
    }

    pub(super) fn ca_bundle(&self) -> Result<Option<&[u8]>, Error> {
        match &self.ca_bundle {
            Some(bundle) => Ok(Some(bundle)),
            None => self.file("cacert"),
        }
    }

    /// Returns the content of the file that one of the [`FILE_KEYS`] names.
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
        // The count is limited, so that a long name cannot multiply the entry's size.
        url.replacen("{region_name}", self.region().unwrap_or_default(), 4)
    }

    /// Returns the keys of `auth` whose value is a string that is not empty.
    pub(super) fn auth(&self) -> Settings {
        let auth = self.settings.get("auth").and_then(Value::as_object);
        let mut auth = auth.cloned().unwrap_or_default();
        auth.retain(|_, value| value.as_str().is_some_and(|text| !text.is_empty()));
        auth
    }

    /// Returns the string under a key of `auth`, unless it is empty.
    pub(super) fn auth_setting(&self, key: &str) -> Option<&str> {
        self.settings.get("auth")?.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    /// Returns the string under a key of the entry, unless it is empty.
    pub(super) fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    /// Returns the error for an entry that does not have `what`.
    pub(super) fn missing_setting(&self, what: &str) -> Error {
        configuration_error(format!(
            "the cloud {} has no {what}; set it in clouds.yaml",
            quote(&self.name)
        ))
    }

    /// Returns the entry's secrets, which must be removed from Keystone's messages.
    pub(super) fn secrets(&self) -> Vec<&str> {
        let keys = ["application_credential_secret", "token", "password"];
        keys.into_iter().filter_map(|key| self.auth_setting(key)).collect()
    }

    /// Takes the entry `name` out of a parsed file.
    fn from_entry(mut clouds: Settings, name: &str, file_name: &str) -> Result<Self, Error> {
        if let Some(Value::Object(entry)) = clouds.remove(name) {
            let entry = normalize(entry);
            let settings = with_region_values(&entry);
            let name = name.to_owned();
            return Ok(Self { name, entry, settings, ca_bundle: None, files: None });
        }
        let advice = advice_on_unknown_cloud(name, &clouds);
        Err(configuration_error(format!("{file_name} has no cloud {}; {advice}", quote(name))))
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

/// Returns the path in an environment variable, unless that is unset or empty.
fn path_from_env(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable)?;
    if path.is_empty() { None } else { Some(path.into()) }
}

/// Returns what to do about a cloud's name that the file does not have.
fn advice_on_unknown_cloud(name: &str, clouds: &Settings) -> String {
    if let Some(similar) = suggest(name, clouds.keys().map(String::as_str)) {
        return format!("did you mean {}?", quote(similar));
    }
    if clouds.is_empty() {
        return "add it under `clouds`".to_owned();
    }
    let names: Vec<_> = clouds.keys().take(10).map(|name| quote(name)).collect();
    format!("use one of {}", names.join(", "))
}

/// Reads the files that the entry names, for every region, since the region may change afterwards.
fn read_named_files(entry: &Settings) -> Files {
    let of_regions = regions(entry).iter().filter_map(|region| region["values"].as_object());
    let mut files = Files::new();
    for settings in of_regions.chain([entry]) {
        for key in FILE_KEYS {
            if let Some(Value::String(path)) = settings.get(key) {
                files.entry(path.clone()).or_insert_with(|| read_file(&expand_home(path)));
            }
        }
    }
    files
}

/// Replaces a leading `~/` with the home folder.
fn expand_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
