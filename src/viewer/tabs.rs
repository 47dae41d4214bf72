//! The worlds that are open, each a session in a tab. Only the one on show runs.

use super::session::{
    Backup, Command, Event, Opening, OrphanedBackup, Recovery, ReplaceWorld, Session, Severity, TabId,
};
use crate::error::{Error, Result};
use crate::jobs::Observer;
use web_time::Instant;

/// Each has a history of its own, and so takes memory.
const MOST_TABS: usize = 16;

/// What the window shows of a tab.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct Tab {
    pub id: TabId,
    pub name: String,
    pub is_unsaved: bool,
    pub is_shown: bool,
    #[cfg(target_family = "wasm")]
    pub stored: super::session::Stored,
}

pub(super) struct Tabs {
    sessions: Vec<(TabId, Session)>,
    /// The place of the one on show.
    shown: usize,
    last_id: TabId,
    /// The tabs that the user has saved or given up, in the present attempt to quit.
    answered_for: Vec<TabId>,
    /// Held, so that no other window offers them too.
    left_behind: Vec<(Backup, OrphanedBackup)>,
    events: Vec<Event>,
}

impl Tabs {
    pub fn open(opening: Opening) -> Result<Self> {
        let backups = opening.backups.clone();
        let session = Session::open(opening)?;
        let left_behind = backups.as_deref().map(Backup::left_in).unwrap_or_default();
        let mut tabs = Self {
            sessions: vec![(0, session)],
            shown: 0,
            last_id: 0,
            answered_for: Vec::new(),
            left_behind,
            events: Vec::new(),
        };
        #[cfg(target_family = "wasm")]
        tabs.restore();
        if !tabs.left_behind.is_empty() {
            let orphans = tabs.left_behind.iter().map(|(_, orphan)| orphan.clone()).collect();
            tabs.events.push(Event::OrphanedBackups(orphans));
        }
        Ok(tabs)
    }

    /// The worlds that a page had before it was reloaded take the place of the one that it starts with.
    #[cfg(target_family = "wasm")]
    fn restore(&mut self) {
        let mut shown = None;
        for (backup, record) in Backup::of_this_page() {
            let name = record.description.name.clone();
            let bookmark = serde_json::from_str(record.bookmark.as_deref().unwrap_or_default());
            let restored = bookmark.map_err(Error::foreign).and_then(|bookmark| {
                Ok((self.sessions[0].1.restored(backup, record, &bookmark)?, bookmark.is_shown))
            });
            match restored {
                Ok((session, is_shown)) => {
                    self.add(session);
                    shown = is_shown.then_some(self.shown).or(shown);
                }
                Err(error) => self.notify(Severity::Error, format!("cannot bring back {name}: {error}")),
            }
        }
        if self.shown > 0 {
            self.turn_to(shown.unwrap_or(self.shown));
            self.sessions.remove(0).1.give_up_backup();
            self.shown -= 1;
        }
    }

    pub fn shown_id(&self) -> TabId {
        self.sessions[self.shown].0
    }

    pub fn session(&self) -> &Session {
        &self.sessions[self.shown].1
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.sessions[self.shown].1
    }

    pub fn tabs(&self) -> Vec<Tab> {
        let tab = |(id, session): &(TabId, Session)| Tab {
            id: *id,
            name: session.name().to_owned(),
            is_unsaved: session.is_unsaved(),
            is_shown: *id == self.shown_id(),
            #[cfg(target_family = "wasm")]
            stored: session.stored(*id == self.shown_id()),
        };
        self.sessions.iter().map(tab).collect()
    }

    pub fn notify(&mut self, severity: Severity, text: String) {
        self.tell(Event::Notice(severity, text));
    }

    /// Adds an event, after those that the session has so far.
    pub fn tell(&mut self, event: Event) {
        self.collect_events();
        self.events.push(event);
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty() || self.session().has_events()
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.collect_events();
        std::mem::take(&mut self.events)
    }

    /// Whether the last command has left the user a question to answer.
    pub fn is_asking(&self) -> bool {
        matches!(self.events.last(), Some(Event::Unsaved(_) | Event::NeedsPath(_) | Event::CreditInDoubt(_)))
    }

    pub fn background_tasks_due(&self) -> Option<Instant> {
        self.sessions.iter().filter_map(|(_, session)| session.background_tasks_due()).min()
    }

