//! Accepts TLS connections for the webhooks, until a signal asks the server to stop.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper::StatusCode;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use machine_api::prelude::Context;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::{Instant, interval, sleep, timeout, timeout_at};
use tokio_rustls::TlsAcceptor;

use super::args::ServeArgs;
use super::certificate::Certificate;
use super::handler::Handler;
use super::reply::Reply;
use crate::console::Console;

/// The time for a request and its reply together. An API server gives a webhook no longer.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a connection may be idle. An API server closes its idle connections sooner, so it never
/// uses one that this server is closing.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// How long open requests may take after a signal. A Pod gets 30 seconds by default.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(25);
/// How often the certificate's files are read.
const RELOAD_PERIOD: Duration = Duration::from_secs(1);
/// How long to wait after failing to accept a connection.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_secs(1);

pub(super) fn run(args: &ServeArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let handler = Arc::new(Handler::new(context.clone()));
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(serve(args, handler, console));
    // A review cannot be stopped, and dropping the runtime would wait for it.
    runtime.shutdown_background();
    result
}

async fn serve(args: &ServeArgs, handler: Arc<Handler>, console: &mut Console) -> io::Result<()> {
    let mut certificate = Certificate::load(args)?;
    let listener = TcpListener::bind(args.listen)
        .await
        .map_err(|error| io::Error::other(format!("cannot listen on {}: {error}", args.listen)))?;
    let connections = GracefulShutdown::new();
    let mut reload_timer = interval(RELOAD_PERIOD);
    let mut stop = std::pin::pin!(stop_signal()?);
    console.note(format!("listening on https://{}", listener.local_addr()?));

    loop {
        tokio::select! {
            () = &mut stop => break,
            _ = reload_timer.tick() => reload_certificate(&mut certificate, console),
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    let acceptor = certificate.acceptor.clone();
                    let watcher = connections.watcher();
                    tokio::spawn(serve_connection(stream, acceptor, handler.clone(), watcher));
                }
                // An error such as "too many open files" is temporary, so the server goes on.
                Err(error) => {
                    console.warning(format!("cannot accept a connection: {error}"));
                    sleep(ACCEPT_RETRY_DELAY).await;
                }
            },
        }
    }

    drop(listener);
    console.note("finishing the open requests");
    if timeout(DRAIN_TIMEOUT, connections.shutdown()).await.is_err() {
        console.warning("some requests did not finish in time");
    }
    Ok(())
}

fn reload_certificate(certificate: &mut Certificate<'_>, console: &mut Console) {
    match certificate.reload() {
        Ok(true) => console.note("loaded the new certificate"),
        Ok(false) => {}
        Err(error) => console.warning(format!("{error}; the old certificate stays in use")),
    }
}

/// Returns a future that completes at SIGTERM or SIGINT.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Returns a future that completes at Ctrl-C.
#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// Serves the requests of one connection, and closes it if a reply is not read in time.
///
/// A connection that fails is left to its client to report, since probes and scanners break many.
async fn serve_connection(
    stream: TcpStream,
    acceptor: TlsAcceptor,
    handler: Arc<Handler>,
    watcher: Watcher,
) {
    let _ = stream.set_nodelay(true);
    let Ok(Ok(stream)) = timeout(HANDSHAKE_TIMEOUT, acceptor.accept(stream)).await else { return };

    let overdue = Arc::new(Notify::new());
    let service = service_fn(|request| async {
        let deadline = Instant::now() + REQUEST_TIMEOUT;
        let reply = match timeout_at(deadline, handler.clone().handle(request)).await {
            Ok(reply) => reply,
            Err(_) => Reply::text(StatusCode::REQUEST_TIMEOUT, "the request took too long"),
        };
        Ok::<_, Infallible>(reply.into_response(deadline, overdue.clone()))
    });

    let mut http = http1::Builder::new();
    // Without `writev`, hyper may copy a reply into a buffer that the budget does not count.
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).writev(true);
    let connection = http.serve_connection(TokioIo::new(stream), service);
    tokio::select! {
        _ = watcher.watch(connection) => {}
        () = overdue.notified() => {}
    }
}
