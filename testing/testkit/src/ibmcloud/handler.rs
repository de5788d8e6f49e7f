//! Answers one HTTP request: it checks the token and the contract, and then runs the operation.

use std::collections::BTreeMap;
use std::time::{Instant, UNIX_EPOCH};

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::account::{ACCOUNT, API_KEY};
use super::contract::Request;
use super::published::check_published;
use super::refusal::{Refusal, json_reply};
use super::state::State;
use super::{operations, storage};
use crate::http::{Call, Reply};

pub(super) fn answer(state: &mut State, call: &Call) -> Reply {
    let line = format!("{} {}", call.method, call.target);
    if let Some(index) = state.scripted.iter().position(|next| line.starts_with(next.prefix)) {
        return state.scripted.remove(index).reply;
    }
    if line == "POST /iam/identity/token" {
        return log_in(state, call);
    }
    if !has_valid_token(state, call) {
        let message = "the token is missing, unknown or expired";
        return Refusal::new(401, "not_authorized", message).into_reply();
    }
    if let Some(target) = call.target.strip_prefix("/cos") {
        return storage::answer(state, call, target.trim_start_matches('/'));
    }

    let request = match check_contracts(call) {
        Ok(request) => request,
        Err(problem) => {
            state.breaches.push(format!("{line}: {problem}"));
            return Refusal::new(400, "bad_request", problem).into_reply();
        }
    };
    let result = operations::run(state, &request);
    state.exchanges.push((request, result.clone().unwrap_or(Value::Null)));
    match result {
        Ok(Value::Null) => Reply::With(204, String::new()),
        Ok(body) if call.method == "POST" => json_reply(201, &body),
        Ok(body) => json_reply(200, &body),
        Err(refusal) => refusal.into_reply(),
    }
}

/// Checks a call against our own contract, and against IBM's where that is at hand.
fn check_contracts(call: &Call) -> Result<Request, String> {
    let request = Request::parse(call)?;
    if let Some(Err(problem)) = check_published(&request) {
        return Err(problem);
    }
    Ok(request)
}

fn has_valid_token(state: &State, call: &Call) -> bool {
    let header = call.headers.get("authorization");
    let Some(token) = header.and_then(|header| header.strip_prefix("Bearer ")) else {
        return false;
    };
    state.tokens.get(token).is_some_and(|expiry| *expiry > Instant::now())
}

/// Exchanges the API key for an unsigned JWT.
fn log_in(state: &mut State, call: &Call) -> Reply {
    let form: BTreeMap<_, _> = form_urlencoded::parse(call.body.as_bytes()).collect();
    let has = |name: &str, expected: &str| form.get(name).is_some_and(|value| value == expected);
    if !has("grant_type", "urn:ibm:params:oauth:grant-type:apikey") || !has("apikey", API_KEY) {
        let body = json!({
            "errorCode": "BXNIM0415E",
            "errorMessage": "That key is not known.",
            "context": {"requestId": "iam-1"},
        });
        return json_reply(400, &body);
    }
    state.logins += 1;
    let now = UNIX_EPOCH.elapsed().unwrap().as_secs();
    let life = state.token_life.as_secs();
    let claims = json!({
        "iat": now,
        "exp": now + life,
        "jti": state.logins,
        "account": {"bss": ACCOUNT},
    });
    let parts = [json!({"alg": "RS256"}), claims, json!("unsigned")];
    let token = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    state.tokens.insert(token.clone(), Instant::now() + state.token_life);
    let body = json!({
        "access_token": token,
        "token_type": "Bearer",
        "expires_in": life,
        "expiration": now + life,
    });
    json_reply(200, &body)
}
