//! The session's commands that put another world, rule or engine in place of the present one.

use super::Session;
use super::command::{Command, Editing, Event, ReplaceWorld, Severity};
use super::floating::Source;
use super::following::Following;
use super::history::Change;
use super::state::{self, State};
use crate::catalog;
use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::error::Result;
use crate::jobs::Observer;
use crate::link::{Link, Showing, is_link};
use crate::rule::file::Nearby;
use crate::rule::{Rule, RuleSpec};
use crate::space::Surface;
use crate::viewer::gallery;
use crate::world::{World, WorldBuilder};

impl Session {
    pub(super) fn clear(&mut self) -> Result<()> {
        let state = self.build(self.current.state().blank())?;
        if self.is_unsaved() {
            self.outbox.notify(Severity::Info, "cleared unsaved edits: Undo restores them");
        }
        self.stop();
        self.replace(state);
        Ok(())
    }

    /// Puts another state in place of the present one, undoably.
    pub(super) fn replace(&mut self, mut state: State) {
        self.current.swap(&mut state, &mut self.outbox);
        self.playback.start_afresh();
        self.history.record(Change::Replacement(Box::new(state)), self.current.state(), &mut self.outbox);
    }

    fn build(&mut self, recipe: WorldBuilder) -> Result<State> {
        let state = State::start(state::on_engine_of(self.world(), recipe)?, self.current.new_epoch())?;
        self.outbox.warn_of_each(state.world.warnings());
        self.tools.density = state.density().unwrap_or(self.tools.density);
        Ok(state)
    }

    pub(super) fn recipe_for(&self, pattern: Pattern) -> Result<WorldBuilder> {
        state::on_engine_of(self.world(), World::builder().pattern(pattern))
    }

    fn reset(&mut self) -> Result<()> {
        self.stop();
        if !self.is_at_start() {
            self.replace(self.current.state().at_start()?);
            if let Some(live) = self.current.extent()?.bounding_box {
                self.outbox.push(Event::Moved(live));
            }
        }
        Ok(())
    }

    pub(super) fn set_rule(&mut self, spec: RuleSpec) -> Result<()> {
        let world = self.world();
        if spec.rule != world.rule() || spec.surface.is_some_and(|surface| surface != world.surface()) {
            let suitable = gallery::find(&spec.rule).filter(|_| spec.rule != world.rule());
            let (world, loss) = self.current.state().world_under(spec)?;
            let mut state = self.current.successor(world);
            if loss.is_none() {
                state.count_as(self.current.state().edition());
            }
            self.outbox.warn_of_each(state.world.warnings());
            self.outbox.warn_of_each(loss.map(|loss| loss + ": Undo restores them").as_slice());
            self.tools.density = suitable.map_or(self.tools.density, |(_, entry)| entry.density);
            self.replace(state);
        }
        Ok(())
    }

    pub(super) fn toggle_history(&mut self) -> Result<()> {
        let rule = self.world().rule();
        let rule = if rule.has_marks() { rule.without_marks() } else { rule.with_history()? };
        // The gallery's density for History is for looking at, and the user has only changed the view.
        let density = self.tools.density;
        self.set_rule(RuleSpec { rule, surface: None })?;
        self.tools.density = density;
        Ok(())
    }

    /// The rule that a command brings, if it opens or pastes a rule file and no pattern.
    pub(super) fn rule_brought_by(&self, command: &Command) -> Result<Option<Rule>> {
        match command {
            Command::Leave(ReplaceWorld::Open(path)) if Nearby::is_a_definition(&path.to_string_lossy()) => {
                Rule::open(path).map(Some)
            }
            Command::Leave(ReplaceWorld::Text(text)) | Command::Edit(Editing::PickUp(Source::Text(text)))
                if text.to_ascii_uppercase().contains("@RULE") =>
            {
                let pattern = catalog::pasted(text, &self.world().rule())?;
                Ok((pattern.population()? == 0).then(|| pattern.rule()))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn set_engine(&mut self, kind: EngineKind) -> Result<()> {
        let running = self.world().engine();
        self.current
            .set_engine(kind)
            .map_err(|error| error.at(format_args!("the world stays on {running}")))?;
        self.history.make_snapshot_due();
        self.playback.restart_pace();
        Ok(())
    }

    pub(super) fn leave(&mut self, replacement: ReplaceWorld, observer: &mut dyn Observer) -> Result<()> {
        let runs = matches!(replacement, ReplaceWorld::Named(_));
        let state = match replacement {
            ReplaceWorld::Empty => self
                .build(WorldBuilder { surface: Some(Surface::UNBOUNDED), ..self.current.state().blank() })?,
            ReplaceWorld::New { rule, size, density, seed } => {
                let soup = World::builder().size(size).rule(rule.rule).soup(density, seed);
                self.build(WorldBuilder { surface: rule.surface, ..soup })?
            }
            ReplaceWorld::Named(name) => self.build(World::builder().pattern(Pattern::named(&name)?))?,
            ReplaceWorld::Open(path) => {
                let pattern = self.files.read(&path, &self.current.world().rule(), observer)?;
                let mut state = self.build(World::builder().pattern(pattern))?;
                state.name_after(&path);
                self.files.note_opened(&path, &state);
                self.outbox.push(Event::Opened(path));
                state
            }
            ReplaceWorld::Text(text) if is_link(&text) => {
                let Link { world, showing } = text.parse()?;
                let state = self.build(world)?;
                self.arrive(state);
                return self.present(showing, true);
            }
            ReplaceWorld::Text(text) => {
                self.build(World::builder().pattern(catalog::pasted(&text, &self.world().rule())?))?
            }
            ReplaceWorld::Reset => return self.reset(),
            ReplaceWorld::Reseed => {
                let spec = RuleSpec { rule: self.world().rule(), surface: None };
                return self.leave(ReplaceWorld::Soup(spec, self.tools.density), observer);
            }
            ReplaceWorld::Soup(spec, density) => {
                // The view and the running stay as they are, so that soups can be leafed through.
                let state = self.build(self.current.state().another_soup(spec, density)?)?;
                self.replace(state);
                return Ok(());
            }
            ReplaceWorld::CloseTab | ReplaceWorld::Quit => {
                self.outbox.push(Event::Closed { quits: matches!(replacement, ReplaceWorld::Quit) });
                return Ok(());
            }
        };
        self.arrive(state);
        self.present(Showing { runs, ..Showing::default() }, true)
    }

    fn arrive(&mut self, state: State) {
        self.stop();
        self.replace(state);
        self.following = Following::Nothing;
        self.announced = None;
    }
}
