//! Calls Object Storage, which has the API of S3 but takes IAM's tokens.

use std::collections::BTreeMap;
use std::convert::identity;
use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use machine_api_provider::Error;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, RequestBuilder};
use url::Url;

use super::failure::{Failure, ignore_not_found};
use super::http::append_path;
use super::reply::{Reply, bad_reply};
use super::session::Session;
use super::xml;
use crate::image::bucket_location;
use crate::operations::Service;

const UPLOAD_TIMEOUT: Duration = Duration::from_secs(600);
/// The most parts that one multipart upload can have.
pub(crate) const MAX_PARTS: usize = 10_000;
/// The header that names an Object Storage instance, by its GUID.
const INSTANCE_HEADER: &str = "ibm-service-instance-id";

/// Sends the calls for one bucket, which need not exist.
pub(crate) struct Bucket<'a> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) name: String,
}

/// Identifies a multipart upload that has not been completed.
pub(crate) struct Upload {
    pub(crate) key: String,
    pub(crate) id: String,
}

impl Session<'_> {
    /// Returns the names of the buckets in an Object Storage instance.
    pub(crate) async fn list_buckets(&self, storage_guid: &str) -> Result<Vec<String>, Failure> {
        const OPERATION: &str = "ListBuckets";
        let url = self.endpoints.base_url(Service::Storage, self.region)?;
        let build_request = || self.http.get(url.clone()).header(INSTANCE_HEADER, storage_guid);
        let reply = self.send_with_token(OPERATION, Vec::new(), build_request).await?;
        let rows = xml::rows(OPERATION, &reply.body, "Bucket", ["Name"])?;
        Ok(rows.into_iter().map(|[name]| name).collect())
    }
}

