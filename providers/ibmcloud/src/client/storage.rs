//! Object Storage, which speaks S3 and takes IAM's tokens.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use machine_api_provider::Error;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, RequestBuilder};
use url::Url;

use super::Session;
use super::failure::{Failure, refusal, unless_missing, unreadable};
use super::http::{Reply, joined};
use crate::image::bucket_location;
use crate::operations::Service;

const UPLOAD_TIMEOUT: Duration = Duration::from_secs(600);
/// Of one upload.
pub(crate) const MAX_PARTS: usize = 10_000;

pub(crate) struct Bucket<'a> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) name: String,
}

/// An upload in parts that has not been completed.
pub(crate) struct Upload {
    pub(crate) key: String,
    pub(crate) id: String,
}

impl Session<'_> {
    /// The names of the buckets in the instance of Object Storage with this GUID.
    pub(crate) async fn buckets(&self, storage: &str) -> Result<Vec<String>, Failure> {
        const OPERATION: &str = "ListBuckets";
        let url = self.endpoints.base(Service::Storage, self.region)?;
        let request = || self.http.get(url.clone()).header("ibm-service-instance-id", storage);
        let reply = self.authorized(OPERATION, Vec::new(), request).await?;
        Ok(rows(OPERATION, &reply, "Bucket", ["Name"])?.into_iter().map(|[name]| name).collect())
    }
}

impl Bucket<'_> {
    /// Whether the bucket is in the instance of Object Storage with this GUID. Names are shared by
    /// all accounts, so that it exists does not make it ours.
    pub(crate) async fn is_in(&self, storage: &str) -> Result<bool, Failure> {
        Ok(self.session.buckets(storage).await?.contains(&self.name))
    }

    pub(crate) async fn create(&self, storage: &str) -> Result<(), Failure> {
        let location = bucket_location(self.session.region);
        let body = format!(
            "<CreateBucketConfiguration><LocationConstraint>{location}</LocationConstraint></CreateBucketConfiguration>"
        );
        let finish = |request: RequestBuilder| {
            xml(request, &body).header("ibm-service-instance-id", storage)
        };
        self.call("CreateBucket", Method::PUT, None, &[], finish).await.map(drop)
    }

    /// Deletes a page of what it holds, or else the bucket.
    pub(crate) async fn delete(&self) -> Result<(), Failure> {
        for upload in self.uploads().await? {
            unless_missing(self.abort(&upload).await)?;
        }
        let reply = self.get("ListObjectsV2", None, &[("list-type", "2")]).await?;
        for [key] in rows("ListObjectsV2", &reply, "Contents", ["Key"])? {
            self.delete_object(&key).await?;
        }
        if is_truncated(&reply) {
            return Ok(());
        }
        self.call("DeleteBucket", Method::DELETE, None, &[], |request| request).await.map(drop)
    }

    pub(crate) async fn has(&self, key: &str) -> Result<bool, Failure> {
        let reply = self.call("HeadObject", Method::HEAD, Some(key), &[], |request| request).await;
        Ok(unless_missing(reply)?.is_some())
    }

    pub(crate) async fn put(&self, key: &str, bytes: &[u8]) -> Result<(), Failure> {
        self.call("PutObject", Method::PUT, Some(key), &[], |request| binary(request, bytes))
            .await
            .map(drop)
    }

    pub(crate) async fn delete_object(&self, key: &str) -> Result<(), Failure> {
        unless_missing(
            self.call("DeleteObject", Method::DELETE, Some(key), &[], |request| request).await,
        )
        .map(drop)
    }

    /// Where an instance in the VPC reads an object.
    pub(crate) fn url_from_vpc(&self, key: &str) -> Result<Url, Error> {
        joined(self.session.endpoints.storage_from_vpc(self.session.region)?, [&*self.name, key])
    }

    /// The first page is enough: we begin one, and `delete` comes back while the bucket is there.
    pub(crate) async fn uploads(&self) -> Result<Vec<Upload>, Failure> {
        let reply = self.get("ListMultipartUploads", None, &[("uploads", "")]).await?;
        let all = rows("ListMultipartUploads", &reply, "Upload", ["Key", "UploadId"])?;
        Ok(all.into_iter().map(|[key, id]| Upload { key, id }).collect())
    }

    pub(crate) async fn begin(&self, key: &str) -> Result<Upload, Failure> {
        const OPERATION: &str = "CreateMultipartUpload";
        let reply = self
            .call(OPERATION, Method::POST, Some(key), &[("uploads", "")], |request| {
                binary(request, &[])
            })
            .await?;
        let id = text_in(&reply.body, "UploadId")
            .ok_or_else(|| unreadable(OPERATION, "names no upload"))?;
        Ok(Upload { key: key.to_owned(), id })
    }

    /// The MD5 of each part that has arrived, in hexadecimal, by its number.
    pub(crate) async fn parts(&self, upload: &Upload) -> Result<BTreeMap<usize, String>, Failure> {
        let mut parts = BTreeMap::new();
        loop {
            let after = parts.keys().next_back().copied().unwrap_or(0usize).to_string();
            let query = [("uploadId", &*upload.id), ("part-number-marker", &after)];
            let reply = self.get("ListParts", Some(&upload.key), &query).await?;
            let page = rows("ListParts", &reply, "Part", ["PartNumber", "ETag"])?;
            let known = parts.len();
            parts.extend(
                page.iter().filter_map(|[number, tag]| Some((number.parse().ok()?, unquoted(tag)))),
            );
            if !is_truncated(&reply) || parts.len() == known || parts.len() >= MAX_PARTS {
                return Ok(parts);
            }
        }
    }

    /// The storage refuses a part that does not match `md5`. It returns the MD5 of what it got.
    pub(crate) async fn put_part(
        &self,
        upload: &Upload,
        number: usize,
        bytes: &[u8],
        md5: &[u8],
    ) -> Result<String, Failure> {
        let query = [("uploadId", &*upload.id), ("partNumber", &number.to_string())];
        let finish =
            |request| binary(request, bytes).header("content-md5", BASE64_STANDARD.encode(md5));
        let reply = self.call("UploadPart", Method::PUT, Some(&upload.key), &query, finish).await?;
        Ok(unquoted(reply.header("etag").unwrap_or_default()))
    }

    pub(crate) async fn complete(
        &self,
        upload: &Upload,
        md5s: impl Iterator<Item = String>,
    ) -> Result<(), Failure> {
        const OPERATION: &str = "CompleteMultipartUpload";
        let part = |(number, md5)| {
            format!("<Part><PartNumber>{number}</PartNumber><ETag>\"{md5}\"</ETag></Part>")
        };
        let parts: String = (1usize..).zip(md5s).map(part).collect();
        let body = format!("<{OPERATION}>{parts}</{OPERATION}>");
        let finish = |request| xml(request, &body).timeout(UPLOAD_TIMEOUT);
        let mut reply = self
            .call(OPERATION, Method::POST, Some(&upload.key), &[("uploadId", &upload.id)], finish)
            .await?;
        // It says 200 before it has joined the parts, and then may still fail.
        if text_in(&reply.body, "Code").is_some() {
            reply.status = 500;
            return Err(refusal(OPERATION, &reply));
        }
        Ok(())
    }

    pub(crate) async fn abort(&self, upload: &Upload) -> Result<(), Failure> {
        let query = [("uploadId", &*upload.id)];
        self.call("AbortMultipartUpload", Method::DELETE, Some(&upload.key), &query, |request| {
            request
        })
        .await
        .map(drop)
    }

    async fn get(
        &self,
        operation: &str,
        key: Option<&str>,
        query: &[(&str, &str)],
    ) -> Result<Reply, Failure> {
        self.call(operation, Method::GET, key, query, |request| request).await
    }

    async fn call(
        &self,
        operation: &str,
        method: Method,
        key: Option<&str>,
        query: &[(&str, &str)],
        finish: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply, Failure> {
        let Session { http, endpoints, region, .. } = self.session;
        let mut url = joined(
            endpoints.base(Service::Storage, region)?,
            [&*self.name].into_iter().chain(key),
        )?;
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        self.session
            .authorized(operation, Vec::new(), || finish(http.request(method.clone(), url.clone())))
            .await
    }
}

