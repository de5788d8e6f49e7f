//! The request with which an entry of `clouds.yaml` logs in.

use http::HeaderValue;
use machine_api_provider::Error;
use machine_api_support::text::quote;
use serde_json::{Map, Value, json};

use super::cloud::{Cloud, unusable};

/// How to ask `/v3/auth/tokens` for a token and its catalog.
pub(super) enum TokenRequest {
    /// Post this body.
    Issue(Value),
    /// Look this token up, and use it as it is.
    Validate(HeaderValue),
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    ApplicationCredential,
    Password,
    Token,
}

impl Method {
    fn secret_key(self) -> &'static str {
        match self {
            Self::ApplicationCredential => "application_credential_secret",
            Self::Password => "password",
            Self::Token => "token",
        }
    }
}

pub(super) fn token_request(cloud: &Cloud) -> Result<TokenRequest, Error> {
    let mut auth = cloud.auth();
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

    let method = method(cloud)?;
    let secret = need(method.secret_key())?;
    let names_project = auth.contains_key("project_id") || auth.contains_key("project_name");
    let identity = match method {
        Method::ApplicationCredential => {
            let mut credential = match by_id("application_credential") {
                Some(by_id) => by_id,
                None => {
                    let name = need("application_credential_name")?;
                    json!({"name": name, "user": in_domain("user", "username")?})
                }
            };
            credential["secret"] = secret.clone();
            json!({"methods": ["application_credential"], "application_credential": credential})
        }
        Method::Password => {
            let mut user = in_domain("user", "username")?;
            user["password"] = secret.clone();
            json!({"methods": ["password"], "password": {"user": user}})
        }
        Method::Token if names_project => json!({"methods": ["token"], "token": {"id": secret}}),
        // A new token would be for the user's default project, which may be another.
        Method::Token => {
            let token = HeaderValue::from_str(secret.as_str().unwrap_or_default().trim());
            let mut token =
                token.map_err(|_| cloud.lacks("auth.token that is one line of text"))?;
            token.set_sensitive(true);
            return Ok(TokenRequest::Validate(token));
        }
    };
    let mut request = json!({"auth": {"identity": identity}});
    // An application credential brings its own project, and Keystone refuses to be told one. With a
    // password and no project, it takes the user's default.
    if names_project && method != Method::ApplicationCredential {
        request["auth"]["scope"] = json!({"project": in_domain("project", "project_name")?});
    }
    Ok(TokenRequest::Issue(request))
}

/// The Go controllers go by the secret that is there, so `auth_type` only chooses among several.
fn method(cloud: &Cloud) -> Result<Method, Error> {
    let stated = match cloud.setting("auth_type") {
        None => None,
        Some("password" | "v3password") => Some(Method::Password),
        Some("applicationcredential" | "v3applicationcredential") => {
            Some(Method::ApplicationCredential)
        }
        Some("token" | "v3token") => Some(Method::Token),
        Some(other) => {
            return Err(unusable(format!(
                "the cloud {} has the auth_type {}; use password or v3applicationcredential, or \
                 log in with another client and use its token",
                quote(&cloud.name),
                quote(other)
            )));
        }
    };
    let all = [Method::ApplicationCredential, Method::Password, Method::Token];
    let mut by_preference = stated.into_iter().chain(all);
    let usable = by_preference.find(|method| cloud.auth_setting(method.secret_key()).is_some());
    Ok(usable.or(stated).unwrap_or(Method::Password))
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
