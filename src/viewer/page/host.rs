//! The `Page` of `crates/web/site/page.js`.

use crate::viewer::screen::Target;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub(super) type Page;

    #[wasm_bindgen(method, getter)]
    fn canvas(this: &Page) -> HtmlCanvasElement;
    /// With its `#`, unless it is empty.
    #[wasm_bindgen(method, getter)]
    pub(super) fn fragment(this: &Page) -> String;
    #[wasm_bindgen(method, getter, js_name = isEmbedded)]
    pub(super) fn is_embedded(this: &Page) -> bool;
    #[wasm_bindgen(method, getter, js_name = isHidden)]
    pub(super) fn is_hidden(this: &Page) -> bool;
    /// Pixels in a point.
    #[wasm_bindgen(method, getter)]
    pub(super) fn scale(this: &Page) -> f32;
    /// In pixels.
    #[wasm_bindgen(method, getter)]
    pub(super) fn width(this: &Page) -> u32;
    #[wasm_bindgen(method, getter)]
    pub(super) fn height(this: &Page) -> u32;
    /// For a viewer that has failed.
    #[wasm_bindgen(method, setter, js_name = hasKeptEdits)]
    pub(super) fn set_has_kept_edits(this: &Page, has_kept: bool);
    #[wasm_bindgen(method, setter, js_name = guardsLeaving)]
    pub(super) fn set_guards_leaving(this: &Page, guards: bool);

    /// `receive` is a function from an event, as JSON, to whether the viewer has a use for it.
    #[wasm_bindgen(method)]
    pub(super) fn listen(this: &Page, receive: JsValue);
    #[wasm_bindgen(method, js_name = nextFrame)]
    pub(super) fn next_frame(this: &Page) -> Promise;

    #[wasm_bindgen(method, js_name = showTitle)]
    pub(super) fn show_title(this: &Page, title: &str, is_running: bool);
    /// Without its `#`.
    #[wasm_bindgen(method, js_name = showFragment)]
    pub(super) fn show_fragment(this: &Page, fragment: &str);
    #[wasm_bindgen(method, js_name = showNotice)]
    pub(super) fn show_notice(this: &Page, text: &str);
    #[wasm_bindgen(method, js_name = showCursor)]
    pub(super) fn show_cursor(this: &Page, name: &str);
    #[wasm_bindgen(method, js_name = showKeyboard)]
    pub(super) fn show_keyboard(this: &Page, is_wanted: bool);

    #[wasm_bindgen(method, js_name = readClipboard)]
    pub(super) fn read_clipboard(this: &Page) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn copy(this: &Page, text: &str);
    #[wasm_bindgen(method)]
    pub(super) fn address(this: &Page, page: &str) -> String;
    #[wasm_bindgen(method, js_name = openInNewTab)]
    pub(super) fn open_in_new_tab(this: &Page, address: &str);
    #[wasm_bindgen(method, js_name = pickFile)]
    pub(super) fn pick_file(this: &Page);
    #[wasm_bindgen(method, js_name = toggleFullScreen)]
    pub(super) fn toggle_full_screen(this: &Page);
}

impl Target for Page {
    fn for_surface(&self) -> wgpu::SurfaceTarget<'static> {
        wgpu::SurfaceTarget::Canvas(self.canvas())
    }
}
