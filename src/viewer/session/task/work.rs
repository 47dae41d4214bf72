//! What a task is given.

use crate::error::Result;
use crate::jobs::Observer;

/// What can be handed to another thread. A page's threads share no memory.
#[cfg(target_family = "wasm")]
pub(crate) trait Portable: serde::Serialize + serde::de::DeserializeOwned {}
#[cfg(target_family = "wasm")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Portable for T {}

/// What can be handed to another thread.
#[cfg(not(target_family = "wasm"))]
pub(crate) trait Portable: Send + 'static {}
#[cfg(not(target_family = "wasm"))]
impl<T: Send + 'static> Portable for T {}

pub(crate) trait Work: Portable {
    type Output: Portable;
    /// That of its thread.
    const NAME: &str;

    fn run(self, observer: &mut dyn Observer) -> Result<Self::Output>;
}
