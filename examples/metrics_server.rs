//! Serves a controller's metrics and readiness. The two controller examples share it.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use machine_api::kube::Metrics;
use tokio::net::TcpListener;

/// Answers `/metrics`, and `/readyz` with what `is_ready` says.
pub(crate) async fn serve(
    listener: TcpListener,
    metrics: Metrics,
    is_ready: impl Fn() -> bool + Send + Sync + 'static,
) {
    if let Ok(address) = listener.local_addr() {
        tracing::info!("serving metrics on http://{address}");
    }
    let is_ready = Arc::new(is_ready);
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process has run out of file descriptors, most likely.
            tokio::time::sleep(Duration::from_secs(1)).await;
            continue;
        };
        let metrics = metrics.clone();
        let is_ready = is_ready.clone();
        let service = service_fn(move |request| {
            let response = respond(request.uri().path(), &metrics, is_ready());
            async move { Ok::<_, Infallible>(response) }
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new());
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}

fn respond(path: &str, metrics: &Metrics, is_ready: bool) -> Response<String> {
    let (status, content_type, body) = match path {
        "/metrics" => (StatusCode::OK, Metrics::CONTENT_TYPE, metrics.encode()),
        "/readyz" if is_ready => (StatusCode::OK, "text/plain", "ok\n".to_owned()),
        "/readyz" => (StatusCode::SERVICE_UNAVAILABLE, "text/plain", "not ready\n".to_owned()),
        _ => (StatusCode::NOT_FOUND, "text/plain", "use /metrics or /readyz\n".to_owned()),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let content_type = hyper::header::HeaderValue::from_static(content_type);
    response.headers_mut().insert(CONTENT_TYPE, content_type);
    response
}
