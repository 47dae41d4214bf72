//! What the app needs of the window or the page that it is in.

use super::actions::Action;
use super::session::{Command, ReplaceWorld, Severity, Sharing};
use crate::error::Result;
use crate::rule::file::Nearby;
use std::path::PathBuf;

#[derive(Default)]
pub(super) struct Input {
    pub for_egui: egui::RawInput,
    /// For files that were dropped or picked, or a link that was followed.
    pub to_open: Vec<Command>,
    /// What became of the things that the shell was asked for.
    pub notices: Vec<(Severity, String)>,
    /// Whether it is worked with fingers.
    pub is_touch: bool,
}

/// One pattern takes the place of the world, and several get a tab each. Rules come first, since those may need them.
pub(super) fn commands_to_open(files: Vec<PathBuf>) -> Vec<Command> {
    let (mut in_place, mut in_tabs): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| Nearby::is_a_definition(&file.to_string_lossy()));
    if in_tabs.len() == 1 {
        in_place.append(&mut in_tabs);
    }
    let in_place = in_place.into_iter().map(|file| Command::Leave(ReplaceWorld::Open(file)));
    in_place.chain(in_tabs.into_iter().map(|file| Command::NewTab(Some(file)))).collect()
}

pub(super) trait Shell {
    /// All that has come since the last call.
    fn take_input(&mut self) -> Input;

    /// In a dialog, the keys for the clipboard are those of its text fields.
    fn apply(&mut self, output: egui::PlatformOutput, has_dialog: bool);

    /// Returns whether the action is one that the shell does itself.
    fn perform(&mut self, action: Action) -> bool;

    /// `None` if it will come later, as the input that the action calls for.
    fn clipboard_text(&mut self, action: Action) -> Result<Option<String>>;

    /// The `notice` comes back as input, if it works.
    fn copy(&mut self, text: String, notice: String);

    /// What is copied for a link with this fragment. It is a bare fragment if no site is known.
    fn link_text(&self, fragment: &str, sharing: Sharing) -> String;
}
