//! One turn of work: the commands that are waiting, or else some generations, and then a picture.

use super::mailbox::{Mailbox, NOTICEABLE, Pictures, RunningCommand, UiState, View, WorkerUpdate};
use super::overview::Overview;
use super::recorder::Recorder;
use crate::engine::EngineKind;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::jobs::Observer;
use crate::platform::IS_BROWSER;
use crate::render::Camera;
use crate::render::device::{Damage, Lens, Sampler};
use crate::space::Rect;
use crate::viewer::navigator::follow;
use crate::viewer::session::{Cell, Command, Event, Opening, ReplaceWorld, Severity, TabId};
use crate::viewer::tabs::Tabs;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// The longest that a running world goes without a new picture.
const LONGEST_SLICE: Duration = Duration::from_millis(500);
/// The longest that stepping keeps a new view, or the next command, waiting.
const PROMPTLY: Duration = Duration::from_millis(100);
/// After a command, the window gets this long to put its picture ahead of the next step in the device's queue.
const HEAD_START: Duration = Duration::from_millis(8);

/// What draws the pictures.
#[derive(Clone, Copy)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(in crate::viewer) struct Display {
    pub is_software: bool,
    /// Whether it is the device that the world was given.
    pub shares_device: bool,
}

pub(super) struct Simulation {
    tabs: Tabs,
    mailbox: Arc<Mailbox>,
    view: Option<View>,
    /// Where following has taken the camera, until the window has been told.
    followed: Option<Camera>,
    /// The cell whose present state the window has been told.
    probed: Option<Cell>,
    gpu: Option<Arc<Gpu>>,
    sampler: Sampler,
    lens: Lens,
    /// The tab that the sampler and the lenses last saw.
    sampled: TabId,
    overview: Overview,
    recorder: Option<Recorder>,
    /// The end of the window's head start.
    resumes_at: Instant,
    /// The least time worth stepping for between pictures.
    shortest_slice: Duration,
    sampling_time: Duration,
}

impl Simulation {
    pub fn start(opening: Opening, display: Display, mailbox: Arc<Mailbox>) -> Result<(Self, UiState)> {
        let gpu = opening.world.engine.gpu.clone();
        let tabs = Tabs::open(opening)?;
        let mut simulation = Self {
            sampled: tabs.shown_id(),
            tabs,
            mailbox,
            view: None,
            followed: None,
            probed: None,
            shortest_slice: shortest_slice(display),
            sampler: Sampler::new(gpu.clone(), display.shares_device),
            gpu,
            lens: Lens::default(),
            overview: Overview::new(),
            recorder: None,
            resumes_at: Instant::now(),
            sampling_time: Duration::ZERO,
        };
        let ui_state = simulation.ui_state()?;
        simulation.mailbox.publish(
            WorkerUpdate { events: simulation.tabs.take_events(), ..WorkerUpdate::default() },
            Pictures::default(),
        );
        Ok((simulation, ui_state))
    }

