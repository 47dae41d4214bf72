//! The session's commands that hand the world on, as a file, a picture, a link or text, and the credit that it gets.

use super::Session;
use super::command::{Event, ReplaceWorld, Severity};
use super::selection;
use super::state::Credit;
use crate::cells::pattern::Notes;
use crate::error::{Error, Result, printable};
use crate::jobs::Observer;
use crate::render::svg::Drawing;
use crate::space::Rect;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Session {
    /// Unless the user `was_asked` whose work it is, an author that is left as it was is no more certain than before.
    pub(super) fn set_notes(&mut self, notes: Arc<Notes>, was_asked: bool) {
        let origin = &self.current.state().origin;
        let earlier = &origin.notes;
        let has_the_same_author =
            notes.author == earlier.author && (notes.author.is_some() || notes.name == earlier.name);
        let credit = if has_the_same_author && !was_asked { origin.credit } else { Credit::Confirmed };
        if (&notes, credit) != (earlier, origin.credit) {
            self.current.set_notes(notes, credit, origin.labels.frame);
            self.current.origin_mut().revision += 1;
        }
    }

    pub(super) fn copy_for_a_forum(&mut self, area: Option<Rect>, observer: &mut dyn Observer) -> Result<()> {
        let live =
            self.world().bounding_box()?.ok_or_else(|| Error::input("the world has no cells to copy"))?;
        let area = area.or(self.world().size().map(|size| size.area())).unwrap_or(live);
        let notes = self.current.state().origin.notes.clone();
        let (text, population) = selection::copy(&mut self.current, area, Some(&notes), observer)?;
        self.outbox.push(Event::Copied(text, population));
        Ok(())
    }

    pub(super) fn save_svg(&mut self, drawing: &Drawing, path: &Path) -> Result<()> {
        let state = self.current.state();
        let notes = if state.is_credit_in_doubt() { &Notes::default() } else { &*state.origin.notes };
        drawing.save(&state.world, notes, path)?;
        self.tell_of_saving(path);
        Ok(())
    }

    fn tell_of_saving(&mut self, path: &Path) {
        self.outbox.notify(Severity::Info, format_args!("saved {}", printable(&path.to_string_lossy())));
    }

    pub(super) fn save(
        &mut self,
        path: Option<PathBuf>,
        then: Option<ReplaceWorld>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let Some(path) = path.or_else(|| self.files.path_for(self.current.state())) else {
            self.outbox.push(Event::NeedsPath(then));
            return Ok(());
        };
        let losses = self.files.save(&path, self.current.state(), observer)?;
        if let Some(name) = path.file_name().filter(|_| self.world().name().is_none()) {
            self.current.origin_mut().name = printable(&name.to_string_lossy());
        }
        #[cfg(target_family = "wasm")]
        if let Err(error) = self.background.autosave.note_download(self.current.state()) {
            self.background.warn_of_no_backup(&error, &mut self.outbox);
        }
        self.outbox.warn_of_each(&losses);
        self.tell_of_saving(&path);
        self.outbox.push(Event::Saved(path));
        match then {
            Some(replacement) if losses.is_empty() => self.leave(replacement, observer)?,
            // Leaving now would take the warning off the screen while there is still time to heed it.
            Some(_) => {
                self.outbox.notify(Severity::Info, "this world stays open, to be saved whole if you wish")
            }
            None => {}
        }
        Ok(())
    }
}
