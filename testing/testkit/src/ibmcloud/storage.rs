//! Serves Object Storage: moto's S3, behind what IBM adds to it.
//!
//! moto knows no service instances, so the fake keeps track of the one that each bucket is in.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::refusal::Refusal;
use super::state::State;
use super::store::{Item, Store};
use crate::http::{Call, Reply, forward};

/// Answers a call whose path and query, within the service, are `target`.
pub(super) fn answer(state: &mut State, call: &Call, target: &str) -> Reply {
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let (name, key) = path.split_once('/').unwrap_or((path, ""));
    let is_on_bucket = key.is_empty() && query.is_empty();
    let bucket = state.store.all("buckets").find(|bucket| bucket.name() == name).cloned();
    let guid = json!(call.headers.get("ibm-service-instance-id"));
    let instance = state.store.get_ready("resource_instances", &guid).ok();

    if call.method == "GET"
        && name.is_empty()
        && let Some(instance) = &instance
    {
        return list_buckets(&state.store, instance);
    }
    let is_creation = call.method == "PUT" && is_on_bucket;
    if is_creation && bucket.is_some() {
        return error_reply(409, "BucketAlreadyExists");
    }
    if bucket.is_none() && !(is_creation && instance.is_some()) {
        return error_reply(404, "NoSuchBucket");
    }

    let Some(moto) = &state.moto else { return error_reply(501, "MotoLabIsNotRunning") };
    let (status, headers, body) =
        forward(moto, &Call { target: format!("/{target}"), ..call.clone() });
    if status < 300 {
        if is_creation && let Some(instance) = instance {
            state.store.add("buckets", instance.id(), json!({"name": name}));
        } else if call.method == "DELETE"
            && is_on_bucket
            && let Some(bucket) = bucket
        {
            state.store.remove(bucket.id());
        }
    }
    Reply::WithHeaders(status, headers, body)
}

fn error_reply(status: u16, code: &str) -> Reply {
    Reply::With(status, format!("<Error><Code>{code}</Code></Error>"))
}

fn list_buckets(store: &Store, instance: &Item) -> Reply {
    let rows: String = store
        .all("buckets")
        .filter(|bucket| bucket.parent == instance.id())
        .map(|bucket| format!("<Bucket><Name>{}</Name></Bucket>", bucket.name()))
        .collect();
    let body =
        format!("<ListAllMyBucketsResult><Buckets>{rows}</Buckets></ListAllMyBucketsResult>");
    Reply::With(200, body)
}

/// Reads the image file at a `cos://` address as the VPC service would, and returns its SHA-256.
pub(super) fn read_image(state: &State, href: &Value) -> Result<String, Refusal> {
    let Some(path) = qcow2_path(href) else {
        return Err(Refusal::bad_field("the address is not of a qcow2 file"));
    };
    let Some(instance) = instance_with_object(&state.store, path) else {
        return Err(Refusal::new(400, "cos_object_not_found", "no such bucket"));
    };
    let guid = instance.json["guid"].to_string();
    let allows_reading = |policy: &Item| {
        policy.json["resource"].to_string().contains(&guid)
            && policy.json["control"].to_string().contains("Reader")
    };
    if !state.store.all("policies").any(allows_reading) {
        let message = "the image service may not read the bucket";
        return Err(Refusal::new(403, "cos_access_denied", message));
    }
    sha256_of(state.moto.as_deref().unwrap(), path)
        .ok_or_else(|| Refusal::new(400, "cos_object_not_found", "no such object"))
}

/// Returns the `BUCKET/KEY` of an address such as `cos://REGION/BUCKET/KEY.qcow2`.
fn qcow2_path(href: &Value) -> Option<&str> {
    let (_region, path) = href.as_str()?.strip_prefix("cos://")?.split_once('/')?;
    if path.ends_with(".qcow2") { Some(path) } else { None }
}

/// Returns the service instance that has the bucket with which `path` begins.
fn instance_with_object<'a>(store: &'a Store, path: &str) -> Option<&'a Item> {
    let mut buckets = store.all("buckets");
    let bucket = buckets.find(|bucket| path.starts_with(&format!("{}/", bucket.name())))?;
    store.items.iter().find(|item| item.id() == bucket.parent)
}

/// Returns the SHA-256 of an object on moto. It streams, since the benchmark uploads gigabytes.
fn sha256_of(moto: &str, path: &str) -> Option<String> {
    let address = moto.trim_start_matches("http://");
    let mut stream = TcpStream::connect(address).ok()?;
    write!(stream, "GET /{path} HTTP/1.0\r\nHost: {address}\r\nAuthorization: Bearer fake\r\n\r\n")
        .ok()?;
    let mut reader = BufReader::with_capacity(1 << 16, stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    if !head.first()?.contains(" 200 ") {
        return None;
    }
    let mut digest = Sha256::new();
    while let Ok(block) = reader.fill_buf()
        && !block.is_empty()
    {
        digest.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Some(digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
