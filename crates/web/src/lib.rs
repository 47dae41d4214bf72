//! The two functions that the site's scripts call. Each may pause for the browser, so it returns a promise.

#![cfg(target_family = "wasm")]
#![allow(deprecated, reason = "wasm-bindgen marks `jspi` so because it is new")]

use wasm_bindgen::prelude::*;

/// Runs the viewer on a `Page` of `page.js`, until it fails.
#[wasm_bindgen(jspi)]
pub fn view(page: JsValue) -> Result<(), JsError> {
    Ok(torus_life::view_in_page(page)?)
}

/// Verifies and times the GPU, for a `Sheet` of `report.js`.
#[wasm_bindgen(jspi)]
pub fn report(sheet: JsValue) -> Result<(), JsError> {
    Ok(torus_life::report_in_page(sheet)?)
}
