//! A task in a Web Worker of its own. `crates/web/site/task.js` is the other side.

use super::work::{Portable, Work};
use crate::error::{Error, Result};
use crate::jobs::Observer;
use crate::platform::browser::failure;
use std::marker::PhantomData;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./task.js")]
extern "C" {
    type Task;
    #[wasm_bindgen(constructor, catch)]
    fn new(name: &str, work: Vec<u8>) -> Result<Task, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn done(this: &Task) -> u64;
    #[wasm_bindgen(method, catch)]
    fn outcome(this: &Task) -> Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(method)]
    fn cancel(this: &Task);

    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(done: u64);
}

pub(super) struct Running<T> {
    task: Task,
    output: PhantomData<T>,
}

impl<T: Portable> Running<T> {
    pub fn start<W: Work<Output = T>>(work: W) -> Result<Self> {
        let work =
            postcard::to_stdvec(&work).map_err(|_| Error::memory("there is no room to copy the world"))?;
        Ok(Self { task: Task::new(W::NAME, work).map_err(stopped)?, output: PhantomData })
    }

    pub fn done(&self) -> u64 {
        self.task.done()
    }

    pub fn poll(&mut self) -> Option<Result<T>> {
        let bytes = self.task.outcome().map_err(stopped).transpose()?;
        let decode =
            |bytes: Vec<u8>| postcard::from_bytes::<Result<T, String>>(&bytes).map_err(Error::foreign);
        Some(bytes.and_then(decode).and_then(|outcome| outcome.map_err(Error::other)))
    }
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.task.cancel();
    }
}

fn stopped(cause: JsValue) -> Error {
    Error::machine("the work stopped unexpectedly").because(failure(cause))
}

/// Does the work that `Running::start` has sent, in the worker that it has started.
pub fn perform<W: Work>(work: &[u8]) -> Result<Vec<u8>> {
    let work: W = postcard::from_bytes(work).map_err(Error::foreign)?;
    postcard::to_stdvec(&work.run(&mut Progress).map_err(|error| error.to_string())).map_err(Error::foreign)
}

struct Progress;

impl Observer for Progress {
    fn progress(&mut self, done: u64, _: u64) {
        report_progress(done);
    }
}
