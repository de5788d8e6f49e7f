//! Follows a list to its end, without ever calling an address from a reply.

use serde::Deserialize as _;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::form_urlencoded;

use super::failure::{Failure, unreadable};
use super::{Session, decode};
use crate::call::Call;
use crate::operations::Paging;
use crate::resource::Resource;

const MAX_PAGES: usize = 1000;
/// Of all pages together. That is over ten thousand instances.
const MAX_LIST_BYTES: usize = 64 << 20;
/// A tiny JSON object takes many times its size in memory, so their number is bounded too.
const MAX_LIST_OBJECTS: usize = 500_000;

impl Session<'_> {
    pub(crate) async fn list<T: DeserializeOwned>(
        &self,
        call: Call,
    ) -> Result<Vec<Resource<T>>, Failure> {
        self.items(call).await
    }

    /// The resource of this name, among those that `call` lists.
    pub(crate) async fn find<T: DeserializeOwned>(
        &self,
        call: Call,
        name: &str,
    ) -> Result<Option<Resource<T>>, Failure> {
        Ok(self.list(call).await?.into_iter().find(|resource| resource.name == name))
    }

    pub(crate) async fn items<T: DeserializeOwned>(&self, call: Call) -> Result<Vec<T>, Failure> {
        let name = call.operation.name;
        let (key, paging) = call.operation.items.unwrap_or(("", Paging::Never));
        let mut call = match paging {
            Paging::Never => call,
            Paging::Token | Paging::Offset => call.with("limit", 100),
            Paging::Number => call.with("per_page", 50),
        };
        let mut all = Vec::new();
        let (mut bytes, mut objects) = (0, 0);
        for number in 1..=MAX_PAGES {
            let reply = self.reply_to(&call).await?;
            bytes += reply.body.len();
            objects += reply.body.iter().filter(|byte| **byte == b'{').count();
            if bytes > MAX_LIST_BYTES || objects > MAX_LIST_OBJECTS {
                let why = "has more than 64 MiB or 500,000 objects in its pages";
                return Err(unreadable(name, why).into());
            }
            let page: Value = decode(&call, &reply)?;
            // Taking such a reply for an empty list would make a second resource, or leave one.
            let items = Vec::<T>::deserialize(&page[key])
                .map_err(|_| unreadable(name, &format!("has no list of `{key}` as documented")))?;
            let is_empty = items.is_empty();
            all.extend(items);
            let goes_on = |total: &Value| {
                !is_empty && total.as_u64().is_some_and(|total| total > all.len() as u64)
            };
            let next = match paging {
                Paging::Never => None,
                Paging::Token => next_token(&page).map(|token| ("start", token.into())),
                Paging::Offset => {
                    goes_on(&page["total_count"]).then(|| ("offset", all.len().into()))
                }
                Paging::Number => goes_on(&page["result_info"]["total_count"])
                    .then(|| ("page", Value::from(number + 1))),
            };
            match next {
                None => return Ok(all),
                Some((parameter, value)) if call.parameters.get(parameter) == Some(&value) => break,
                Some((parameter, value)) => call = call.with(parameter, value),
            }
        }
        Err(unreadable(name, "has pages without end").into())
    }
}

fn next_token(page: &Value) -> Option<String> {
    let in_link = || {
        let link = page["next"]["href"].as_str().or(page["next_url"].as_str())?;
        let mut query = form_urlencoded::parse(link.split_once('?')?.1.as_bytes());
        query.find(|(name, _)| name == "start").map(|(_, token)| token.into_owned())
    };
    page["next"]["start"].as_str().map(str::to_owned).or_else(in_link)
}
