//! Numbers and messages as the window shows them.

use crate::units::with_commas;

/// Every digit, until there are too many to take in.
pub(super) fn count(count: u128) -> String {
    if count < 10u128.pow(15) { with_commas(count) } else { format!("{:.4e}", count as f64) }
}

/// A message as the terminal would have it, made fit to stand alone.
pub(super) fn sentence(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    // It may begin with a file's name.
    let is_a_word = first_word.bytes().all(|byte| byte.is_ascii_lowercase());
    let (initial, rest) = text.split_at(usize::from(is_a_word && !first_word.is_empty()));
    initial.to_ascii_uppercase() + rest
}
