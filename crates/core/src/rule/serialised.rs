//! A rule goes from one thread of a page to another as its text.

use super::Rule;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::cell::RefCell;

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.in_full().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The same rule comes with every picture, and a table is slow to read.
        thread_local!(static LAST: RefCell<Option<(String, Rule)>> = const { RefCell::new(None) });
        let text = String::deserialize(deserializer)?;
        let rule = match LAST.take() {
            Some((last, rule)) if last == text => rule,
            _ => text.parse().map_err(D::Error::custom)?,
        };
        LAST.set(Some((text, rule.clone())));
        Ok(rule)
    }
}
