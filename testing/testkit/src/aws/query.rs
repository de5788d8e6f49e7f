//! Reads and writes AWS's query protocol, in which a request is a form and a reply is XML.

use std::collections::BTreeMap;

use crate::fixtures::REGION;
use crate::http::Call;

/// Holds a request's parameters, by their names.
pub type Parameters = BTreeMap<String, String>;

impl Call {
    /// Returns the parameters, without `Action` and `Version`.
    pub fn parameters(&self) -> Parameters {
        let all = form_urlencoded::parse(self.body.as_bytes()).into_owned();
        all.filter(|(name, _)| name != "Action" && name != "Version").collect()
    }

    /// Returns the name of the operation, such as `RunInstances`.
    pub fn action(&self) -> String {
        let mut all = form_urlencoded::parse(self.body.as_bytes());
        all.find(|(name, _)| name == "Action").unwrap().1.into_owned()
    }
}

/// Builds a call to EC2.
pub(super) fn ec2_call(action: &str, parameters: &[(&str, &str)]) -> Call {
    query_call("ec2", "2016-11-15", action, parameters)
}

/// Builds a call to one of the services that speak the query protocol.
pub(super) fn query_call(
    service: &str,
    version: &str,
    action: &str,
    parameters: &[(&str, &str)],
) -> Call {
    let mut body = form_urlencoded::Serializer::new(String::new());
    body.extend_pairs([("Action", action), ("Version", version)]).extend_pairs(parameters);
    // moto reads the service and the region from here, and checks no signature.
    let scope =
        format!("AWS4-HMAC-SHA256 Credential=testing/20260101/{REGION}/{service}/aws4_request");
    let headers =
        [("authorization", &*scope), ("content-type", "application/x-www-form-urlencoded")];
    let headers = headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    Call {
        method: "POST".into(),
        target: "/".into(),
        headers,
        body: body.finish(),
        ..Call::default()
    }
}

/// Returns the text of each `<tag>` in `xml`.
pub fn texts(xml: &str, tag: &str) -> Vec<String> {
    let open = format!("<{tag}>");
    xml.split(&open).skip(1).map(|rest| rest.split('<').next().unwrap().to_owned()).collect()
}
