//! Finding any command by typing part of its name.

use super::form::{Form, key_hint};
use super::list::{self, List};
use super::style::target;
use crate::render::Theme;
use crate::viewer::actions::{Action, SECTIONS};
use crate::viewer::controller::Controller;
use crate::viewer::menu::Item;
use egui::{Align2, FontId, Id, Key, Ui, vec2};

const ROW_HEIGHT: f32 = 26.0;
const ROWS: f32 = 11.0;

#[derive(Default)]
pub(in crate::viewer) struct Commands {
    search: String,
    /// Its place among those that match.
    highlighted: usize,
}

impl Commands {
    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        let steps = list::take_steps(ui, 1, ROWS as isize);
        if form.field(ui, "Command", &mut self.search, "Such as rotate, history or colours", true).changed() {
            self.highlighted = 0;
        }
        let found = matching(&self.search, form.controller);
        self.highlighted = list::stepped(Some(self.highlighted), steps, found.len()).unwrap_or(0);
        let mut chosen = Some(self.highlighted).filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
        if found.is_empty() {
            ui.weak("No command matches.");
        }
        let row_height = target(ui, ROW_HEIGHT);
        let height = (ROWS * row_height).min(form.height - 52.0).max(row_height);
        let list = List {
            id: Id::unique("commands"),
            count: found.len(),
            row_height,
            height,
            highlighted: Some(self.highlighted),
        };
        let colours = form.colours;
        list.show(ui, colours, |ui, place, response| {
            let (section, Item { action, name, key, .. }) = &found[place];
            let strength = if form.controller.is_available(*action) { 1.0 } else { 0.45 };
            let [faint, text] = [colours.faint, colours.text].map(|colour| colour.gamma_multiply(strength));
            let inner = response.rect.shrink2(vec2(8.0, 0.0));
            let key = key_hint(ui, key.as_deref().unwrap_or_default());
            let key = ui.painter().text(
                inner.right_center(),
                Align2::RIGHT_CENTER,
                key,
                FontId::proportional(13.0),
                faint,
            );
            list::label(ui, inner, section, 12.5, faint);
            list::label(
                ui,
                inner.with_min_x(inner.left() + 72.0).with_max_x(key.left() - 8.0),
                name,
                14.0,
                text,
            );
            chosen = response.clicked().then_some(place).or(chosen);
            name.clone()
        });
        let action = chosen.and_then(|place| found.get(place)).map(|(_, item)| item.action);
        if let Some(action) = action.filter(|&it| form.controller.is_available(it) || it.needs_a_selection())
        {
            form.controller.perform(action);
            form.close();
        }
    }
}

/// Those with every word in their name or their section, the likeliest first.
fn matching(search: &str, controller: &Controller) -> Vec<(&'static str, Item)> {
    let listed = SECTIONS.into_iter().flat_map(|(section, groups)| {
        groups.iter().copied().flatten().map(move |binding| (section, Item::of(binding, controller)))
    });
    let themes = Theme::NAMED
        .map(|(theme, name)| ("Theme", Item::of(&(Action::SetTheme(theme), name, &[]), controller)));
    let search = search.trim().to_lowercase().replace("color", "colour");
    let is_found = |(section, item): &(&str, Item)| {
        let text = format!("{section} {} {}", item.name, other_words(item.action)).to_lowercase();
        let is_a_command = !matches!(item.action, Action::Enter(_) | Action::OpenMenu(_) | Action::Find);
        is_a_command && item.action.is_offered() && search.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<_> = listed.chain(themes).filter(is_found).collect();
    found.sort_by_key(|(_, item)| {
        let name = item.name.to_lowercase();
        (!name.starts_with(&search), !name.contains(&search), !controller.is_available(item.action))
    });
    found
}

/// What else it may be looked for by.
fn other_words(action: Action) -> &'static str {
    match action {
        Action::Record => "gif video mp4 webm movie animation export",
        Action::Screenshot => "png svg picture image export",
        Action::Credit => "comments credit rename",
        Action::Patterns => "library examples",
        Action::Grid => "size torus topology edges resize",
        Action::Reseed => "random",
        Action::CopyForAForum => "rle post",
        Action::Place => "insert import",
        Action::RunOrStop => "play start",
        Action::Engine => "gpu cpu hashlife algorithm",
        Action::OwnColours => "theme custom",
        Action::Help => "help shortcuts",
        _ => "",
    }
}
