//! Implements placement groups, which moto does not have.

use std::collections::BTreeMap;

use super::query::Parameters;
use super::replies::{ec2, error};
use crate::http::{Call, Reply};

/// Holds the XML that describes each group, by the group's name.
#[derive(Default)]
pub(super) struct PlacementGroups(pub(super) BTreeMap<String, String>);

impl PlacementGroups {
    /// Answers the call, if it is about placement groups.
    pub(super) fn answer(&mut self, call: &Call) -> Option<Reply> {
        let (action, parameters) = (call.action(), call.parameters());
        Some(match action.as_str() {
            "CreatePlacementGroup" if self.0.contains_key(&parameters["GroupName"]) => {
                error(400, "InvalidPlacementGroup.Duplicate")
            }
            "CreatePlacementGroup" => {
                let group = elements(&parameters);
                self.0.insert(parameters["GroupName"].clone(), group.clone());
                ec2(&action, &format!("<placementGroup>{group}</placementGroup>"))
            }
            "DescribePlacementGroups" => {
                let found = self.0.get(&parameters["Filter.1.Value.1"]);
                let item = found.map(|group| format!("<item>{group}</item>")).unwrap_or_default();
                ec2(&action, &format!("<placementGroupSet>{item}</placementGroupSet>"))
            }
            "DeletePlacementGroup" => match self.0.remove(&parameters["GroupName"]) {
                Some(_) => ec2(&action, ""),
                None => error(400, "InvalidPlacementGroup.Unknown"),
            },
            _ => return None,
        })
    }
}

fn elements(parameters: &Parameters) -> String {
    let mut tags = String::new();
    for number in 1.. {
        let part = |name| parameters.get(&format!("TagSpecification.1.Tag.{number}.{name}"));
        let (Some(key), Some(value)) = (part("Key"), part("Value")) else { break };
        tags += &format!("<item><key>{key}</key><value>{value}</value></item>");
    }
    format!(
        "<groupName>{}</groupName><strategy>{}</strategy><state>available</state>\
         <tagSet>{tags}</tagSet>",
        parameters["GroupName"], parameters["Strategy"]
    )
}
