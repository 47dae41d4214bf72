//! The look of the controls, which all follows from a theme's background and accent.

use crate::render::Theme;
use crate::render::theme::Colour;
use egui::{Color32, CornerRadius, FontId, Frame, Margin, Shadow, Stroke, TextStyle, Visuals, vec2};

/// In points. Anything narrower is laid out for a phone that is held upright.
const PHONE_WIDTH: f32 = 480.0;

pub(super) fn is_phone(ui: &egui::Ui) -> bool {
    ui.ctx().content_rect().width() < PHONE_WIDTH
}

/// The least height and width of anything that a finger has to hit.
pub(super) const FINGER: f32 = 40.0;

pub(super) fn is_touch(ui: &egui::Ui) -> bool {
    ui.ctx().global_style().spacing.interact_size.y >= FINGER
}

/// The height of a control that a mouse would need only so much of.
pub(super) fn target(ui: &egui::Ui, for_a_mouse: f32) -> f32 {
    if is_touch(ui) { for_a_mouse.max(FINGER) } else { for_a_mouse }
}

pub(super) struct Colours {
    pub dark: bool,
    pub background: Color32,
    pub panel: Color32,
    pub raised: Color32,
    pub line: Color32,
    pub faint: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub accent: Color32,
    pub warning: Color32,
    pub error: Color32,
}

pub(super) fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

impl Colours {
    pub fn of(theme: Theme) -> Self {
        let dark = theme.is_dark();
        let background = colour(theme.background());
        let either = |on_dark, on_light| colour(if dark { on_dark } else { on_light });
        let strong = either([238, 242, 252], [10, 10, 16]);
        let tint = |share| background.lerp_to_gamma(strong, share);
        Self {
            dark,
            background,
            panel: tint(0.045),
            raised: tint(0.11),
            line: tint(0.16),
            faint: tint(0.62),
            text: tint(0.88),
            strong,
            accent: colour(theme.accent()),
            warning: either([240, 190, 90], [160, 100, 0]),
            error: either([255, 120, 120], [196, 40, 40]),
        }
    }

    /// For what floats over the cells.
    pub fn card(&self) -> Frame {
        Frame::new()
            .fill(self.panel)
            .stroke((1.0, self.line))
            .corner_radius(8)
            .inner_margin(Margin::symmetric(12, 8))
    }
}

pub(super) fn apply(context: &egui::Context, colours: &Colours, is_touch: bool) {
    let mut visuals = if colours.dark { Visuals::dark() } else { Visuals::light() };
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, colours.panel, colours.text),
        (&mut widgets.inactive, colours.raised, colours.text),
        (&mut widgets.hovered, colours.line, colours.strong),
        (&mut widgets.active, colours.line, colours.strong),
        (&mut widgets.open, colours.raised, colours.strong),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.fg_stroke = Stroke::new(1.0, text);
        widget.bg_stroke = Stroke::NONE;
        widget.corner_radius = CornerRadius::same(6);
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours.line);
    widgets.inactive.bg_fill = colours.line;
    let shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(60) };
    visuals.selection.bg_fill = colours.panel.lerp_to_gamma(colours.accent, 0.3);
    visuals.selection.stroke = Stroke::new(1.0, colours.accent.lerp_to_gamma(colours.strong, 0.3));
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = colours.accent;
    let visuals = Visuals {
        weak_text_color: Some(colours.faint),
        extreme_bg_color: colours.background,
        panel_fill: colours.panel,
        window_fill: colours.panel,
        window_stroke: Stroke::new(1.0, colours.line),
        menu_corner_radius: CornerRadius::same(8),
        popup_shadow: shadow,
        error_fg_color: colours.error,
        slider_trailing_fill: true,
        handle_shape: egui::style::HandleShape::Circle,
        ..visuals
    };
    context.set_theme(if colours.dark { egui::Theme::Dark } else { egui::Theme::Light });
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.visuals = visuals;
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size.y = if is_touch { FINGER } else { 24.0 };
        style.spacing.slider_rail_height = 4.0;
        // A bar that floats would cover the ends of the rows.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.scroll_animation = egui::style::ScrollAnimation::none();
        for (text, size) in [
            (TextStyle::Small, 12.0),
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Heading, 19.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
    });
}
