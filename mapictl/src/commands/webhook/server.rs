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
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{Instant, interval, sleep, timeout, timeout_at};
use tokio_rustls::TlsAcceptor;

use super::ServeArgs;
use super::certificate::Certificate;
use crate::console::Console;

/// An API server itself gives a webhook no longer than this. It covers sending the reply.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
/// What a reply gets at least, so that the one to a request that took too long is sent.
const MIN_REPLY_TIME: Duration = Duration::from_secs(1);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than an API server keeps an idle connection, so that it never uses one that we close.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// Within the 30 seconds that a Pod gets by default.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(25);
const RELOAD_PERIOD: Duration = Duration::from_secs(1);
/// Of all the requests and replies that are held. A client that stalls holds only what it has sent,
/// or the reply that it has not read.
const BYTES_AT_ONCE: usize = 8 * Webhook::MAX_BODY_BYTES;
/// The part of that for small bodies alone, so that admission goes on beside large conversions.
const RESERVED_BYTES: usize = 16 << 20;
const SMALL_BODY_BYTES: usize = 1 << 20;
/// Bounds the memory that parsed objects take.
const REVIEWS_AT_ONCE: usize = 4;
/// Of those, how many may have a large body, so that a small one never waits behind them.
const LARGE_REVIEWS_AT_ONCE: usize = 2;

struct Shared {
    webhook: Webhook,
    /// A permit for each byte of [`BYTES_AT_ONCE`].
    body_budget: Arc<Semaphore>,
    review_slots: Arc<Semaphore>,
    large_review_slots: Arc<Semaphore>,
}

/// What to answer.
struct Reply {
    status: StatusCode,
    media_type: &'static str,
    body: Vec<u8>,
    /// The body's share of the budget. A line of text takes none.
    _permit: Option<OwnedSemaphorePermit>,
}

impl Reply {
    fn text(status: StatusCode, line: impl std::fmt::Display) -> Self {
        let body = format!("{line}\n").into_bytes();
        Self { status, media_type: "text/plain", body, _permit: None }
    }
}

/// A reply that hyper is sending. It drops this once it has written the last byte.
struct Sending {
    reply: Reply,
    _on_drop: oneshot::Sender<()>,
}

impl AsRef<[u8]> for Sending {
    fn as_ref(&self) -> &[u8] {
        &self.reply.body
    }
}

pub(super) fn run(args: &ServeArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let shared = Arc::new(Shared {
        webhook: Webhook::new(context.clone()),
        body_budget: Arc::new(Semaphore::new(BYTES_AT_ONCE)),
        review_slots: Arc::new(Semaphore::new(REVIEWS_AT_ONCE)),
        large_review_slots: Arc::new(Semaphore::new(LARGE_REVIEWS_AT_ONCE)),
    });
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
                    let (acceptor, watcher) = (certificate.acceptor.clone(), connections.watcher());
                    tokio::spawn(serve_connection(stream, acceptor, shared.clone(), watcher));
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
async fn serve_connection(
    stream: TcpStream,
    acceptor: TlsAcceptor,
    shared: Arc<Shared>,
    watcher: Watcher,
) {
    let _ = stream.set_nodelay(true);
    let Ok(Ok(stream)) = timeout(HANDSHAKE_TIMEOUT, acceptor.accept(stream)).await else { return };
    let overdue = Arc::new(Notify::new());
    let service = service_fn(|request| async {
        let deadline = Instant::now() + REQUEST_TIMEOUT;
        let reply = match timeout_at(deadline, answer(request, &shared)).await {
            Ok(reply) => reply,
            Err(_) => Reply::text(StatusCode::REQUEST_TIMEOUT, "the request took too long"),
        };
        Ok::<_, Infallible>(send_by(deadline, reply, overdue.clone()))
    });
    let mut http = http1::Builder::new();
    // Without `writev`, hyper may copy a reply into a buffer that the budget does not count.
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).writev(true);
    tokio::select! {
        _ = watcher.watch(http.serve_connection(TokioIo::new(stream), service)) => {}
        () = overdue.notified() => {}
    }
}