    /// Returns whether the status of any session has changed.
    pub fn poll_background_tasks(&mut self) -> bool {
        let mut has_changed = false;
        for (place, (_, session)) in self.sessions.iter_mut().enumerate() {
            has_changed |= session.poll_background_tasks();
            if place != self.shown {
                self.events.extend(session.take_events());
            }
        }
        has_changed
    }

    #[cfg(target_family = "wasm")]
    pub fn flush_backups(&mut self) {
        self.sessions.iter_mut().for_each(|(_, session)| session.flush_backup());
    }

    /// A command that is not about the tabs goes to the session on show.
    pub fn apply(&mut self, command: Command, observer: &mut dyn Observer) -> Result<()> {
        match command {
            Command::NewTab(file) => {
                self.check_room()?;
                self.add(self.session().sibling(file.as_deref(), observer)?);
            }
            Command::ShowTab(id) => {
                if let Some(place) = self.sessions.iter().position(|(own, _)| *own == id) {
                    self.turn_to(place);
                }
            }
            Command::Recover(recovery) => {
                for (backup, orphan) in std::mem::take(&mut self.left_behind).into_iter().rev() {
                    match recovery {
                        Recovery::Open => self.recover(backup, orphan, observer),
                        Recovery::Discard => backup.remove(),
                        Recovery::Later => {}
                    }
                }
            }
            command => {
                if matches!(command, Command::Leave(ReplaceWorld::Quit)) {
                    self.answered_for.clear();
                }
                let outcome = self.session_mut().apply(command, observer);
                self.collect_events();
                outcome?;
            }
        }
        Ok(())
    }

    /// One that cannot be opened stays where it is.
    fn recover(&mut self, backup: Backup, orphan: OrphanedBackup, observer: &mut dyn Observer) {
        let name = orphan.name.clone();
        match self.check_room().and_then(|()| self.session().recovered(backup, orphan, observer)) {
            Ok(session) => self.add(session),
            Err(error) => self.notify(Severity::Error, format!("cannot recover {name}: {error}")),
        }
    }

    fn check_room(&self) -> Result<()> {
        if self.sessions.len() < MOST_TABS {
            return Ok(());
        }
        Err(Error::input(format_args!("there can be {MOST_TABS} tabs at most: close one first")))
    }

    fn add(&mut self, session: Session) {
        self.last_id += 1;
        self.sessions.push((self.last_id, session));
        self.turn_to(self.sessions.len() - 1);
    }

    fn turn_to(&mut self, place: usize) {
        if place != self.shown {
            self.session_mut().interrupt();
            self.collect_events();
            self.events.push(Event::TabChanged { from: self.shown_id(), to: self.sessions[place].0 });
            self.shown = place;
            self.session_mut().interrupt();
        }
    }

    /// Passes on the events of the session on show, and acts on those that concern other tabs.
    fn collect_events(&mut self) {
        for event in self.session_mut().take_events() {
            if let Event::Saved(path) = &event {
                let shown = self.shown_id();
                let others = self.sessions.iter_mut().filter(|(id, _)| *id != shown);
                others.for_each(|(_, session)| session.note_overwritten(path));
            }
            match event {
                Event::Closed { quits: true } => self.go_on_quitting(),
                Event::Closed { quits: false } => self.close_shown(),
                other => self.events.push(other),
            }
        }
    }

    /// The last tab is never closed.
    fn close_shown(&mut self) {
        let closed = self.shown;
        let next = (closed + 1..self.sessions.len()).next().or(closed.checked_sub(1));
        let Some(next) = next else { return };
        self.turn_to(next);
        self.sessions.remove(closed).1.give_up_backup();
        self.shown -= usize::from(next > closed);
    }

    /// Asks about the next tab that is unsaved. Nothing is given up until each has been answered for.
    fn go_on_quitting(&mut self) {
        self.answered_for.push(self.shown_id());
        let is_in_question =
            |(id, session): &(TabId, Session)| session.is_unsaved() && !self.answered_for.contains(id);
        if let Some(next) = self.sessions.iter().position(is_in_question) {
            self.turn_to(next);
            self.events.push(Event::Unsaved(ReplaceWorld::Quit));
        } else {
            self.sessions.iter_mut().for_each(|(_, session)| session.give_up_backup());
            self.events.push(Event::Quit);
        }
    }
}
