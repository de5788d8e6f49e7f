//! Uploads an image file to Object Storage, and has the VPC service import it.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind, Observed, Progress};
use machine_api_support::text::quote;

use super::image_file::{ImageFile, PART_BYTES};
use super::progress::{POLL_INTERVAL, Readiness, failed_state_error, pending};
use super::{lookup, storage};
use crate::client::Session;
use crate::client::failure::{Failure, ignore_not_found};
use crate::client::storage::{Bucket, Upload};
use crate::cluster::config::Cluster;
use crate::cluster::kind::Kind;
use crate::image;
use crate::machine::find_image;
use crate::resource::{Image, Phase, Resource};

/// The most parts that one call uploads, so that it returns soon.
const PARTS_PER_CALL: usize = 4;
const MIB: u64 = 1 << 20;

/// Takes one step towards `file` being the cluster's image.
pub(super) async fn ensure(
    session: &Session<'_>,
    cluster: Cluster<'_>,
    file: &ImageFile,
) -> Result<Progress, Error> {
    let name = cluster.names.image();
    if name.starts_with("ibm-") {
        let message =
            "IBM keeps the image names that begin with `ibm-` for itself; use another cluster ID";
        return Err(Error::new(ErrorKind::Configuration, message));
    }
    let Some(group) = lookup::cluster_group(session, cluster).await? else {
        let group = Kind::ResourceGroup.describe(cluster.resource_group());
        return Ok(pending(format!("{group} does not exist yet")));
    };
    if let Some(image) = session.find(find_image(&name, &group.id), &name).await? {
        return image_progress(&image, file);
    }

    let bucket = Bucket { session, name: cluster.names.image_bucket() };
    let storage_guid = match storage::ensure_bucket(&bucket, cluster.names, &group.id).await? {
        Readiness::Ready(guid) => guid,
        Readiness::Pending(reason) => return Ok(pending(reason)),
    };
    // This comes before the upload, since a new authorization takes a while to have effect.
    ensure_authorization(session, &storage_guid).await?;
    if !bucket.has_object(&file.object_key()).await? {
        return continue_upload(&bucket, file).await;
    }

    abort_other_uploads(&bucket, file).await.map_err(Failure::into_error)?;
    let image = import(session, cluster, &group.id, file).await?;
    image_progress(&image, file)
}

/// Lets the VPC service read this Object Storage instance, unless it may already.
async fn ensure_authorization(session: &Session<'_>, storage_guid: &str) -> Result<(), Error> {
    if !storage::list_authorizations(session, storage_guid).await?.is_empty() {
        return Ok(());
    }
    let call = image::authorize_reading(&session.account_id().await?, storage_guid);
    match session.send(&call).await {
        Ok(()) => Ok(()),
        // Another caller has created it first.
        Err(failure) if failure.is_conflict() => Ok(()),
        Err(failure) => Err(failure.into_error()),
    }
}

/// Uploads a few more parts, and reports how far the upload has come.
async fn continue_upload(bucket: &Bucket<'_>, file: &ImageFile) -> Result<Progress, Error> {
    let result = ignore_not_found(upload_next_parts(bucket, file).await);
    let Some(parts_done) = result.map_err(Failure::into_error)? else {
        return Ok(pending("another caller has ended the upload"));
    };
    let total_mib = file.size().div_ceil(MIB);
    let done_mib = total_mib.min(parts_done as u64 * PART_BYTES / MIB);
    Ok(Progress::pending(Duration::ZERO, format!("uploaded {done_mib} of {total_mib} MiB"), None))
}