    /// When `step` should next be called, if nothing is put in the mailbox before then.
    pub fn due(&self) -> Option<Instant> {
        [self.generations_due(), self.overview_due(), self.tabs.background_tasks_due()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Does the work that is due, and never sleeps. Returns whether it left an update in the mailbox.
    pub fn step(&mut self) -> bool {
        let mut commanded = false;
        while let Some(command) = self.mailbox.take_command() {
            self.apply(command);
            commanded = true;
        }
        let new_view = self.mailbox.take_view();
        self.view = new_view.or(self.view);
        let has_findings = self.tabs.poll_background_tasks();
        let is_due = |due: Option<Instant>| !commanded && due.is_some_and(|due| due <= Instant::now());
        // The map is made between pictures, so that none is kept waiting for it.
        let draws_overview = new_view.is_none() && is_due(self.overview_due());
        let steps = !draws_overview && is_due(self.generations_due());
        if steps {
            self.advance();
        }
        let stepped = self.clock();
        if steps || commanded || new_view.is_some() {
            self.keep_up();
        }

        // A picture that would only replace one still waiting to be drawn, or keep a command waiting, is
        // not worth making.
        let more_soon = self.tabs.session().due().is_some_and(|due| due < Instant::now() + PROMPTLY);
        let is_wasted = more_soon && self.mailbox.has_unread_state() || self.mailbox.has_command();
        let must_tell = commanded || has_findings;
        let has_update =
            (must_tell || draws_overview || !is_wasted) && self.publish(must_tell, draws_overview, stepped);
        if commanded && more_soon {
            self.resumes_at = Instant::now() + HEAD_START;
        }
        has_update
    }

    /// Stores what can be stored, and returns the tabs as they were then. It is not dropped, which would
    /// let go of their records.
    #[cfg(target_family = "wasm")]
    pub fn end(mut self) -> Vec<crate::viewer::tabs::Tab> {
        _ = self.finish_recording();
        self.tabs.flush_backups();
        std::mem::ManuallyDrop::new(self).tabs.tabs()
    }

    fn generations_due(&self) -> Option<Instant> {
        self.tabs.session().due().map(|due| due.max(self.resumes_at))
    }

    fn overview_due(&self) -> Option<Instant> {
        let view = self.view?;
        self.overview.due(view.overview?, view.theme)
    }

    fn apply(&mut self, command: Command) {
        let mailbox = self.mailbox.clone();
        let task =
            RunningCommand { name: command.activity().into(), started: Instant::now(), progress: None };
        mailbox.set_task(Some(task.clone()));
        let was_stepping = self.tabs.session().is_stepping();
        let is_from_a_dialog = matches!(command, Command::Submit(_));
        let grace = if command.stops_at_once() { Duration::ZERO } else { NOTICEABLE };
        let outcome = self.carry_out(command, &mut TaskObserver { mailbox: &mailbox, task: &task, grace });
        mailbox.set_task(None);
        match outcome {
            Err(error) if error.is_cancelled() => {
                self.tabs.notify(Severity::Warning, format!("{} was cancelled", task.name.to_lowercase()));
            }
            Err(error) if is_from_a_dialog => self.tabs.tell(Event::Refused(error.to_string())),
            Err(error) => self.tabs.notify(Severity::Error, error.to_string()),
            Ok(()) if is_from_a_dialog && !self.tabs.is_asking() => self.tabs.tell(Event::Accepted),
            Ok(()) => {}
        }
        // A step that was asked for is taken before the next command, so that they act in order.
        if self.tabs.session().is_stepping() && !was_stepping {
            self.tabs.session_mut().tick(PROMPTLY, &|| task.started.elapsed() > PROMPTLY);
        }
        if self.recorder.is_some() {
            self.view = self.mailbox.take_view().or(self.view);
            self.keep_up();
        }
    }

    fn carry_out(&mut self, command: Command, observer: &mut dyn Observer) -> Result<()> {
        match command {
            Command::Record(options) => {
                self.finish_recording()?;
                self.recorder = options.map(|options| Recorder::begin(options, &self.tabs)).transpose()?;
                Ok(())
            }
            Command::Submit(command) => self.carry_out(*command, observer),
            command => {
                // With a question to come, the quit may yet be cancelled.
                let is_asked_nothing = || self.tabs.tabs().iter().all(|tab| !tab.is_unsaved);
                if matches!(command, Command::Leave(ReplaceWorld::Quit)) && is_asked_nothing() {
                    self.finish_recording()?;
                }
                self.tabs.apply(command, observer)
            }
        }
    }

    fn finish_recording(&mut self) -> Result<()> {
        self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(&mut self.tabs))
    }

    fn advance(&mut self) {
        let slice = (self.shortest_slice + 4 * self.sampling_time).min(LONGEST_SLICE);
        let mailbox = &*self.mailbox;
        let started = Instant::now();
        self.tabs.session_mut().tick(slice, &|| {
            mailbox.has_command()
                || mailbox.has_view() && started.elapsed() > PROMPTLY.min(slice / 2)
                || mailbox.has_more_on_the_way()
        });
    }

    /// What must see every step, though the window may not: the camera that follows, and the recorder.
    fn keep_up(&mut self) {
        let Some(view) = &mut self.view else { return };
        if view.follow {
            match self.tabs.session_mut().target(view.camera.view().middle()) {
                Ok(target) => {
                    let camera = target.map_or(view.camera, |target| follow(view.camera, target));
                    self.followed = (camera != view.camera).then_some(camera).or(self.followed);
                    view.camera = camera;
                }
                Err(error) => self.tabs.session_mut().fail(&error),
            }
        }
        if let Some(Err(error)) = self.recorder.as_mut().map(|recorder| recorder.look(&self.tabs, view)) {
            for error in [error].into_iter().chain(self.finish_recording().err()) {
                self.tabs.notify(Severity::Error, format!("the recording has stopped: {error}"));
            }
        }
    }

    fn ui_state(&mut self) -> Result<UiState> {
        Ok(UiState {
            status: self.tabs.session_mut().status()?,
            tabs: self.tabs.tabs(),
            frames_recorded: self.recorder.as_ref().map(Recorder::frames),
        })
    }

    /// The time, plus that of the counts and pictures that the device has been given and nobody has waited for.
    fn clock(&self) -> Instant {
        // Its speed is known only from stepping on it.
        let in_use = self.gpu.as_ref().filter(|_| self.tabs.session().world().engine() == EngineKind::Gpu);
        Instant::now() + in_use.map_or(Duration::ZERO, |gpu| gpu.speed().unpaced_time())
    }

    /// Returns whether there was anything to tell. Stepping ended at `stepped`, by the `clock`.
    fn publish(&mut self, must_tell: bool, draws_overview: bool, stepped: Instant) -> bool {
        let mut update = WorkerUpdate { followed: self.followed.take(), ..WorkerUpdate::default() };
        let mut pictures = Pictures::default();
        let mut outcome = self.sample(&mut update, &mut pictures, must_tell);
        if draws_overview {
            outcome = outcome.and(self.sample_overview(&mut pictures));
        } else if pictures.field.is_some() {
            self.sampling_time = (3 * self.sampling_time + (self.clock() - stepped)) / 4;
        }
        if let Err(error) = outcome {
            self.tabs.session_mut().fail(&error);
        }
        update.events = self.tabs.take_events();
        let has_update = !update.is_empty() || !pictures.is_empty();
        self.mailbox.publish(update, pictures);
        has_update
    }

    fn sample(&mut self, update: &mut WorkerUpdate, pictures: &mut Pictures, must_tell: bool) -> Result<()> {
        let mut damage = self.tabs.session_mut().take_damage();
        if std::mem::replace(&mut self.sampled, self.tabs.shown_id()) != self.sampled {
            damage = Damage::Replaced;
        }
        self.sampler.note(&damage);
        self.lens.damage.add(&damage);
        self.overview.note(&damage);
        if must_tell || !damage.is_none() || self.tabs.has_events() {
            update.ui_state = Some(self.ui_state()?);
        }
        let Some(view) = &self.view else { return Ok(()) };
        let world = self.tabs.session().world();
        let camera = view.emphasis.camera_to_sample(view.camera);
        pictures.field =
            self.sampler.sample(world, &mut self.lens, &camera, view.theme, view.theme.shows_heat())?;

        let is_known = std::mem::replace(&mut self.probed, view.probe) == view.probe && damage.is_none();
        if let Some((x, y)) = view.probe.filter(|_| !is_known) {
            update.probed = Some(((x, y), world.cells().read(Rect::new(x, y, 1, 1))?.state(x, y)));
        }
        Ok(())
    }

    fn sample_overview(&mut self, pictures: &mut Pictures) -> Result<()> {
        if let Some(View { overview: Some(camera), theme, .. }) = self.view {
            pictures.overview =
                self.overview.draw(&mut self.sampler, self.tabs.session().world(), camera, theme)?;
        }
        Ok(())
    }
}

/// Shows the window how far a command has come, and cancels it for a stop.
struct TaskObserver<'a> {
    mailbox: &'a Mailbox,
    task: &'a RunningCommand,
    /// How long it goes on in spite of a stop.
    grace: Duration,
}

impl Observer for TaskObserver<'_> {
    fn progress(&mut self, done: u64, total: u64) {
        self.mailbox.set_task(Some(RunningCommand {
            progress: Some(done as f32 / total.max(1) as f32),
            ..self.task.clone()
        }));
    }

    fn is_cancelled(&mut self) -> bool {
        self.task.started.elapsed() >= self.grace && self.mailbox.has_stop()
    }
}

/// A software adapter draws each picture with the cores that would be stepping, and a browser's is far slower at it.
fn shortest_slice(display: Display) -> Duration {
    Duration::from_millis(match (display.is_software, IS_BROWSER) {
        (false, _) => 12,
        (true, false) => 90,
        (true, true) => 450,
    })
}

/// A recording is kept however the window ends.
impl Drop for Simulation {
    fn drop(&mut self) {
        _ = self.finish_recording();
    }
}
