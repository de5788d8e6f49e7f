//! Limits how much is read from AWS: in each reply, and in all the pages of a list together.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, ready};

use aws_sdk_ec2::config::http::HttpResponse;
use aws_sdk_ec2::config::interceptors::BeforeDeserializationInterceptorContextMut;
use aws_sdk_ec2::config::{ConfigBag, Intercept, RuntimeComponents};
use aws_sdk_ec2::error::BoxError;
use aws_smithy_types::body::SdkBody;
use http_body::{Body, Frame};
use machine_api_provider::{Error, ErrorKind};

const MAX_PAGES: usize = 1000;
const MAX_BYTES: usize = 16 << 20;
const MAX_ERROR_BYTES: usize = 256 << 10;

/// The most XML tags to read. A limit on bytes is not enough, because the SDK turns the seven bytes
/// of `<item/>` into a struct of more than a kilobyte.
const MAX_XML_TAGS: usize = 200_000;

/// Sends a list request once for each page, and returns the items in the reply's field `$items`.
///
/// The SDK's own paginators take no interceptor, so their pages cannot share a [`Budget`]. The long
/// form is for calls that do not name their page token `NextToken`.
macro_rules! all_pages {
    ($action:expr, $request:ident, $items:ident) => {
        all_pages!($action, $request, $items, set_next_token, next_token)
    };
    ($action:expr, $request:ident, $items:ident, $set_token:ident, $next_token:ident) => {
        async {
            let mut pages = $crate::provider::limits::Pages::default();
            let mut items = Vec::new();
            loop {
                let call = $request.clone().$set_token(pages.token.clone()).customize();
                let page =
                    call.interceptor(pages.budget.clone()).send().await.for_action($action)?;
                items.extend(page.$items.into_iter().flatten());
                if !pages.advance(page.$next_token, $action)? {
                    return Ok::<_, machine_api_provider::Error>(items);
                }
            }
        }
        .await
    };
}
pub(super) use all_pages;

/// Tracks how far a list has been read.
#[derive(Default)]
pub(super) struct Pages {
    pub(super) token: Option<String>,
    pub(super) budget: Budget,
    count: usize,
}

impl Pages {
    /// Moves on to the page with the token `next`. Returns false if there is no further page.
    pub(super) fn advance(&mut self, next: Option<String>, action: &str) -> Result<bool, Error> {
        if next.as_deref().is_none_or(str::is_empty) || next == self.token {
            return Ok(false);
        }
        self.token = next;
        self.count += 1;
        if self.count == MAX_PAGES {
            let message = format!("{action} has more than {MAX_PAGES} pages; check the endpoint");
            return Err(Error::new(ErrorKind::Transient, message));
        }
        Ok(true)
    }
}

/// Counts the bytes and XML tags that one reply, or all the pages of one list, have used so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Budget {
    bytes: Arc<AtomicUsize>,
    xml_tags: Arc<AtomicUsize>,
}

impl Budget {
    /// Wraps the reply's body, so that reading it fails once this budget is used up.
    fn limit(&self, reply: &mut HttpResponse, max_bytes: usize) {
        let limited = LimitedBody { body: reply.take_body(), budget: self.clone(), max_bytes };
        *reply.body_mut() = SdkBody::from_body_1_x(limited);
    }

    /// Counts a chunk of a body, and fails if that goes past a limit.
    fn spend(&self, data: &[u8], max_bytes: usize) -> Result<(), BoxError> {
        let total_bytes = self.bytes.fetch_add(data.len(), Ordering::Relaxed) + data.len();
        if total_bytes > max_bytes {
            return Err(format!("the reply is larger than {} KiB", max_bytes / 1024).into());
        }
        let tags = data.iter().filter(|byte| **byte == b'<').count();
        let total_tags = self.xml_tags.fetch_add(tags, Ordering::Relaxed) + tags;
        if total_tags > MAX_XML_TAGS {
            return Err(format!("the reply has more than {MAX_XML_TAGS} XML tags").into());
        }
        Ok(())
    }
}

impl Intercept for Budget {
    fn name(&self) -> &'static str {
        "Budget"
    }

    fn modify_before_deserialization(
        &self,
        context: &mut BeforeDeserializationInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        self.limit(context.response_mut(), MAX_BYTES);
        Ok(())
    }
}

/// Intercepts each reply, and gives it a [`Budget`] of its own.
#[derive(Debug)]
pub(super) struct LimitEachReply;

impl Intercept for LimitEachReply {
    fn name(&self) -> &'static str {
        "LimitEachReply"
    }

    fn modify_before_deserialization(
        &self,
        context: &mut BeforeDeserializationInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let reply = context.response_mut();
        let max_bytes = if reply.status().is_success() { MAX_BYTES } else { MAX_ERROR_BYTES };
        Budget::default().limit(reply, max_bytes);
        Ok(())
    }
}

/// Wraps the body of a reply, and counts each chunk against a budget as it arrives.
struct LimitedBody {
    body: SdkBody,
    budget: Budget,
    max_bytes: usize,
}

impl Body for LimitedBody {
    type Data = <SdkBody as Body>::Data;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Self::Data>, BoxError>>> {
        let frame = ready!(Pin::new(&mut self.body).poll_frame(context));
        if let Some(Ok(frame)) = &frame
            && let Some(data) = frame.data_ref()
            && let Err(error) = self.budget.spend(data, self.max_bytes)
        {
            return Poll::Ready(Some(Err(error)));
        }
        Poll::Ready(frame)
    }
}
