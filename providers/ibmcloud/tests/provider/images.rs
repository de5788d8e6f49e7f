//! The boot image, with moto's S3 as Object Storage.

use machine_api_ibmcloud::ImageFile;
use machine_api_provider::ErrorKind;
use serde_json::json;
use testkit::ibmcloud::{Fake, cluster_id, existing_network, image_bytes};

use crate::*;

#[test]
fn a_file_is_checked_before_anything_is_sent() {
    let (file, image) = image_file(4);
    // From `printf 'QFI\xfb' | sha256sum`.
    assert_eq!(image.sha256(), "aea9800e5252b7172c533c82ffd26e6a670c060332a5c9aec024e37951772b53");
    ImageFile::open(file.path(), Some(&image.sha256().to_uppercase())).unwrap();
    let zeros = "0".repeat(64);
    let cases: [(&[u8], _, _); 5] = [
        (b"QFI\xfb", Some(&*zeros), "has the SHA-256"),
        (b"QFI\xfb", Some("abc"), "64 hexadecimal digits"),
        (b"\x1f\x8b\x08", None, "gunzip"),
        (b"<html>", None, "qcow2"),
        (b"", None, "qcow2"),
    ];
    for (bytes, sum, sign) in cases {
        std::fs::write(&file, bytes).unwrap();
        let error = ImageFile::open(file.path(), sum).unwrap_err();
        assert!(error.message().contains(sign), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn an_upload_shows_progress_resumes_and_is_imported_whole() {
    let (fake, id) = (Fake::with_moto(), &cluster_id());
    let (config, before, (_file, image)) =
        (config(existing_network()), fake.items(), image_file(66 << 20));
    let mut shown = Vec::new();
    while shown.last().is_none_or(|last: &String| last.starts_with("pending")) {
        // A new provider each time, as after a crash.
        shown.push(provider(&fake).ensure_image(&config, id, &image).await.unwrap().to_string());
    }
    shown.dedup();
    let pending = [
        "uploaded 64 of 66 MiB",
        "uploaded 66 of 66 MiB",
        &format!("the image `{id}-rhcos` is pending"),
    ];
    assert_eq!(shown[1..4], pending.map(|reason| format!("pending: {reason}")));
    assert_eq!(writes(&fake).iter().filter(|call| call.contains("partNumber")).count(), 5);
    // The fake has read the object back from moto.
    assert_eq!(
        fake.item("images", &format!("{id}-rhcos")).json["file"]["checksums"]["sha256"],
        image.sha256()
    );

    let provider = &provider(&fake);
    let error = provider.ensure_image(&config, id, &image_file(9).1).await.unwrap_err();
    assert!(
        error.kind() == ErrorKind::Configuration && error.message().contains("SHA-256"),
        "{error}"
    );
    gone(async || provider.delete_cluster(&config, id).await).await;
    assert_eq!(fake.items(), before);
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_file_that_changes_or_a_strangers_bucket_gives_no_image() {
    let (fake, id) = (Fake::with_moto(), &cluster_id());
    let (provider, config, (file, image)) =
        (&provider(&fake), config(existing_network()), image_file(100));
    fake.add("buckets", "", json!({"name": format!("{id}-vsi-image")}));
    let error =
        settle(async || provider.ensure_image(&config, id, &image).await).await.unwrap_err();
    assert!(error.message().contains("use another cluster ID"), "{error}");
    gone(async || provider.delete_cluster(&config, id).await).await;
    fake.remove(&fake.item("buckets", &format!("{id}-vsi-image")));

    std::fs::write(&file, image_bytes(99)).unwrap();
    let error =
        settle(async || provider.ensure_image(&config, id, &image).await).await.unwrap_err();
    assert!(error.message().contains("has changed"), "{error}");
    assert_eq!(fake.names("images"), ["rhcos"]);
}
