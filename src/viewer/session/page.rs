//! What only a page asks of a session: to come back after a reload, and to do its tasks in other Web Workers.

use super::backup::{Backup, Bookmark, Description, Record};
use super::command::Event;
use super::files::Files;
use super::foresight::Foresee;
use super::search::SearchSlice;
use super::settling::ProveSettling;
use super::state::on_engine_of;
use super::study::{CountObjects, Identify};
use super::task::Work;
use super::task::web_worker::perform;
use super::{Opening, Session, can_run};
use crate::engine::EngineKind;
use crate::error::{Error, Result};
use crate::link::{Link, Showing};
use crate::world::{World, WorldBuilder};
use std::path::Path;
use std::sync::Arc;

/// What a page keeps of a tab.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub(crate) struct Stored {
    /// That of its record, once it has one.
    pub key: Option<String>,
    /// Whether that has every edit.
    pub is_up_to_date: bool,
    /// It is for the window to add the camera.
    pub bookmark: Bookmark,
    /// The fragment of a link to its world, if it has one.
    pub address: Option<Arc<str>>,
}

impl Session {
    pub fn stored(&self, is_shown: bool) -> Stored {
        let (autosave, state) = (&self.background.autosave, self.current.state());
        Stored {
            key: autosave.key().map(str::to_owned),
            is_up_to_date: autosave.holds(state),
            bookmark: Bookmark {
                generation: self.playback.journey().map_or(state.world.generation(), |journey| journey.end),
                runs: self.playback.is_running(),
                speed: self.speed(),
                engine: self.current.chosen_engine(),
                follow: self.following.as_a_request(),
                camera: None,
                is_shown,
            },
            address: autosave.address(state),
        }
    }

    /// Another session, on its way to where a tab was before the page was reloaded.
    pub fn restored(&self, backup: Backup, record: Record, bookmark: &Bookmark) -> Result<Self> {
        let read = |path: &Path| Files::default().read(path, &self.world().rule(), &mut ());
        let Link { world, showing } = match &record.link {
            Some(link) => format!("#{link}").parse()?,
            None => {
                Link { world: World::builder().pattern(read(&backup.path)?), showing: Showing::default() }
            }
        };
        let mut world = on_engine_of(self.world(), world)?;
        let has_its_engine = bookmark.engine != EngineKind::Gpu || world.engine.gpu.is_some();
        if has_its_engine && can_run(bookmark.engine, world.surface()?, &world.chosen_rule()) {
            world.engine.kind = bookmark.engine;
        }
        let backups = self.background.autosave.folder.clone();
        let opening = Opening { world, rate: Some(self.usual_rate), backups, ..Opening::default() };
        let mut session = Self::open(Opening { is_paused: true, ..opening })?;
        let link =
            showing.fragment.map(|link| (link, session.world().generation().saturating_add(showing.ahead)));

        // It only saves time, so one that cannot be read is passed over.
        let checkpoint = record.checkpoint.and_then(|path| read(&path).ok());
        if let Some(checkpoint) = checkpoint.filter(|it| it.generation() <= bookmark.generation) {
            let later = WorldBuilder { is_as_stored: true, ..session.recipe_for(checkpoint)? }.build()?;
            session.current.jump_to(later, &mut session.outbox);
        }
        bookmark.camera.into_iter().for_each(|camera| session.outbox.push(Event::CameraRestored(camera)));
        let ahead = bookmark.generation.saturating_sub(session.world().generation());
        session.show(Showing {
            ahead,
            runs: bookmark.runs,
            speed: Some(bookmark.speed),
            follow: Some(bookmark.follow),
            ..Showing::default()
        })?;
        session.current.origin_mut().link = link;
        let Description { name, file_name, is_saved, has_own_credit, .. } = record.description;
        session.adopt(backup, name, file_name, is_saved, has_own_credit);
        Ok(session)
    }
}

/// Does the work of a task, in the Web Worker that has been started for it.
pub fn perform_task(name: &str, work: &[u8]) -> Result<Vec<u8>> {
    match name {
        Identify::NAME => perform::<Identify>(work),
        CountObjects::NAME => perform::<CountObjects>(work),
        ProveSettling::NAME => perform::<ProveSettling>(work),
        SearchSlice::NAME => perform::<SearchSlice>(work),
        Foresee::NAME => perform::<Foresee>(work),
        _ => Err(Error::other(format_args!("there is no task called '{name}'"))),
    }
}