/// Makes the response, and notifies `overdue` unless the client has taken all of it by `deadline`.
fn send_by(deadline: Instant, reply: Reply, overdue: Arc<Notify>) -> Response<Full<Bytes>> {
    let (on_drop, dropped) = oneshot::channel();
    tokio::spawn(async move {
        if timeout_at(deadline.max(Instant::now() + MIN_REPLY_TIME), dropped).await.is_err() {
            overdue.notify_one();
        }
    });
    let (status, media_type) = (reply.status, HeaderValue::from_static(reply.media_type));
    let body = Bytes::from_owner(Sending { reply, _on_drop: on_drop });
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, media_type);
    response
}

async fn answer(request: Request<Incoming>, shared: &Arc<Shared>) -> Reply {
    let handler = match request.uri().path() {
        "/healthz" | "/readyz" => return Reply::text(StatusCode::OK, "ok"),
        Webhook::MUTATE_PATH => Webhook::mutate,
        Webhook::VALIDATE_PATH => Webhook::validate,
        Webhook::CONVERT_PATH => Webhook::convert,
        _ => return Reply::text(StatusCode::NOT_FOUND, "use /mutate, /validate or /convert"),
    };
    if request.method() != Method::POST {
        return Reply::text(StatusCode::METHOD_NOT_ALLOWED, "use POST");
    }
    let (body, permit) = match read_body(request.into_body(), &shared.body_budget).await {
        Ok(read) => read,
        Err(refusal) => return refusal,
    };
    let mut large_slot = None;
    if body.len() > SMALL_BODY_BYTES {
        large_slot = Some(shared.large_review_slots.clone().acquire_owned().await);
    }
    let (slot, shared) = (shared.review_slots.clone().acquire_owned().await, shared.clone());
    let work = tokio::task::spawn_blocking(move || {
        let _slots = (slot, large_slot);
        match handler(&shared.webhook, &body) {
            Ok(review) => review_reply(review, permit),
            Err(error) => Reply::text(StatusCode::BAD_REQUEST, error),
        }
    });
    match work.await {
        Ok(reply) => reply,
        Err(_) => Reply::text(StatusCode::INTERNAL_SERVER_ERROR, "the review was broken off"),
    }
}

/// The reply takes over its request's share of the budget.
fn review_reply(mut body: Vec<u8>, mut permit: OwnedSemaphorePermit) -> Reply {
    body.shrink_to_fit();
    if let Err(refusal) = resize(&mut permit, body.len()) {
        return refusal;
    }
    Reply { status: StatusCode::OK, media_type: "application/json", body, _permit: Some(permit) }
}

/// The bytes, and their share of the budget.
async fn read_body(
    mut body: Incoming,
    budget: &Arc<Semaphore>,
) -> Result<(Vec<u8>, OwnedSemaphorePermit), Reply> {
    let check_size = |bytes: u64| {
        if bytes > Webhook::MAX_BODY_BYTES as u64 {
            return Err(Reply::text(StatusCode::PAYLOAD_TOO_LARGE, BadReview::TooLarge));
        }
        Ok(())
    };
    check_size(body.size_hint().lower())?;
    let mut permit = budget.clone().try_acquire_many_owned(0).map_err(|_| too_busy())?;
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        let frame =
            frame.map_err(|_| Reply::text(StatusCode::BAD_REQUEST, "the body broke off"))?;
        let data = frame.into_data().unwrap_or_default();
        let length = bytes.len() + data.len();
        check_size(length as u64)?;
        resize(&mut permit, length)?;
        bytes.extend_from_slice(&data);
    }
    Ok((bytes, permit))
}

/// Makes a share of the budget as large as a body of `bytes`, if the budget has room.
fn resize(permit: &mut OwnedSemaphorePermit, bytes: usize) -> Result<(), Reply> {
    let held = permit.num_permits();
    if bytes <= held {
        drop(permit.split(held - bytes));
        return Ok(());
    }
    let (budget, more) = (permit.semaphore().clone(), bytes - held);
    if bytes > SMALL_BODY_BYTES && budget.available_permits() < more + RESERVED_BYTES {
        return Err(too_busy());
    }
    let more = u32::try_from(more).map_err(|_| too_busy())?;
    permit.merge(budget.try_acquire_many_owned(more).map_err(|_| too_busy())?);
    Ok(())
}

fn too_busy() -> Reply {
    Reply::text(StatusCode::SERVICE_UNAVAILABLE, "too much is under way; try again")
}
