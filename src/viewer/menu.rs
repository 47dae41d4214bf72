//! Which menu is open, and what the keyboard does in it. A submenu takes the place of the menu that it is in.

use super::actions::{Action, Binding, Chord, MENU_BAR, Submenu};
use super::controller::Controller;
use crate::error::printable;
use crate::render::Theme;
use egui::Key;

pub(super) struct Item {
    pub action: Action,
    pub name: String,
    pub key: Option<String>,
    pub starts_a_group: bool,
}

impl Item {
    pub fn of(&(action, name, keys): &Binding, controller: &Controller) -> Self {
        let name = controller.name_of(action).unwrap_or(name).to_owned();
        Self { action, name, key: Chord::main_of(keys).map(|key| key.to_string()), starts_a_group: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OpenMenu {
    /// Its place in the menu bar.
    pub place: usize,
    pub submenu: Option<Submenu>,
    pub highlighted: Option<usize>,
}

impl OpenMenu {
    pub fn at(place: usize) -> Self {
        Self { place, submenu: None, highlighted: None }
    }

    pub fn items(self, controller: &Controller) -> Vec<Item> {
        let unbound = |action, name| Item { action, name, key: None, starts_a_group: false };
        let groups = match self.submenu {
            None => MENU_BAR[self.place].1,
            Some(Submenu::Themes) => {
                let named =
                    Theme::NAMED.map(|(theme, name)| unbound(Action::SetTheme(theme), name.to_owned()));
                return named
                    .into_iter()
                    .chain([unbound(Action::OwnColours, "Your own…".to_owned())])
                    .collect();
            }
            Some(Submenu::Recent) => {
                let names =
                    controller.settings.recent.iter().map(|path| path.file_name().unwrap_or_default());
                let names = names.map(|name| printable(&name.to_string_lossy()));
                return names
                    .enumerate()
                    .map(|(place, name)| unbound(Action::OpenRecent(place), name))
                    .collect();
            }
            Some(submenu) => submenu.entries(),
        };
        let is_listed = |(action, ..): &&Binding| action.is_offered() && !action.is_left_out_of_menus();
        let entries = groups.iter().flat_map(|group| group.iter().filter(is_listed).enumerate());
        entries
            .map(|(place, binding)| Item { starts_a_group: place == 0, ..Item::of(binding, controller) })
            .collect()
    }

    /// Returns the menu that is open afterwards.
    pub fn choose(self, action: Action, controller: &mut Controller) -> Option<Self> {
        if let Action::Enter(submenu) = action {
            return Some(Self { submenu: Some(submenu), ..Self::at(self.place) });
        }
        controller.perform(action);
        None
    }

    /// As `choose`, for a key.
    pub fn press(self, key: Key, controller: &mut Controller) -> Option<Self> {
        let items = self.items(controller);
        let chosen = self.highlighted.and_then(|place| items.get(place)).map(|item| item.action);
        let beside = |step| Self::at((self.place + step) % MENU_BAR.len()).on_first(controller);
        match (key, chosen) {
            (Key::Escape | Key::ArrowLeft, _) if self.submenu.is_some() => {
                Some(self.left_for_its_parent(controller))
            }
            (Key::Escape | Key::F10, _) => None,
            (Key::Enter | Key::Space, Some(action)) | (Key::ArrowRight, Some(action @ Action::Enter(_))) => {
                self.choose(action, controller).map(|submenu| submenu.on_first(controller))
            }
            (Key::ArrowRight, _) => Some(beside(1)),
            (Key::ArrowLeft, _) => Some(beside(MENU_BAR.len() - 1)),
            (Key::ArrowDown | Key::Tab, _) => Some(self.moved(controller, true, |_| true)),
            (Key::ArrowUp, _) => Some(self.moved(controller, false, |_| true)),
            (Key::Home, _) => Some(self.on_first(controller)),
            (Key::End, _) => Some(Self { highlighted: None, ..self }.moved(controller, false, |_| true)),
            (letter, _) => {
                Some(self.moved(controller, true, |item| item.name.to_uppercase().starts_with(letter.name())))
            }
        }
    }

    pub fn on_first(self, controller: &Controller) -> Self {
        Self { highlighted: None, ..self }.moved(controller, true, |_| true)
    }

    pub fn left_for_its_parent(self, controller: &Controller) -> Self {
        let entry = self.submenu.map(Action::Enter);
        Self::at(self.place).moved(controller, true, |item| Some(item.action) == entry)
    }

    /// To the nearest item that is wanted and can be chosen, going round the end.
    fn moved(self, controller: &Controller, downwards: bool, is_wanted: impl Fn(&Item) -> bool) -> Self {
        let items = self.items(controller);
        let mut places: Vec<_> = (0..items.len()).collect();
        if !downwards {
            places.reverse();
        }
        let passed =
            places.iter().position(|&place| Some(place) == self.highlighted).map_or(0, |index| index + 1);
        places.rotate_left(passed);
        let found = places
            .into_iter()
            .find(|&place| is_wanted(&items[place]) && controller.is_available(items[place].action));
        Self { highlighted: found.or(self.highlighted), ..self }
    }
}
