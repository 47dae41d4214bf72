//! How a world that has just come is shown: as its link says, or else its script.

use super::Session;
use super::command::{Event, Severity};
use super::following::{Following, Track};
use super::script::Script;
use super::state::Epoch;
use crate::error::Result;
use crate::link::{Follow, Showing};

/// The generations at which a script has a running world start again, or stop. An edit ends them.
#[derive(Clone, Copy)]
pub(super) struct Cues {
    epoch: Epoch,
    loops_at: Option<u64>,
    stops_at: Option<u64>,
}

impl Session {
    /// What `showing` gives comes before the script, which a link has no need of.
    pub(super) fn present(&mut self, showing: Showing, may_start: bool) -> Result<()> {
        let is_from_a_link = showing.fragment.is_some();
        let script = if is_from_a_link { Script::default() } else { Script::of(self.world().comments()) };
        script.warning.iter().for_each(|warning| self.outbox.notify(Severity::Warning, warning));
        self.show(Showing {
            runs: script.starts.map_or(showing.runs, |starts| starts && may_start),
            speed: showing.speed.or(Some(script.speed(self.usual_rate))),
            follow: showing.follow.or(script.fits.then_some(Follow::Pattern)),
            ..showing
        })?;

        let state = self.current.state();
        let generation = state.world.generation();
        let [loops_at, stops_at] =
            [script.loops_after, script.stops_after].map(|after| generation.checked_add(after?));
        self.cues = Some(Cues { epoch: state.epoch, loops_at, stops_at });
        let Script { zoom, offset, track, .. } = script;
        let Some(area) = state.origin.labels.frame.filter(|_| !script.fits) else { return Ok(()) };
        if zoom.is_some() || offset != [0.0; 2] {
            self.outbox.push(Event::ViewScripted(area, offset, zoom));
        }
        if let Some(velocity) = track {
            self.following = Following::Track(Track { generation, area, offset, velocity });
            self.outbox.push(Event::FollowRequested { is_a_ship: true });
        }
        Ok(())
    }

    fn cues(&self) -> Option<Cues> {
        self.cues.filter(|cues| cues.epoch == self.current.state().epoch && !self.is_stepping())
    }

    pub(super) fn generations_to_cue(&self) -> u64 {
        let cues = self.cues().into_iter().flat_map(|cues| [cues.loops_at, cues.stops_at]).flatten();
        let ahead = cues.filter_map(|cue| cue.checked_sub(self.world().generation()));
        ahead.filter(|&ahead| ahead > 0).min().unwrap_or(u64::MAX)
    }

    pub(super) fn is_cued_to_stop(&self) -> bool {
        self.cues().is_some_and(|cues| cues.stops_at == Some(self.world().generation()))
    }

    /// Goes back to the start if the world has come to the end of its loop.
    pub(super) fn loop_if_cued(&mut self) -> Result<()> {
        if self.cues().is_none_or(|cues| cues.loops_at != Some(self.world().generation())) {
            return Ok(());
        }
        let start = self.current.state().origin.generation;
        self.rewinder(&mut ()).go_back_to(start)
    }

    /// For a world that has just come, and is stopped.
    pub(super) fn show(&mut self, showing: Showing) -> Result<()> {
        #[cfg(target_family = "wasm")]
        {
            let generation = self.world().generation().saturating_add(showing.ahead);
            self.current.origin_mut().link = showing.fragment.clone().map(|link| (link, generation));
        }
        if let Some(speed) = showing.speed {
            self.playback.set_speed(speed);
        }
        self.announce_any_arrival()?;
        showing.view.into_iter().for_each(|view| self.outbox.push(Event::ViewRequested(view)));
        if showing.runs {
            self.playback.run();
        }
        if showing.ahead > 0 {
            self.playback.go_further(self.current.world(), showing.ahead)?;
        }
        let is_from_a_link = showing.fragment.is_some();
        self.following =
            Following::Requested(showing.follow.or((!is_from_a_link).then_some(Follow::Nothing)));
        self.follow_if_arrived();
        Ok(())
    }

    pub(super) fn follow_if_arrived(&mut self) {
        if !self.is_stepping() {
            self.following.start_as_requested(self.current.world(), &mut self.outbox);
        }
    }
}
