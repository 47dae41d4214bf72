//! The `Page` of `crates/web/site/page.js`.

use crate::viewer::screen::Target;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Page;

    #[wasm_bindgen(method, getter)]
    fn canvas(this: &Page) -> HtmlCanvasElement;
    /// What to start on.
    #[wasm_bindgen(method, getter)]
    pub(super) fn link(this: &Page) -> String;
    /// Whether it has come with no link and no tabs to bring back.
    #[wasm_bindgen(method, getter, js_name = isPlain)]
    pub(super) fn is_plain(this: &Page) -> bool;
    /// The one that its tabs were last shown in.
    #[wasm_bindgen(method, getter)]
    pub(super) fn theme(this: &Page) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = isTouch)]
    pub(super) fn is_touch(this: &Page) -> bool;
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

    /// `receive` is a function from an event, as JSON, to whether the viewer has a use for it.
    #[wasm_bindgen(method)]
    pub(super) fn listen(this: &Page, receive: JsValue);
    /// The simulation has ended, and has lost its GPU if there is a `loss`.
    #[wasm_bindgen(method)]
    pub(super) fn restart(this: &Page, loss: Option<String>, has_kept_edits: bool);

    /// The key of each tab's record, and its bookmark.
    #[wasm_bindgen(method, js_name = keepTabs)]
    pub(super) fn keep_tabs(this: &Page, keys: Vec<String>, bookmarks: Vec<String>, theme: &str);
    /// Whether there are edits that are in no file, whether some work has not reached a record either, and
    /// whether the tabs that were last kept are those on show.
    #[wasm_bindgen(method, js_name = noteWork)]
    pub(super) fn note_work(this: &Page, has_unsaved: bool, has_unstored: bool, is_settled: bool);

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
    /// The left, top, right and bottom of each text field, on which a tap raises the keyboard.
    #[wasm_bindgen(method, setter)]
    pub(super) fn set_fields(this: &Page, edges: Vec<f32>);

    /// It comes as an event of this type.
    #[wasm_bindgen(method, js_name = readClipboard)]
    pub(super) fn read_clipboard(this: &Page, event: &str);
    #[wasm_bindgen(method)]
    pub(super) fn copy(this: &Page, text: &str, notice: Option<String>);
    #[wasm_bindgen(method)]
    pub(super) fn address(this: &Page, page: &str) -> String;
    #[wasm_bindgen(method, js_name = openInNewTab)]
    pub(super) fn open_in_new_tab(this: &Page, address: &str);
    #[wasm_bindgen(method, js_name = pickFile)]
    pub(super) fn pick_file(this: &Page, is_to_place: bool);
    #[wasm_bindgen(method, js_name = toggleFullScreen)]
    pub(super) fn toggle_full_screen(this: &Page);
}

impl Target for Page {
    fn for_surface(&self) -> wgpu::SurfaceTarget<'static> {
        wgpu::SurfaceTarget::Canvas(self.canvas())
    }
}
