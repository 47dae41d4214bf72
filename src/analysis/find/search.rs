//! What a search is to whoever runs it: a tree of parts, which can be explored in any order and on any thread.

use crate::engine::{EngineOptions, Watch};
use crate::error::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cmp::Ordering;

/// What can be saved in a checkpoint, and handed to another thread.
pub(crate) trait Data: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Data for T {}

pub(crate) trait Search: Sized + Sync + 'static {
    /// All that decides the results.
    type Query: Data + PartialEq;
    type Part: Data;
    type Find: Data;
    /// What one thread keeps from part to part.
    type Worker: Send;

    /// Refuses a query that makes no sense.
    fn new(query: &Self::Query, options: &EngineOptions, watch: Watch) -> Result<Self>;

    fn whole(&self) -> Self::Part;

    fn worker(&self) -> Self::Worker;

    fn explore(
        &self,
        worker: &mut Self::Worker,
        part: &Self::Part,
        effort: Effort,
        watch: Watch,
    ) -> Result<Explored<Self>>;

    /// The order in which the finds are to be listed, if it is not that of the tree.
    fn order(&self) -> Option<Order<Self::Find>> {
        None
    }
}

pub(crate) type Order<Find> = fn(&Find, &Find) -> Ordering;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// No more than it takes to divide the part. One that cannot be divided may be left as it is.
    Least,
    /// Some milliseconds' worth.
    Usual,
}

/// A part's first finds, and in order the parts that have the others.
pub(crate) struct Explored<S: Search> {
    pub finds: Vec<S::Find>,
    pub rest: Vec<S::Part>,
}
