//! Waiting for a callback, in a Web Worker.
//!
//! A browser calls back only once the program has returned to it. Where it has WebAssembly's promise integration
//! (JSPI), the worker's one stack can be set aside until then. Elsewhere nothing may wait for a callback.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use wasm_bindgen::prelude::*;

// No script may stand between this import and its caller, so it is not wasm-bindgen's.
#[link(wasm_import_module = "./waiting.js")]
// SAFETY: it takes and returns nothing. The callbacks that run meanwhile leave the stack as they found it.
unsafe extern "C" {
    /// Returns after the next call of [`wake`].
    #[link_name = "suspend"]
    pub safe fn wait_for_callback();
}

#[wasm_bindgen(raw_module = "./waiting.js")]
extern "C" {
    /// Whether [`wait_for_callback`] may be called.
    #[wasm_bindgen(js_name = canSuspend)]
    pub fn can_wait_for_callback() -> bool;

    /// Ends a wait, be it for a callback or for the worker's next turn.
    pub fn wake();
}

struct Wakeup;

impl Wake for Wakeup {
    fn wake(self: Arc<Self>) {
        wake();
    }
}

/// Unless callbacks can be waited for, the future must be ready, as all of WebGL's are.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let waker = Waker::from(Arc::new(Wakeup));
    let mut future = pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => wait_for_callback(),
        }
    }
}
