//! The folder that a file dialog is in: its entries, those that match what has been typed, and the one chosen.

use super::list::{self, List};
use super::previews::{self, Previews};
use super::style::Colours;
use super::tiles;
use super::wording::sentence;
use crate::error::{Error, Result};
use crate::viewer::folder::{self, Entry, Filter};
use egui::{Id, Rect, RichText, Sense, Ui, vec2};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const ROW_HEIGHT: f32 = 30.0;
/// A narrower dialog has no room for the large preview.
const ROOMY_WIDTH: f32 = 500.0;

#[derive(Default)]
pub(super) struct Listing {
    pub folder: PathBuf,
    entries: Vec<Entry>,
    /// The places of the entries that match, and the place among those of the one that is highlighted.
    matches: Vec<usize>,
    highlighted: Option<usize>,
}

/// What was done to a row.
pub(super) enum Gesture {
    Highlighted,
    Chosen,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        let folder = folder.canonicalize().map_err(|cause| Error::input(cause).at(folder.display()))?;
        let parent = folder.parent().map(|_| Entry::new("..".into(), false));
        let entries: Vec<_> = parent.into_iter().chain(folder::list(&folder)?).collect();
        Ok(Self { folder, matches: (0..entries.len()).collect(), entries, highlighted: None })
    }

    /// Highlights the best match: the whole name, else its beginning, else any part.
    pub fn narrow(&mut self, text: &str) {
        let filter = Filter::new(text);
        self.matches =
            (0..self.entries.len()).filter(|&place| filter.accepts(&self.entries[place])).collect();
        let rank =
            |&place: &usize| (self.entry(place).name != *text.trim(), !filter.begins(self.entry(place)));
        self.highlighted = (0..self.matches.len()).min_by_key(rank).filter(|_| !text.trim().is_empty());
    }

    pub fn highlight(&mut self, name: Option<&OsStr>) {
        self.highlighted = (0..self.matches.len()).find(|&place| Some(&*self.entry(place).name) == name);
    }

    pub fn highlighted(&self) -> Option<&Entry> {
        self.highlighted.map(|place| self.entry(place))
    }

    /// How many files match, and how many there are.
    pub fn counts(&self) -> [usize; 2] {
        let matching = self.matches.iter().filter(|&&place| self.entries[place].is_file).count();
        [matching, self.entries.iter().filter(|entry| entry.is_file).count()]
    }

    fn entry(&self, place: usize) -> &Entry {
        &self.entries[self.matches[place]]
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        height: f32,
        shows_details: bool,
        previews: &mut Previews,
        colours: &Colours,
    ) -> Option<Gesture> {
        let steps = list::take_steps(ui, 1, (height / ROW_HEIGHT) as isize);
        self.highlighted = list::stepped(self.highlighted, steps, self.matches.len());
        let mut gesture = (steps != 0).then_some(Gesture::Highlighted);
        previews.collect(ui);
        let width = ui.available_width();
        let beside = if shows_details && width >= ROOMY_WIDTH { previews::LARGE.x + 12.0 } else { 0.0 };
        let (_, all) = ui.allocate_space(vec2(width, height + 10.0));
        let (left, right) = all.split_left_right_at_x(all.right() - beside);
        if beside > 0.0 {
            let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(right.with_min_x(right.left() + 12.0)));
            ui.shrink_clip_rect(right);
            self.preview(&mut ui, previews);
        }
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(left));
        colours.card().fill(colours.background).inner_margin(4).show(ui, |ui| {
            gesture = self.rows(ui, height, previews, colours).or(gesture.take());
        });
        previews.request();
        gesture
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        height: f32,
        previews: &mut Previews,
        colours: &Colours,
    ) -> Option<Gesture> {
        let mut clicked = None;
        let id = Id::unique(&self.folder);
        let list = List {
            id,
            count: self.matches.len(),
            row_height: ROW_HEIGHT,
            height,
            highlighted: self.highlighted,
        };
        list.show(ui, colours, |ui, place, response| {
            let entry = self.entry(place);
            let inner = response.rect.shrink(2.0);
            let text = inner.with_min_x(inner.left() + previews::SMALL.x + 10.0);
            if entry.is_file {
                let preview = previews.get(self.folder.join(&entry.name)).and_then(|made| made.as_ref().ok());
                tiles::paint(
                    ui,
                    preview.map(|it| &it.small),
                    Rect::from_min_size(inner.min, previews::SMALL),
                );
                list::label(ui, text, &entry.label(), 14.0, colours.text);
            } else {
                list::label(ui, text, &(entry.label() + "/"), 14.0, colours.accent);
            }
            // The first click of two may have opened a folder, in which this row has only just appeared.
            if response.clicked() && (!response.double_clicked() || self.highlighted == Some(place)) {
                clicked = Some(place);
            }
            entry.label()
        });
        let is_chosen = self.highlighted.replace(clicked?) == clicked || !self.entry(clicked?).is_file;
        Some(if is_chosen { Gesture::Chosen } else { Gesture::Highlighted })
    }

    fn preview(&self, ui: &mut Ui, previews: &mut Previews) {
        let file = self.highlighted().filter(|entry| entry.is_file);
        match file.and_then(|entry| previews.get(self.folder.join(&entry.name))) {
            Some(Ok(preview)) => {
                let (rect, _) = ui.allocate_exact_size(previews::LARGE, Sense::hover());
                tiles::paint(ui, Some(&preview.large), rect);
                ui.spacing_mut().item_spacing.y = 2.0;
                preview.lines.iter().for_each(|line| _ = ui.small(line));
            }
            Some(Err(error)) => _ = ui.small(RichText::new(sentence(&error.to_string())).weak()),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_narrows_a_large_folder_to_the_best_match() {
        let folder = tempfile::tempdir().unwrap();
        let numbered = (0..2000).map(|number| format!("soup-{number}.rle"));
        for name in numbered.chain(["big-gun.rle", "Gun-P30.rle", "gun.rle", ".gun"].map(str::to_owned)) {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let mut listing = Listing::of(folder.path()).unwrap();
        for (typed, matching, best) in [
            ("", 2003, None),
            ("GUN", 3, Some("Gun-P30.rle")),
            ("gun.rle", 2, Some("gun.rle")),
            (" 30  gun", 1, Some("Gun-P30.rle")),
            ("199", 12, Some("soup-199.rle")),
            ("glider", 0, None),
        ] {
            listing.narrow(typed);
            assert_eq!(listing.counts(), [matching, 2003], "{typed}");
            assert_eq!(listing.highlighted().map(Entry::label).as_deref(), best);
        }
    }
}
