//! A row of the panel's lists: a picture, two lines and a number.

use crate::viewer::ui::style::Colours;
use crate::viewer::ui::{list, tiles};
use egui::{Align2, FontId, Rect, TextureHandle, Ui, Vec2, vec2};

pub(super) const HEIGHT: f32 = 42.0;
pub(super) const PICTURE: Vec2 = Vec2::splat(36.0);

pub(super) struct Row<'a> {
    pub picture: Option<&'a TextureHandle>,
    pub title: &'a str,
    pub detail: &'a str,
    pub tally: &'a str,
}

impl Row<'_> {
    pub fn paint(self, ui: &Ui, rect: Rect, colours: &Colours) {
        let inner = rect.shrink(3.0);
        tiles::paint(ui, self.picture, Rect::from_min_size(inner.min, PICTURE));
        let end = inner.right_center() - vec2(4.0, 0.0);
        let tally = ui.painter().text(
            end,
            Align2::RIGHT_CENTER,
            self.tally,
            FontId::proportional(13.0),
            colours.text,
        );
        let text = inner.with_min_x(inner.left() + PICTURE.x + 8.0).with_max_x(tally.left() - 6.0);
        let (upper, lower) = text.split_top_bottom_at_fraction(0.52);
        list::label(ui, upper, self.title, 14.0, colours.strong);
        list::label(ui, lower, &format!("{:.80}", self.detail), 11.5, colours.faint);
    }
}