/// Uploads the next missing parts, and completes the upload after the last.
///
/// Returns how many parts have arrived in all.
async fn upload_next_parts(bucket: &Bucket<'_>, file: &ImageFile) -> Result<usize, Failure> {
    let key = file.object_key();
    let uploads = bucket.list_uploads().await?;
    let upload = match uploads.into_iter().find(|upload| upload.key == key) {
        Some(upload) => upload,
        None => bucket.start_upload(&key).await?,
    };

    let uploaded = bucket.list_parts(&upload).await?;
    let mut missing = Vec::new();
    for (index, md5) in file.part_md5s.iter().enumerate() {
        // Object Storage numbers parts from 1.
        if uploaded.get(&(index + 1)) != Some(&hex::encode(md5)) {
            missing.push(index);
        }
    }
    for &index in missing.iter().take(PARTS_PER_CALL) {
        upload_part(bucket, &upload, file, index).await?;
    }

    let still_missing = missing.len().saturating_sub(PARTS_PER_CALL);
    if still_missing == 0 {
        bucket.complete_upload(&upload, &file.part_md5s).await?;
    }
    Ok(file.part_md5s.len() - still_missing)
}

async fn upload_part(
    bucket: &Bucket<'_>,
    upload: &Upload,
    file: &ImageFile,
    index: usize,
) -> Result<(), Failure> {
    let reader = file.clone();
    let bytes = match tokio::task::spawn_blocking(move || reader.read_verified_part(index)).await {
        Ok(result) => result?,
        Err(source) => {
            let message = "reading the image file was broken off; try again";
            return Err(Error::new(ErrorKind::Transient, message).with_source(source).into());
        }
    };
    let number = index + 1;
    let md5 = &file.part_md5s[index];
    let received_md5 = bucket.upload_part(upload, number, &bytes, md5).await?;
    if received_md5 != Some(hex::encode(md5)) {
        let message = format!("part {number} of the image was damaged on its way; try again");
        return Err(Error::new(ErrorKind::Transient, message).into());
    }
    Ok(())
}

/// Aborts any second upload of the file that was started, since its parts would be billed.
async fn abort_other_uploads(bucket: &Bucket<'_>, file: &ImageFile) -> Result<(), Failure> {
    for upload in bucket.list_uploads().await? {
        if upload.key == file.object_key() {
            ignore_not_found(bucket.abort_upload(&upload).await)?;
        }
    }
    Ok(())
}

/// Creates the image from the uploaded object.
async fn import(
    session: &Session<'_>,
    cluster: Cluster<'_>,
    group_id: &str,
    file: &ImageFile,
) -> Result<Resource<Image>, Error> {
    let call = image::import(cluster.names, cluster.region, group_id, &file.object_key());
    match session.fetch(&call).await {
        Ok(image) => Ok(image),
        // Another caller may have created it first.
        Err(failure) if failure.may_be_duplicate() => {
            let name = cluster.names.image();
            let existing = session.find(find_image(&name, group_id), &name).await?;
            existing.ok_or(failure.into_error())
        }
        Err(failure) => Err(failure.into_error()),
    }
}

/// Returns the progress of an image. It is an error if the image was made from another file.
fn image_progress(image: &Resource<Image>, file: &ImageFile) -> Result<Progress, Error> {
    const ADVICE: &str = "delete that image to import the file";
    let subject = Kind::Image.describe(&image.name);
    let mut observed = Observed::new(&image.id, image.state());
    match image.phase() {
        Phase::Usable => {}
        Phase::Failed => {
            return Err(failed_state_error(image, &subject, ADVICE).with_observed(observed));
        }
        Phase::Changing | Phase::Deleting => {
            let reason = format!("{subject} is {}", image.state());
            return Ok(Progress::pending(POLL_INTERVAL, reason, Some(observed)));
        }
    }
    match image.details.sha256() {
        Some(sha256) if sha256.eq_ignore_ascii_case(file.sha256()) => {}
        Some(sha256) => {
            let message = format!(
                "{subject} has the SHA-256 {}, and the file {}; {ADVICE}",
                quote(sha256),
                quote(file.sha256())
            );
            return Err(Error::new(ErrorKind::Configuration, message));
        }
        None => observed.warnings.push(format!("IBM Cloud gives no checksum for {subject}")),
    }
    Ok(Progress::Ready(observed))
}
