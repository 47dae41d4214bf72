//! What the site's scripts call. The page and each of its Web Workers have an instance of this one module.

#![cfg(target_family = "wasm")]

use std::time::Duration;
use torus_life::web;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    web::show_panics();
}

/// The viewer, on a `Page` of `page.js`.
#[wasm_bindgen]
pub struct Viewer(web::Viewer);

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(constructor)]
    pub fn new(page: web::Page, simulation: web::Channel) -> Result<Self, JsError> {
        Ok(Self(web::Viewer::new(page, simulation)?))
    }

    pub fn hear(&mut self, message: &[u8]) -> Result<(), JsError> {
        Ok(self.0.hear(message)?)
    }

    /// Returns the milliseconds until the next.
    #[wasm_bindgen(js_name = takeTurn)]
    pub fn take_turn(&mut self) -> Result<f64, JsError> {
        Ok(milliseconds(self.0.take_turn()?))
    }

    pub fn end(&mut self) {
        self.0.end();
    }
}

#[wasm_bindgen(js_name = openWebGpu)]
pub async fn open_webgpu(name: String, has_window: bool) -> Result<(), JsError> {
    Ok(web::open_webgpu(name, has_window).await?)
}

/// One turn of the simulation, which returns the milliseconds until the next. It is called through `waiting.js`.
#[wasm_bindgen]
pub fn simulate() -> f64 {
    milliseconds(web::take_turn().unwrap_or(Duration::MAX))
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = reportPage)]
    static REPORT_PAGE: JsValue;
}

/// Verifies and times the GPU, for the worker's `reportPage`. It is called through `waiting.js`.
#[wasm_bindgen]
pub fn report() {
    web::report(REPORT_PAGE.with(JsValue::clone).unchecked_into());
}

#[wasm_bindgen(js_name = performTask)]
pub fn perform_task(name: &str, work: &[u8]) -> Result<Vec<u8>, JsError> {
    Ok(web::perform_task(name, work)?)
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
