//! The request with which an entry of `clouds.yaml` logs in.

use machine_api_provider::Error;
use machine_api_types::text::quote;
use serde_json::{Map, Value, json};

use super::cloud::{Cloud, unusable};

const PASSWORD: &str = "v3password";
const APPLICATION_CREDENTIAL: &str = "v3applicationcredential";

/// The body of `POST /v3/auth/tokens`.
pub(super) fn token_request(cloud: &Cloud) -> Result<Value, Error> {
    let mut auth =
        cloud.settings.get("auth").and_then(Value::as_object).cloned().unwrap_or_default();
    auth.retain(|_, value| value.as_str().is_some_and(|text| !text.is_empty()));
    fill_domains(&mut auth);
    let need = |key: &str| auth.get(key).ok_or_else(|| cloud.lacks(&format!("auth.{key}")));
    // Keystone knows a user, a project or a credential by its ID, or by its name within something.
    let by_id = |whose: &str| auth.get(&format!("{whose}_id")).map(|id| json!({"id": id}));
    let in_domain = |whose: &str, name_key: &str| {
        if let Some(by_id) = by_id(whose) {
            return Ok(by_id);
        }
        let name = need(name_key)?;
        let domain = match by_id(&format!("{whose}_domain")) {
            Some(by_id) => by_id,
            None => json!({"name": need(&format!("{whose}_domain_name"))?}),
        };
        Ok::<_, Error>(json!({"name": name, "domain": domain}))
    };

    // An application credential brings its own project, and Keystone refuses to be told one.
    if auth_type(cloud, &auth)? == APPLICATION_CREDENTIAL {
        let secret = need("application_credential_secret")?;
        let mut credential = match by_id("application_credential") {
            Some(by_id) => by_id,
            None => {
                json!({"name": need("application_credential_name")?, "user": in_domain("user", "username")?})
            }
        };
        credential["secret"] = secret.clone();
        let identity =
            json!({"methods": ["application_credential"], "application_credential": credential});
        return Ok(json!({"auth": {"identity": identity}}));
    }
    let (password, mut user) = (need("password")?, in_domain("user", "username")?);
    user["password"] = password.clone();
    let mut request =
        json!({"auth": {"identity": {"methods": ["password"], "password": {"user": user}}}});
    // Without one, Keystone takes the user's default project.
    if auth.contains_key("project_id") || auth.contains_key("project_name") {
        request["auth"]["scope"] = json!({"project": in_domain("project", "project_name")?});
    }
    Ok(request)
}

fn auth_type(cloud: &Cloud, auth: &Map<String, Value>) -> Result<&'static str, Error> {
    match cloud.setting("auth_type") {
        None if auth.contains_key("application_credential_secret") => Ok(APPLICATION_CREDENTIAL),
        None | Some("password" | PASSWORD) => Ok(PASSWORD),
        Some("applicationcredential" | APPLICATION_CREDENTIAL) => Ok(APPLICATION_CREDENTIAL),
        Some(other) => Err(unusable(format!(
            "the cloud {} has the auth_type {}; use password or {APPLICATION_CREDENTIAL}",
            quote(&cloud.name),
            quote(other)
        ))),
    }
}

/// To other clients one domain stands for the user's and the project's, where those are unset.
fn fill_domains(auth: &mut Map<String, Value>) {
    let general = ["domain_id", "domain_name", "default_domain"].map(|key| auth.remove(key));
    let [id, name, default] = general;
    let own = |auth: &Map<String, Value>, key: &str| auth.get(key).cloned();
    let fallback = [id.or(default), name];
    let of_user = [own(auth, "user_domain_id"), own(auth, "user_domain_name")];
    let for_project = if fallback.iter().any(Option::is_some) { fallback.clone() } else { of_user };
    for (whose, domain) in [("user", fallback), ("project", for_project)] {
        let keys = ["id", "name"].map(|form| format!("{whose}_domain_{form}"));
        if !keys.iter().any(|key| auth.contains_key(key)) {
            auth.extend(keys.into_iter().zip(domain).find_map(|(key, value)| Some((key, value?))));
        }
    }
    for form in ["id", "name"] {
        if let Some(tenant) = auth.remove(&format!("tenant_{form}")) {
            auth.entry(format!("project_{form}")).or_insert(tenant);
        }
    }
}
