//! Gathering a session's status.

use super::Session;
use super::marks;
use super::status::Status;
use crate::cells::Extent;
use crate::error::Result;
use web_time::Instant;

impl Session {
    /// Counts the cells if they have changed, and adds the count to the plot.
    pub fn status(&mut self) -> Result<Status> {
        let (generation, extent) = if self.would_be_held_up_by_a_count() {
            self.current.recent_extent()?
        } else {
            (self.world().generation(), self.current.extent()?)
        };
        let live = self.count_live(extent)?;
        let state = self.current.state();
        let settling = &mut self.background.settling;
        if self
            .plot
            .add(state, generation, extent.population)
            .is_some_and(|is_a_repeat| settling.is_hinted(is_a_repeat))
        {
            settling.attempt(state, extent.population, &self.history);
        }
        self.background.tell_of_settling(
            state,
            (generation, extent.population),
            &self.history,
            &mut self.outbox,
        );
        Ok(Status {
            name: state.origin.name.clone(),
            notes: state.origin.notes.clone(),
            labels: state.origin.labels.clone(),
            epoch: state.epoch,
            generation,
            extent,
            live,
            rule: state.world.rule(),
            surface: state.world.surface(),
            density: self.tools.density,
            mirrors: self.tools.mirrors,
            engine: state.world.engine(),
            chosen_engine: self.current.chosen_engine(),
            adapter: state
                .world
                .options()
                .gpu
                .as_ref()
                .map(|gpu| gpu.name())
                .or_else(|| state.world.adapter()),
            running: self.playback.is_moving(),
            speed: self.playback.speed(),
            usual_rate: self.usual_rate,
            rate: self.playback.rate(),
            journey: self.playback.journey(),
            can_undo: !self.history.past.is_empty(),
            can_redo: !self.history.future.is_empty(),
            unsaved: self.is_unsaved(),
            path: self.files.path_for(state),
            file_name: state.origin.file_name.clone(),
            populations: self.plot.points(),
            jumps: self.plot.jumps(),
            timeline: [self.history.first_generation(state), self.plot.furthest()],
            outcome: self.background.foresight.outcome.clone(),
            settled: self.background.settled(state, &self.history),
            identity: self.background.studies.identity(state),
            ash: self.background.studies.census(state),
            search: self.background.search.results(),
        })
    }

    /// Whether the next step is due before a count could come back from the device.
    fn would_be_held_up_by_a_count(&self) -> bool {
        let Some((gpu, due)) = self.world().options().gpu.as_ref().zip(self.playback.due()) else {
            return false;
        };
        due <= Instant::now() + gpu.speed().round_trip()
    }

    /// While the world runs or is drawn on, only a small one is worth the time.
    fn count_live(&self, extent: Extent) -> Result<Option<u128>> {
        let effort = if self.playback.is_moving() || self.tools.pen.is_some() { 1 << 15 } else { 1 << 22 };
        if self.world().rule().has_marks() {
            marks::count_live(self.world().cells(), extent, effort)
        } else {
            Ok(None)
        }
    }
}
