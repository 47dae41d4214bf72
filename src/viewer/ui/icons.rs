//! The toolbar's buttons. Their icons are drawn as shapes, so they are sharp at any scale.

use super::style::{Colours, target};
use egui::{Align2, Color32, Pos2, Rect, Response, Sense, Shape, Stroke, TextStyle, Ui, vec2};

const HEIGHT: f32 = 28.0;
const ICON_SIZE: f32 = 14.0;

/// Filled polygons and then lines, in a square from -7 to 7.
pub(super) struct Icon(&'static [&'static [[i8; 2]]], &'static [&'static [[i8; 2]]]);

pub(super) const RUN: Icon = Icon(&[&[[-4, -6], [6, 0], [-4, 6]]], &[]);
pub(super) const PAUSE: Icon =
    Icon(&[&[[-5, -6], [-1, -6], [-1, 6], [-5, 6]], &[[1, -6], [5, -6], [5, 6], [1, 6]]], &[]);
pub(super) const STEP: Icon = Icon(&[&[[-5, -5], [3, 0], [-5, 5]], &[[3, -5], [5, -5], [5, 5], [3, 5]]], &[]);
pub(super) const BACK: Icon =
    Icon(&[&[[5, -5], [5, 5], [-3, 0]], &[[-5, -5], [-3, -5], [-3, 5], [-5, 5]]], &[]);
pub(super) const RESET: Icon = Icon(
    &[&[[-8, -5], [-6, -5], [-6, 5], [-8, 5]], &[[1, -5], [1, 5], [-6, 0]], &[[8, -5], [8, 5], [1, 0]]],
    &[],
);
pub(super) const REDO: Icon = Icon(
    &[&[[7, -2], [2, 3], [2, -7]]],
    &[&[[3, -2], [-2, -2], [-5, -1], [-6, 2], [-5, 5], [-2, 6], [2, 6]]],
);
pub(super) const UNDO: Icon = Icon(
    &[&[[-7, -2], [-2, -7], [-2, 3]]],
    &[&[[-3, -2], [2, -2], [5, -1], [6, 2], [5, 5], [2, 6], [-2, 6]]],
);
pub(super) const EMPTY: Icon =
    Icon(&[], &[&[[0, -7], [-5, -7], [-5, 7], [5, 7], [5, -2], [0, -7], [0, -2], [5, -2]]]);
pub(super) const LINE: Icon = Icon(&[], &[&[[-6, 6], [6, -6]]]);
pub(super) const RECTANGLE: Icon = Icon(&[], &[&[[0, -5], [6, -5], [6, 5], [-6, 5], [-6, -5], [0, -5]]]);
pub(super) const FLOOD: Icon =
    Icon(&[&[[0, -7], [4, -1], [5, 3], [3, 6], [0, 7], [-3, 6], [-5, 3], [-4, -1]]], &[]);
pub(super) const FIND: Icon = Icon(
    &[],
    &[&[[7, 7], [2, 2], [3, 0], [3, -3], [0, -6], [-3, -6], [-6, -3], [-6, 0], [-3, 3], [0, 3], [2, 2]]],
);
pub(super) const DRAW: Icon = Icon(&[&[[-7, 7], [-6, 2], [-2, 6]]], &[&[[-5, 2], [3, -6], [6, -3], [-2, 5]]]);
pub(super) const SELECT: Icon = Icon(
    &[],
    &[
        &[[-6, -3], [-6, -6], [-3, -6]],
        &[[3, -6], [6, -6], [6, -3]],
        &[[6, 3], [6, 6], [3, 6]],
        &[[-3, 6], [-6, 6], [-6, 3]],
        &[[-1, -6], [1, -6]],
        &[[-1, 6], [1, 6]],
        &[[-6, -1], [-6, 1]],
        &[[6, -1], [6, 1]],
    ],
);
pub(super) const MOVE: Icon = Icon(
    &[
        &[[0, -8], [3, -4], [-3, -4]],
        &[[8, 0], [4, 3], [4, -3]],
        &[[0, 8], [-3, 4], [3, 4]],
        &[[-8, 0], [-4, -3], [-4, 3]],
    ],
    &[&[[-5, 0], [5, 0]], &[[0, -5], [0, 5]]],
);
pub(super) const GLIDER: Icon = Icon(
    &[
        &[[-2, -7], [2, -7], [2, -3], [-2, -3]],
        &[[3, -2], [7, -2], [7, 2], [3, 2]],
        &[[-7, 3], [-3, 3], [-3, 7], [-7, 7]],
        &[[-2, 3], [2, 3], [2, 7], [-2, 7]],
        &[[3, 3], [7, 3], [7, 7], [3, 7]],
    ],
    &[],
);
pub(super) const FIT: Icon = Icon(
    &[],
    &[&[[-6, -1], [-6, -6], [-1, -6]], &[[6, 1], [6, 6], [1, 6]], &[[-6, -6], [-2, -2]], &[[6, 6], [2, 2]]],
);

impl Icon {
    fn paint(&self, ui: &Ui, centre: Pos2, colour: Color32) {
        let points =
            |path: &[[i8; 2]]| path.iter().map(|&[x, y]| centre + vec2(x.into(), y.into())).collect();
        let painter = ui.painter();
        painter.extend(self.0.iter().map(|path| Shape::convex_polygon(points(path), colour, Stroke::NONE)));
        painter.extend(self.1.iter().map(|path| Shape::line(points(path), (1.5, colour))));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Emphasis {
    Plain,
    Chosen,
    /// The one button that matters most. It keeps its width as its label changes.
    Primary,
}

pub(super) fn button(
    ui: &mut Ui,
    icon: &Icon,
    label: &str,
    emphasis: Emphasis,
    colours: &Colours,
) -> Response {
    let font = TextStyle::Button.resolve(ui.style());
    let label_width = ui.painter().layout_no_wrap(label.to_owned(), font.clone(), colours.text).size().x;
    let width = match emphasis {
        _ if label.is_empty() => target(ui, HEIGHT + 2.0),
        Emphasis::Primary => 80.0,
        _ => ICON_SIZE + label_width.round() + 22.0,
    };
    let (rect, response) = ui.allocate_exact_size(vec2(width, target(ui, HEIGHT)), Sense::click());
    let (fill, ink) = match (emphasis, response.hovered()) {
        (Emphasis::Primary, false) => (colours.accent, colours.background),
        (Emphasis::Primary, true) => (colours.accent.lerp_to_gamma(colours.strong, 0.2), colours.background),
        (Emphasis::Chosen, _) => (colours.panel.lerp_to_gamma(colours.accent, 0.2), colours.accent),
        (Emphasis::Plain, true) => (colours.line, colours.strong),
        (Emphasis::Plain, false) => (Color32::TRANSPARENT, colours.text),
    };
    ui.painter().rect_filled(rect, 6, fill);
    let content = ICON_SIZE + if label.is_empty() { 0.0 } else { 6.0 + label_width };
    let content = Rect::from_center_size(rect.center(), vec2(content, HEIGHT));
    icon.paint(ui, (content.left_center() + vec2(ICON_SIZE / 2.0, 0.0)).round(), ink);
    ui.painter().text(content.right_center(), Align2::RIGHT_CENTER, label, font, ink);
    response
}
