//! Uploads a file, and has the VPC service import it.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind, Observed, Progress};
use machine_api_support::text::quote;

use super::image_file::PART_BYTES;
use super::status::failure_of;
use super::{ImageFile, POLL, resolve, storage, waiting};
use crate::client::Session;
use crate::client::failure::{Failure, unless_missing};
use crate::client::storage::Bucket;
use crate::cluster::Cluster;
use crate::image;
use crate::machine::find_image;
use crate::resource::{Image, Phase, Resource};

const PARTS_IN_A_STEP: usize = 4;

pub(super) async fn ensure(
    session: &Session<'_>,
    cluster: Cluster<'_>,
    file: &ImageFile,
) -> Result<Progress, Error> {
    let (names, name) = (cluster.names, &cluster.names.image());
    if name.starts_with("ibm-") {
        let message =
            "IBM keeps the image names that begin with `ibm-` for itself; use another cluster ID";
        return Err(Error::new(ErrorKind::Configuration, message));
    }
    let Some(group) = resolve::cluster_group(session, cluster).await? else {
        return Ok(waiting(format!(
            "the resource group {} does not exist yet",
            quote(cluster.group())
        )));
    };
    let lookup = find_image(name, &group.id);
    if let Some(image) = session.find(lookup.clone(), name).await? {
        return progress(&image, file);
    }
    let bucket = Bucket { session, name: names.image_bucket() };
    let guid = match storage::ensure_bucket(&bucket, names, &group.id).await? {
        Ok(guid) => guid,
        Err(reason) => return Ok(waiting(reason)),
    };
    // Before the upload, since a new authorization takes a while to count.
    if storage::grants(session, &guid).await?.is_empty() {
        match session.send(&image::grant_reading(&session.account().await?, &guid)).await {
            // Another caller was quicker.
            Err(failure) if failure.status == Some(409) => {}
            other => other?,
        }
    }
    if !bucket.has(&file.key()).await? {
        let Some(done) = unless_missing(upload_some(&bucket, file).await)? else {
            return Ok(waiting("another caller has ended the upload"));
        };
        let all = file.size().div_ceil(1 << 20);
        let reason =
            format!("uploaded {} of {all} MiB", ((done as u64 * PART_BYTES) >> 20).min(all));
        return Ok(Progress::pending(Duration::ZERO, reason, None));
    }
    // A second upload of the file may have been begun, and its parts would be billed.
    for upload in bucket.uploads().await?.iter().filter(|upload| upload.key == file.key()) {
        unless_missing(bucket.abort(upload).await)?;
    }
    let image =
        match session.read(&image::import(names, cluster.region, &group.id, &file.key())).await {
            Err(failure) if failure.may_be_duplicate() => {
                session.find(lookup, name).await?.ok_or(failure)?
            }
            other => other?,
        };
    progress(&image, file)
}

/// Returns how many parts have arrived. With the last, it makes the object.
async fn upload_some(bucket: &Bucket<'_>, file: &ImageFile) -> Result<usize, Failure> {
    let key = file.key();
    let upload = match bucket.uploads().await?.into_iter().find(|upload| upload.key == key) {
        Some(upload) => upload,
        None => bucket.begin(&key).await?,
    };
    let arrived = bucket.parts(&upload).await?;
    let all = file.part_md5s.iter().enumerate();
    let missing: Vec<_> =
        all.filter(|(index, md5)| arrived.get(&(index + 1)) != Some(&hex::encode(md5))).collect();
    for &(index, md5) in missing.iter().take(PARTS_IN_A_STEP) {
        let copy = file.clone();
        let part = tokio::task::spawn_blocking(move || copy.unchanged_part(index)).await.map_err(
            |fault| {
                Error::new(ErrorKind::Transient, "reading the image file was broken off; try again")
                    .with_source(fault)
            },
        )??;
        if bucket.put_part(&upload, index + 1, &part, md5).await? != hex::encode(md5) {
            let message =
                format!("part {} of the image was damaged on its way; try again", index + 1);
            return Err(Error::new(ErrorKind::Transient, message).into());
        }
    }
    let left = missing.len().saturating_sub(PARTS_IN_A_STEP);
    if left == 0 {
        bucket.complete(&upload, file.part_md5s.iter().map(hex::encode)).await?;
    }
    Ok(file.part_md5s.len() - left)
}

fn progress(image: &Resource<Image>, file: &ImageFile) -> Result<Progress, Error> {
    const ADVICE: &str = "delete that image to import the file";
    let subject = format!("the image {}", quote(&image.name));
    let mut observed = Observed::new(&image.id, image.state());
    match (image.phase(), image.details.sha256()) {
        (Phase::Failed, _) => Err(failure_of(image, &subject, ADVICE).with_observed(observed)),
        (Phase::Usable, Some(sum)) if !sum.eq_ignore_ascii_case(file.sha256()) => {
            let message = format!(
                "{subject} has the SHA-256 {}, and the file {}; {ADVICE}",
                quote(sum),
                quote(file.sha256())
            );
            Err(Error::new(ErrorKind::Configuration, message))
        }
        (Phase::Usable, sum) => {
            observed.warnings.extend(
                sum.is_none().then(|| format!("IBM Cloud gives no checksum for {subject}")),
            );
            Ok(Progress::Ready(observed))
        }
        _ => Ok(Progress::pending(POLL, format!("{subject} is {}", image.state()), Some(observed))),
    }
}
