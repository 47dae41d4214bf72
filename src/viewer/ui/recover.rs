//! The dialog that offers the worlds that a window or a page has left behind.

use super::form::{Form, button_size};
use super::tiles;
use super::wording::{age, count, shortened};
use crate::error::Result;
use crate::format;
use crate::render::Theme;
use crate::viewer::session::{Command, OrphanedBackup, Recovery};
use egui::{Button, Label, RichText, TextureHandle, Ui, Vec2, vec2};

const PICTURE: Vec2 = vec2(84.0, 56.0);

pub(in crate::viewer) struct Recover {
    worlds: Vec<OrphanedBackup>,
    /// For as many of them as have been looked at: a picture and a line, unless it is too large.
    previews: Vec<Option<(TextureHandle, String)>>,
    /// Discard has been pressed once.
    is_asking: bool,
}

impl Recover {
    pub fn new(worlds: Vec<OrphanedBackup>) -> Self {
        Self { worlds, previews: Vec::new(), is_asking: false }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        // One in each frame, so that the dialog never waits for them all.
        if let Some(world) = self.worlds.get(self.previews.len()) {
            let theme = form.controller.settings.theme;
            self.previews.push(world.contents.as_ref().and_then(|file| preview(ui, file, theme).ok()));
            ui.ctx().request_repaint();
        }
        ui.label("These were left behind by a window or a page. Each opens in a tab.");
        for (place, world) in self.worlds.iter().enumerate() {
            row(ui, form, world, self.previews.get(place).and_then(Option::as_ref));
        }
        // The button that deletes is not where Discard was, so that a double click cannot reach it.
        let discard = |ui: &mut Ui, _: &mut Form| {
            self.is_asking |=
                ui.add_enabled(!self.is_asking, Button::new("Discard").min_size(button_size(ui))).clicked();
        };
        if form.buttons(ui, "Recover", true, discard) {
            form.finish(Command::Recover(Recovery::Open));
        }
        if self.is_asking {
            let question = |ui: &mut Ui| ui.colored_label(form.colours.warning, "That cannot be undone.");
            let delete = |ui: &mut Ui| ui.add(Button::new("Delete them").min_size(button_size(ui))).clicked();
            if egui::Sides::new().show(ui, question, delete).1 {
                form.finish(Command::Recover(Recovery::Discard));
            }
        }
    }
}

fn row(ui: &mut Ui, form: &Form, world: &OrphanedBackup, preview: Option<&(TextureHandle, String)>) {
    ui.horizontal(|ui| {
        let (_, place) = ui.allocate_space(PICTURE);
        ui.painter().rect_filled(place, 0, form.colours.background);
        tiles::paint(ui, preview.map(|(picture, _)| picture), place);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add(
                Label::new(RichText::new(format!("{:.100}", world.name)).color(form.colours.strong))
                    .truncate(),
            );
            let when =
                format!("{}{}", if world.is_downloaded { "Downloaded " } else { "Edited " }, age(world.age));
            for line in preview.map(|(_, line)| line).into_iter().chain([&when]) {
                ui.add(Label::new(RichText::new(line).small().weak()).truncate());
            }
        });
    });
}

fn preview(ui: &Ui, file: &[u8], theme: Theme) -> Result<(TextureHandle, String)> {
    let pattern = format::read(file, "the backup")?;
    let picture = tiles::texture(ui, tiles::portrait(&pattern, PICTURE, ui.pixels_per_point(), theme)?);
    Ok((
        picture,
        format!("{} cells, {}", count(pattern.population()?), shortened(&pattern.rule().to_string())),
    ))
}