fn xml(request: RequestBuilder, body: &str) -> RequestBuilder {
    request.header(CONTENT_TYPE, "application/xml").body(body.to_owned())
}

fn binary(request: RequestBuilder, bytes: &[u8]) -> RequestBuilder {
    let request = request.header(CONTENT_TYPE, "application/octet-stream").timeout(UPLOAD_TIMEOUT);
    request.header("content-length", bytes.len()).body(bytes.to_vec())
}

/// An MD5 has 32 digits. A longer tag is cut, since those of all pages are kept.
fn unquoted(tag: &str) -> String {
    tag.trim_matches('"').chars().take(64).collect()
}

fn is_truncated(reply: &Reply) -> bool {
    text_in(&reply.body, "IsTruncated").is_some_and(|text| text == "true")
}

fn parse(body: &[u8]) -> Option<roxmltree::Document<'_>> {
    roxmltree::Document::parse(str::from_utf8(body).ok()?.trim_start()).ok()
}

fn text_under(node: roxmltree::Node<'_, '_>, element: &str) -> Option<String> {
    node.descendants().find(|node| node.tag_name().name() == element)?.text().map(str::to_owned)
}

/// The text of the first such element, if `body` is XML.
pub(super) fn text_in(body: &[u8], element: &str) -> Option<String> {
    text_under(parse(body)?.root(), element)
}

fn rows<const N: usize>(
    operation: &str,
    reply: &Reply,
    row: &str,
    columns: [&str; N],
) -> Result<Vec<[String; N]>, Error> {
    let document = parse(&reply.body).ok_or_else(|| unreadable(operation, "is not XML"))?;
    let all = document.descendants().filter(|node| node.tag_name().name() == row);
    Ok(all.map(|node| columns.map(|column| text_under(node, column).unwrap_or_default())).collect())
}
