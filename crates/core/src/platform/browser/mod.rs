//! The platform, in a page. `crates/web/site/host.js` is the other side.

pub(super) mod files;
pub(super) mod waiting;

use std::io;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = showCrash)]
    fn show_crash(cause: &str);
}

/// What a script has thrown.
pub fn failure(thrown: JsValue) -> io::Error {
    let text_of = |field: &str| js_sys::Reflect::get(&thrown, &field.into()).ok()?.as_string();
    let words = ["message", "name"].into_iter().filter_map(text_of).find(|text| !text.is_empty());
    io::Error::other(words.unwrap_or_else(|| format!("{thrown:?}")))
}

/// Otherwise a panic would leave a page that looks alive.
pub fn show_panics() {
    std::panic::set_hook(Box::new(|panic| {
        show_crash(&format!("this is a fault in the program, which {panic}"))
    }));
}
