//! Numbers and messages as the window shows them.

use crate::units::with_commas;
use std::time::Duration;

/// Every digit, until there are too many to take in.
pub(super) fn count(count: u128) -> String {
    if count < 10u128.pow(15) { with_commas(count) } else { format!("{:.4e}", count as f64) }
}

/// `5 minutes ago`.
pub(super) fn age(time: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units
        .into_iter()
        .map(|(seconds, unit)| (time.as_secs() / seconds, unit))
        .find(|&(count, _)| count > 0)
    {
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
        None => "just now".to_owned(),
    }
}

/// A message as the terminal would have it, made fit to stand alone.
pub(super) fn sentence(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    // It may begin with a file's name.
    let is_a_word = first_word.bytes().all(|byte| byte.is_ascii_lowercase());
    if is_a_word { capitalised(text) } else { text.to_owned() }
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|initial| initial.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// A word, less its middle if it is long. A `MAP` rule has 89 letters.
pub(super) fn shortened(name: &str) -> String {
    const KEPT_AT_START: usize = 16;
    const KEPT_AT_END: usize = 7;
    let letters: Vec<_> = name.chars().collect();
    if letters.len() <= KEPT_AT_START + 1 + KEPT_AT_END {
        return name.to_owned();
    }
    letters[..KEPT_AT_START].iter().chain(&['…']).chain(&letters[letters.len() - KEPT_AT_END..]).collect()
}

#[cfg(test)]
#[test]
fn only_a_long_rule_loses_its_middle() {
    assert_eq!(shortened("B3678/S34678"), "B3678/S34678");
    assert_eq!(shortened("B2ce3aejk4aqrtw5-acry6cen/S1c2-in3-aky"), "B2ce3aejk4aqrtw5…in3-aky");
}
