//! Object Storage: moto's S3, behind what IBM adds to it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::State;
use super::store::Refusal;
use crate::http::{Call, Reply, forward};

/// moto knows no service instances, so the fake keeps which one each bucket is in.
pub(super) fn answer(state: &mut State, call: &Call, target: &str) -> Reply {
    let refused = |status, code| Reply::With(status, format!("<Error><Code>{code}</Code></Error>"));
    let guid = call.headers.get("ibm-service-instance-id").map_or(Value::Null, |guid| json!(guid));
    let instance = state.store.usable("resource_instances", &guid);
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let (name, key) = path.split_once('/').unwrap_or((path, ""));
    let bucket = state.store.all("buckets").find(|bucket| bucket.name() == name).cloned();
    let is_on_bucket = key.is_empty() && query.is_empty();
    let instance = match (call.method.as_str(), &bucket, instance) {
        ("GET", _, Ok(instance)) if name.is_empty() => {
            let own = state.store.all("buckets").filter(|bucket| bucket.parent == instance.id());
            let rows: String = own
                .map(|bucket| format!("<Bucket><Name>{}</Name></Bucket>", bucket.name()))
                .collect();
            return Reply::With(
                200,
                format!(
                    "<ListAllMyBucketsResult><Buckets>{rows}</Buckets></ListAllMyBucketsResult>"
                ),
            );
        }
        ("PUT", Some(_), _) if is_on_bucket => return refused(409, "BucketAlreadyExists"),
        ("PUT", None, Ok(instance)) if is_on_bucket => Some(instance),
        (_, None, _) => return refused(404, "NoSuchBucket"),
        _ => None,
    };
    let Some(moto) = &state.moto else { return refused(501, "MotoLabIsNotRunning") };
    let reply = forward(moto, &Call { target: format!("/{target}"), ..call.clone() });
    match (instance, bucket) {
        _ if reply.0 >= 300 => {}
        (Some(instance), _) => {
            state.store.add("buckets", instance.id(), json!({"name": name}));
        }
        (_, Some(bucket)) if call.method == "DELETE" && is_on_bucket => {
            state.store.remove(bucket.id())
        }
        _ => {}
    }
    reply.into()
}

/// The SHA-256 of the object at a `cos://` address, if the VPC service may read it.
pub(super) fn import(state: &State, href: &Value) -> Result<String, Refusal> {
    let refused = |code, message: &str| (400, code, message.to_owned());
    let path = href.as_str().and_then(|href| Some(href.strip_prefix("cos://")?.split_once('/')?.1));
    let path = path
        .filter(|path| path.ends_with(".qcow2"))
        .ok_or(refused("bad_field", "the address is not of a qcow2 file"))?;
    let bucket =
        state.store.all("buckets").find(|bucket| path.starts_with(&format!("{}/", bucket.name())));
    let instance =
        bucket.and_then(|bucket| state.store.items.iter().find(|item| item.id() == bucket.parent));
    let guid = instance
        .map(|instance| instance.json["guid"].to_string())
        .ok_or(refused("cos_object_not_found", "no such bucket"))?;
    let grants = |policy: &Value| {
        policy["resource"].to_string().contains(&guid)
            && policy["control"].to_string().contains("Reader")
    };
    if !state.store.all("policies").any(|policy| grants(&policy.json)) {
        return Err((403, "cos_access_denied", "the image service may not read the bucket".into()));
    }
    sha256_of(state.moto.as_deref().unwrap(), path)
        .ok_or(refused("cos_object_not_found", "no such object"))
}

/// Streamed, since the benchmark uploads gigabytes.
fn sha256_of(moto: &str, path: &str) -> Option<String> {
    let address = moto.trim_start_matches("http://");
    let mut stream = TcpStream::connect(address).ok()?;
    write!(stream, "GET /{path} HTTP/1.0\r\nHost: {address}\r\nAuthorization: Bearer fake\r\n\r\n")
        .ok()?;
    let mut reader = BufReader::with_capacity(1 << 16, stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut digest = head.first()?.contains(" 200 ").then(Sha256::new)?;
    while let Ok(block @ [_, ..]) = reader.fill_buf() {
        digest.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Some(digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
