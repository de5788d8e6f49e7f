//! Reads every page of a list.
//!
//! It never calls a URL from a reply, since the token would be sent there. It takes only the
//! position of the next page from such a link.

use machine_api_provider::Error;
use serde::Deserialize as _;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::form_urlencoded;

use super::failure::Failure;
use super::reply::bad_reply;
use super::session::Session;
use crate::call::Call;
use crate::operations::Paging;
use crate::resource::Resource;

const MAX_PAGES: usize = 1000;
/// The limit on all pages together. It is enough for over ten thousand instances.
const MAX_LIST_BYTES: usize = 64 << 20;
/// The limit on the JSON objects in all pages, since a tiny one takes many times its size in
/// memory.
const MAX_LIST_OBJECTS: usize = 500_000;

impl Session<'_> {
    /// Returns all the resources that `call` lists.
    pub(crate) async fn list<T: DeserializeOwned>(
        &self,
        call: Call,
    ) -> Result<Vec<Resource<T>>, Error> {
        self.list_items(call).await
    }

    /// Returns the resource with this name, among those that `call` lists.
    pub(crate) async fn find<T: DeserializeOwned>(
        &self,
        call: Call,
        name: &str,
    ) -> Result<Option<Resource<T>>, Error> {
        let resources = self.list(call).await?;
        Ok(resources.into_iter().find(|resource| resource.name == name))
    }

    /// Returns all the items that `call` lists. Use it for items that have no ID, such as tags.
    pub(crate) async fn list_items<T: DeserializeOwned>(
        &self,
        call: Call,
    ) -> Result<Vec<T>, Error> {
        let operation = call.operation;
        let mut call = match operation.paging {
            Paging::Never => call,
            Paging::Token | Paging::Offset => call.with("limit", 100),
            Paging::Number => call.with("per_page", 50),
        };
        let mut items = Vec::new();
        let mut size = ListSize::default();
        for page_number in 1..=MAX_PAGES {
            let reply = self.fetch_reply(&call).await.map_err(Failure::into_error)?;
            size.add_page(operation.name, &reply.body)?;
            let page: Value = reply.json(operation.name)?;
            let new_items = items_in(&page, &call)?;
            let is_empty = new_items.is_empty();
            items.extend(new_items);

            let has_more = |total: &Value| {
                !is_empty && total.as_u64().is_some_and(|total| total > items.len() as u64)
            };
            let (parameter, position) = match operation.paging {
                Paging::Token => match next_page_token(&page) {
                    Some(token) => ("start", Value::from(token)),
                    None => return Ok(items),
                },
                Paging::Offset if has_more(&page["total_count"]) => ("offset", items.len().into()),
                Paging::Number if has_more(&page["result_info"]["total_count"]) => {
                    ("page", Value::from(page_number + 1))
                }
                Paging::Never | Paging::Offset | Paging::Number => return Ok(items),
            };
            if call.parameters.get(parameter) == Some(&position) {
                // The page names itself as the next one.
                break;
            }
            call = call.with(parameter, position);
        }
        Err(bad_reply(operation.name, "has pages without end"))
    }
}

/// Counts how much of a list has been read.
#[derive(Default)]
struct ListSize {
    bytes: usize,
    objects: usize,
}

impl ListSize {
    /// Counts a page before it is parsed, and fails if the list is then too large.
    fn add_page(&mut self, operation: &str, body: &[u8]) -> Result<(), Error> {
        self.bytes += body.len();
        self.objects += body.iter().filter(|byte| **byte == b'{').count();
        if self.bytes > MAX_LIST_BYTES || self.objects > MAX_LIST_OBJECTS {
            let problem = "has more than 64 MiB or 500,000 objects in its pages";
            return Err(bad_reply(operation, problem));
        }
        Ok(())
    }
}

/// Decodes the items of one page.
///
/// A page without its list is an error. Taking it for an empty list would make us create a second
/// resource, or leave one behind.
fn items_in<T: DeserializeOwned>(page: &Value, call: &Call) -> Result<Vec<T>, Error> {
    let key = call.operation.items_key;
    // serde's error is dropped, since it could quote a secret.
    Vec::deserialize(&page[key]).map_err(|_| {
        bad_reply(call.operation.name, &format!("has no list of `{key}` as documented"))
    })
}

/// Returns the `start` of the next page, which a service gives by itself or in a link.
fn next_page_token(page: &Value) -> Option<String> {
    if let Some(token) = page["next"]["start"].as_str() {
        return Some(token.to_owned());
    }
    let link = page["next"]["href"].as_str().or(page["next_url"].as_str())?;
    let (_, query) = link.split_once('?')?;
    let (_, token) = form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "start")?;
    Some(token.into_owned())
}
