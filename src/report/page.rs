//! The report, in a Web Worker. `crates/web/site/report-worker.js` is the other side.

use super::{Machine, of_devices};
use crate::engine::{EngineOptions, InstructionSet};
use crate::error::{Error, Result};
use crate::gpu::adapters::Listed;
use crate::gpu::browser::webgpu;
use crate::jobs::{Notice, Observer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type ReportPage;
    #[wasm_bindgen(method, getter)]
    fn browser(this: &ReportPage) -> String;
    #[wasm_bindgen(method, getter)]
    fn fault(this: &ReportPage) -> Option<String>;
    #[wasm_bindgen(method, js_name = showStage)]
    fn show_stage(this: &ReportPage, text: &str);
    #[wasm_bindgen(method, js_name = showProgress)]
    fn show_progress(this: &ReportPage, share: f64);
    #[wasm_bindgen(method, js_name = showReport)]
    fn show_report(this: &ReportPage, markdown: &str, is_well: bool);
    #[wasm_bindgen(method, js_name = showFailure)]
    fn show_failure(this: &ReportPage, cause: &str);
}

/// Verifies and times the worker's WebGPU device.
pub fn run(mut page: ReportPage) {
    if let Err(error) = report_to(&mut page) {
        page.show_failure(&error.to_string());
    }
}

fn report_to(page: &mut ReportPage) -> Result<()> {
    let fault = page.fault().map(|text| text.parse()).transpose()?;
    let gpu = webgpu().ok_or_else(|| Error::machine("there is no GPU to test"))?;
    let cpu = format!("WebAssembly with {}, 1 thread", InstructionSet::best().name());
    let devices = vec![(Listed::new(std::slice::from_ref(&gpu.info), 0), Ok(gpu))];
    let machine = Machine { os: page.browser(), cpu };
    let report = of_devices(machine, devices, EngineOptions::default(), fault, page)?;
    page.show_report(&report.markdown(), report.ok);
    Ok(())
}

impl Observer for ReportPage {
    fn progress(&mut self, done: u64, total: u64) {
        self.show_progress(done as f64 / total as f64);
    }

    fn notice(&mut self, notice: &Notice) {
        self.show_stage(&notice.to_string());
    }
}
