//! Serves the webhooks over TLS.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use machine_api::kube::{BadReview, Webhook};
use machine_api::prelude::Context;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{interval, sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::ServeArgs;
use super::certificate::Certificate;
use crate::console::Console;

/// An API server itself gives a webhook no longer than this.
const PATIENCE: Duration = Duration::from_secs(30);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than an API server keeps an idle connection, so that it never uses one that we close.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// Within the 30 seconds that a Pod gets by default.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(25);
const RELOAD_PERIOD: Duration = Duration::from_secs(1);
/// Bounds the memory that bodies take.
const REVIEWS_AT_ONCE: usize = 16;

struct Shared {
    webhook: Webhook,
    turns: Semaphore,
}

pub(super) fn run(args: &ServeArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let shared =
        Shared { webhook: Webhook::new(context.clone()), turns: Semaphore::new(REVIEWS_AT_ONCE) };
    tokio::runtime::Runtime::new()?.block_on(serve(args, Arc::new(shared), console))
}

async fn serve(args: &ServeArgs, shared: Arc<Shared>, console: &mut Console) -> io::Result<()> {
    let mut certificate = Certificate::load(args)?;
    let listener = TcpListener::bind(args.listen)
        .await
        .map_err(|error| io::Error::other(format!("cannot listen on {}: {error}", args.listen)))?;
    let (connections, mut ticks) = (GracefulShutdown::new(), interval(RELOAD_PERIOD));
    let mut stop = std::pin::pin!(stop_signal()?);
    console.remark(format!("listening on https://{}", listener.local_addr()?));
    loop {
        tokio::select! {
            () = &mut stop => break,
            _ = ticks.tick() => match certificate.reload() {
                Some(Ok(())) => console.remark("loaded the new certificate"),
                Some(Err(error)) => console.warning(format!("{error}; the old certificate stays in use")),
                None => {}
            },
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    tokio::spawn(converse(stream, certificate.acceptor.clone(), shared.clone(), connections.watcher()));
                }
                // Such as too many open files, which passes.
                Err(error) => {
                    console.warning(format!("cannot accept a connection: {error}"));
                    sleep(RELOAD_PERIOD).await;
                }
            },
        }
    }
    drop(listener);
    console.remark("finishing the open requests");
    if timeout(DRAIN_TIMEOUT, connections.shutdown()).await.is_err() {
        console.warning("some requests did not finish in time");
    }
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// A connection that fails is the caller's to report: probes and scanners break many.
async fn converse(stream: TcpStream, acceptor: TlsAcceptor, shared: Arc<Shared>, watcher: Watcher) {
    let _ = stream.set_nodelay(true);
    let Ok(Ok(stream)) = timeout(HANDSHAKE_TIMEOUT, acceptor.accept(stream)).await else { return };
    let service = service_fn(|request| async {
        let late = |_| text(StatusCode::REQUEST_TIMEOUT, "the request took too long");
        Ok::<_, Infallible>(timeout(PATIENCE, answer(request, &shared)).await.unwrap_or_else(late))
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
    let _ = watcher.watch(http.serve_connection(TokioIo::new(stream), service)).await;
}

async fn answer(request: Request<Incoming>, shared: &Shared) -> Response<Full<Bytes>> {
    let handler = match request.uri().path() {
        "/healthz" | "/readyz" => return text(StatusCode::OK, "ok"),
        Webhook::MUTATE_PATH => Webhook::mutate,
        Webhook::VALIDATE_PATH => Webhook::validate,
        Webhook::CONVERT_PATH => Webhook::convert,
        _ => return text(StatusCode::NOT_FOUND, "use /mutate, /validate or /convert"),
    };
    if request.method() != Method::POST {
        return text(StatusCode::METHOD_NOT_ALLOWED, "use POST");
    }
    let too_large = || text(StatusCode::PAYLOAD_TOO_LARGE, BadReview::TooLarge);
    if request.body().size_hint().lower() > Webhook::MAX_BODY_BYTES as u64 {
        return too_large();
    }
    let _turn = shared.turns.acquire().await;
    let body = match Limited::new(request.into_body(), Webhook::MAX_BODY_BYTES).collect().await {
        Ok(body) => body.to_bytes(),
        Err(error) if error.is::<LengthLimitError>() => return too_large(),
        Err(_) => return text(StatusCode::BAD_REQUEST, "the body broke off"),
    };
    match tokio::task::block_in_place(|| handler(&shared.webhook, &body)) {
        Ok(review) => reply(StatusCode::OK, "application/json", review),
        Err(error) => text(StatusCode::BAD_REQUEST, error),
    }
}

fn text(status: StatusCode, line: impl std::fmt::Display) -> Response<Full<Bytes>> {
    reply(status, "text/plain", format!("{line}\n").into_bytes())
}

fn reply(status: StatusCode, media: &'static str, body: Vec<u8>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media));
    response
}
