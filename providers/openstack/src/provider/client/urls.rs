//! Parses a service's URL, and puts the API version into it.
//!
//! Where the catalog leaves the version out, we add the one that we use, as other clients do. That
//! saves a call to discover it.

use openstack_sdk_core::catalog::ServiceEndpoint;
use url::Url;

use crate::call::Service;

/// Parses a URL, or returns `None` if it is invalid or its scheme is not HTTP or HTTPS.
pub(super) fn parse_http_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Returns the URL that a service's paths are added to.
pub(super) fn base_url(endpoint: &ServiceEndpoint, service: Service, project_id: &str) -> Url {
    let mut url = endpoint.url().clone();
    // An override may leave the project to be filled in.
    url.set_path(&url.path().replace("%(project_id)s", project_id));
    let mut url = match service {
        Service::Compute => with_version(url, &["v2.1"]),
        Service::Network => with_version(url, &["v2.0"]),
        Service::Image => with_version(url, &["v2"]),
        Service::BlockStorage => with_version(url, &["v3", project_id]),
    };
    // The SDK's discovery cuts the project off a catalog's URL, and keeps it apart.
    if let Some(project) = endpoint.last_segment_with_project_id()
        && !url.path().ends_with(project)
        && let Ok(mut path) = url.path_segments_mut()
    {
        path.push(project);
    }
    url
}

/// Adds `segments` to a URL that has no version yet. The result has no slash at its end.
pub(super) fn with_version(mut url: Url, segments: &[&str]) -> Url {
    let has_version = version_position(&url).is_some();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty();
        if !has_version {
            path.extend(segments);
        }
    }
    url
}

/// Returns the URL of the version document. Its path ends at the version, before any project.
pub(super) fn version_document_url(mut base: Url) -> Url {
    let segments = base.path_segments().map_or(0, Iterator::count);
    let after_version = version_position(&base).map_or(0, |version| segments - version - 1);
    if let Ok(mut path) = base.path_segments_mut() {
        for _ in 0..after_version {
            path.pop();
        }
        path.push("");
    }
    base
}

/// Returns the segment of the path that is a version, such as `v2.1`.
pub(super) fn version_in(url: &Url) -> Option<&str> {
    url.path_segments()?.nth(version_position(url)?)
}

fn version_position(url: &Url) -> Option<usize> {
    url.path_segments()?.position(is_version)
}

fn is_version(segment: &str) -> bool {
    let Some(number) = segment.strip_prefix('v') else { return false };
    number.parse::<f32>().is_ok_and(f32::is_finite)
}