impl Bucket<'_> {
    /// Returns whether the bucket is in this Object Storage instance.
    ///
    /// All accounts share bucket names, so a bucket that merely exists may be a stranger's.
    pub(crate) async fn is_in(&self, storage_guid: &str) -> Result<bool, Error> {
        let names = self.session.list_buckets(storage_guid).await.map_err(Failure::into_error)?;
        Ok(names.contains(&self.name))
    }

    /// Creates the bucket in this Object Storage instance.
    pub(crate) async fn create(&self, storage_guid: &str) -> Result<(), Failure> {
        let location = bucket_location(self.session.region);
        let body = format!(
            "<CreateBucketConfiguration>\
             <LocationConstraint>{location}</LocationConstraint>\
             </CreateBucketConfiguration>"
        );
        let add_body = |request| with_xml(request, &body).header(INSTANCE_HEADER, storage_guid);
        self.send("CreateBucket", Method::PUT, self.url(&[])?, add_body).await?;
        Ok(())
    }

    /// Deletes one page of the bucket's uploads and objects, and then the bucket if it is empty.
    ///
    /// Call it again for as long as the bucket exists.
    pub(crate) async fn delete(&self) -> Result<(), Failure> {
        const LIST: &str = "ListObjectsV2";
        for upload in self.list_uploads().await? {
            ignore_not_found(self.abort_upload(&upload).await)?;
        }
        let url = self.url(&[("list-type", "2")])?;
        let reply = self.send(LIST, Method::GET, url, identity).await?;
        for [key] in xml::rows(LIST, &reply.body, "Contents", ["Key"])? {
            self.delete_object(&key).await?;
        }
        if !is_truncated(&reply) {
            self.send("DeleteBucket", Method::DELETE, self.url(&[])?, identity).await?;
        }
        Ok(())
    }

    pub(crate) async fn has_object(&self, key: &str) -> Result<bool, Error> {
        let url = self.object_url(key, &[])?;
        let result = self.send("HeadObject", Method::HEAD, url, identity).await;
        let reply = ignore_not_found(result).map_err(Failure::into_error)?;
        Ok(reply.is_some())
    }

    pub(crate) async fn put_object(&self, key: &str, bytes: &[u8]) -> Result<(), Error> {
        let url = self.object_url(key, &[])?;
        let add_body = |request| with_bytes(request, bytes);
        self.send("PutObject", Method::PUT, url, add_body).await.map_err(Failure::into_error)?;
        Ok(())
    }

    /// Deletes an object. It is no error if there is none.
    pub(crate) async fn delete_object(&self, key: &str) -> Result<(), Failure> {
        let url = self.object_url(key, &[])?;
        ignore_not_found(self.send("DeleteObject", Method::DELETE, url, identity).await)?;
        Ok(())
    }

    /// Returns the URL from which an instance in the VPC reads an object.
    pub(crate) fn object_url_from_vpc(&self, key: &str) -> Result<Url, Error> {
        let base = self.session.endpoints.storage_url_from_vpc(self.session.region)?;
        append_path(base, &[self.name.as_str(), key])
    }

    /// Returns the first page of the multipart uploads in progress.
    ///
    /// That is enough: we start only one, and `delete` is called again while the bucket exists.
    pub(crate) async fn list_uploads(&self) -> Result<Vec<Upload>, Failure> {
        const OPERATION: &str = "ListMultipartUploads";
        let url = self.url(&[("uploads", "")])?;
        let reply = self.send(OPERATION, Method::GET, url, identity).await?;
        let rows = xml::rows(OPERATION, &reply.body, "Upload", ["Key", "UploadId"])?;
        Ok(rows.into_iter().map(|[key, id]| Upload { key, id }).collect())
    }

    /// Starts a multipart upload of the object `key`.
    pub(crate) async fn start_upload(&self, key: &str) -> Result<Upload, Failure> {
        const OPERATION: &str = "CreateMultipartUpload";
        let url = self.object_url(key, &[("uploads", "")])?;
        let add_body = |request| with_bytes(request, &[]);
        let reply = self.send(OPERATION, Method::POST, url, add_body).await?;
        let id = xml::element_text(&reply.body, "UploadId")
            .ok_or_else(|| bad_reply(OPERATION, "names no upload"))?;
        Ok(Upload { key: key.to_owned(), id })
    }

    /// Returns the MD5 of each part that has arrived, in hexadecimal, by the part's number.
    pub(crate) async fn list_parts(
        &self,
        upload: &Upload,
    ) -> Result<BTreeMap<usize, String>, Failure> {
        const OPERATION: &str = "ListParts";
        let mut parts = BTreeMap::<usize, String>::new();
        loop {
            let last_number = parts.keys().next_back().unwrap_or(&0).to_string();
            let query = [("uploadId", upload.id.as_str()), ("part-number-marker", &last_number)];
            let url = self.object_url(&upload.key, &query)?;
            let reply = self.send(OPERATION, Method::GET, url, identity).await?;

            let count_before = parts.len();
            let rows = xml::rows(OPERATION, &reply.body, "Part", ["PartNumber", "ETag"])?;
            for [number, etag] in rows {
                if let Ok(number) = number.parse() {
                    parts.insert(number, md5_in_etag(&etag));
                }
            }
            if !is_truncated(&reply) || parts.len() == count_before || parts.len() >= MAX_PARTS {
                return Ok(parts);
            }
        }
    }

    /// Uploads one part, and returns the MD5 of what arrived, in hexadecimal.
    ///
    /// Object Storage refuses a part that does not match `md5`.
    pub(crate) async fn upload_part(
        &self,
        upload: &Upload,
        number: usize,
        bytes: &[u8],
        md5: &[u8],
    ) -> Result<Option<String>, Failure> {
        let query = [("uploadId", upload.id.as_str()), ("partNumber", &number.to_string())];
        let url = self.object_url(&upload.key, &query)?;
        let add_body =
            |request| with_bytes(request, bytes).header("content-md5", BASE64_STANDARD.encode(md5));
        let reply = self.send("UploadPart", Method::PUT, url, add_body).await?;
        Ok(reply.header("etag").map(md5_in_etag))
    }

    /// Joins the parts of an upload into its object. `md5s` has the MD5 of each part, in order.
    pub(crate) async fn complete_upload(
        &self,
        upload: &Upload,
        md5s: &[[u8; 16]],
    ) -> Result<(), Failure> {
        const OPERATION: &str = "CompleteMultipartUpload";
        let mut parts = String::new();
        for (index, md5) in md5s.iter().enumerate() {
            let number = index + 1;
            let md5 = hex::encode(md5);
            parts +=
                &format!("<Part><PartNumber>{number}</PartNumber><ETag>\"{md5}\"</ETag></Part>");
        }
        let body = format!("<{OPERATION}>{parts}</{OPERATION}>");
        let url = self.object_url(&upload.key, &[("uploadId", &upload.id)])?;
        let add_body = |request| with_xml(request, &body).timeout(UPLOAD_TIMEOUT);
        let mut reply = self.send(OPERATION, Method::POST, url, add_body).await?;

        // The server sends the status 200 before it has joined the parts, and may still fail.
        if xml::element_text(&reply.body, "Code").is_some() {
            reply.status = 500;
            return Err(Failure::from_reply(OPERATION, &reply));
        }
        Ok(())
    }

    /// Ends an upload, and discards its parts.
    pub(crate) async fn abort_upload(&self, upload: &Upload) -> Result<(), Failure> {
        let url = self.object_url(&upload.key, &[("uploadId", &upload.id)])?;
        self.send("AbortMultipartUpload", Method::DELETE, url, identity).await?;
        Ok(())
    }

    /// Returns the URL of the bucket itself.
    fn url(&self, query: &[(&str, &str)]) -> Result<Url, Error> {
        self.storage_url(&[&self.name], query)
    }

    fn object_url(&self, key: &str, query: &[(&str, &str)]) -> Result<Url, Error> {
        self.storage_url(&[&self.name, key], query)
    }

    fn storage_url(&self, path: &[&str], query: &[(&str, &str)]) -> Result<Url, Error> {
        let base = self.session.endpoints.base_url(Service::Storage, self.session.region)?;
        let mut url = append_path(base, path)?;
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        Ok(url)
    }

    /// Sends a request. `add_body` adds its body and headers, and is `identity` if it has none.
    async fn send(
        &self,
        operation: &str,
        method: Method,
        url: Url,
        add_body: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply, Failure> {
        let build_request = || add_body(self.session.http.request(method.clone(), url.clone()));
        self.session.send_with_token(operation, Vec::new(), build_request).await
    }
}

fn with_xml(request: RequestBuilder, body: &str) -> RequestBuilder {
    request.header(CONTENT_TYPE, "application/xml").body(body.to_owned())
}

fn with_bytes(request: RequestBuilder, bytes: &[u8]) -> RequestBuilder {
    request
        .header(CONTENT_TYPE, "application/octet-stream")
        .header("content-length", bytes.len())
        .timeout(UPLOAD_TIMEOUT)
        .body(bytes.to_vec())
}

/// Returns a part's ETag without its quotes.
///
/// An MD5 has 32 digits. A much longer ETag is cut, since those of all parts are kept in memory.
fn md5_in_etag(etag: &str) -> String {
    etag.trim_matches('"').chars().take(64).collect()
}

/// Returns whether a list has another page.
fn is_truncated(reply: &Reply) -> bool {
    xml::element_text(&reply.body, "IsTruncated").is_some_and(|text| text == "true")
}
