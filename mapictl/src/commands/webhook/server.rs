//! Serves the webhooks over TLS.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full};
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
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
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
/// Of all the bodies that are held. A client that stalls holds only what it has sent.
const BYTES_AT_ONCE: usize = 8 * Webhook::MAX_BODY_BYTES;
/// Bounds the memory that parsed objects take.
const REVIEWS_AT_ONCE: usize = 4;

struct Shared {
    webhook: Webhook,
    room: Arc<Semaphore>,
    turns: Arc<Semaphore>,
}

pub(super) fn run(args: &ServeArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let [room, turns] = [BYTES_AT_ONCE, REVIEWS_AT_ONCE].map(|all| Arc::new(Semaphore::new(all)));
    let shared = Arc::new(Shared { webhook: Webhook::new(context.clone()), room, turns });
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(serve(args, shared, console));
    // A handler cannot be stopped, and dropping the runtime would wait for it.
    runtime.shutdown_background();
    served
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

async fn answer(request: Request<Incoming>, shared: &Arc<Shared>) -> Response<Full<Bytes>> {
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
    let (body, room) = match read_body(request.into_body(), &shared.room).await {
        Ok(read) => read,
        Err((status, why)) => return text(status, why),
    };
    let (turn, shared) = (shared.turns.clone().acquire_owned().await, shared.clone());
    let work = tokio::task::spawn_blocking(move || {
        let _held = (room, turn);
        handler(&shared.webhook, &body)
    });
    match work.await {
        Ok(Ok(review)) => reply(StatusCode::OK, "application/json", review),
        Ok(Err(error)) => text(StatusCode::BAD_REQUEST, error),
        Err(_) => text(StatusCode::INTERNAL_SERVER_ERROR, "the review was broken off"),
    }
}

/// The bytes, and the room that they take until that is dropped.
async fn read_body(
    mut body: Incoming,
    room: &Arc<Semaphore>,
) -> Result<(Vec<u8>, OwnedSemaphorePermit), (StatusCode, String)> {
    let take_room = |bytes: usize| {
        let taken = room.clone().try_acquire_many_owned(bytes as u32);
        taken.map_err(|_| {
            (StatusCode::SERVICE_UNAVAILABLE, "too much is under way; try again".to_owned())
        })
    };
    let check_size = |bytes: u64| match bytes > Webhook::MAX_BODY_BYTES as u64 {
        true => Err((StatusCode::PAYLOAD_TOO_LARGE, BadReview::TooLarge.to_string())),
        false => Ok(()),
    };
    check_size(body.size_hint().lower())?;
    let (mut bytes, mut held) = (Vec::new(), take_room(0)?);
    while let Some(frame) = body.frame().await {
        let frame =
            frame.map_err(|_| (StatusCode::BAD_REQUEST, "the body broke off".to_owned()))?;
        let data = frame.into_data().unwrap_or_default();
        check_size((bytes.len() + data.len()) as u64)?;
        held.merge(take_room(data.len())?);
        bytes.extend_from_slice(&data);
    }
    Ok((bytes, held))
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
