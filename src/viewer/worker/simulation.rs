//! One turn of work: the commands that are waiting, or else some generations, and then a picture.

use super::mailbox::{Mailbox, News, Task, View};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::device::{Lens, Sampler};
use crate::space::Rect;
use crate::viewer::Launch;
use crate::viewer::navigator::follow;
use crate::viewer::session::{Cell, Command, Session, Status};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The longest that a running world goes without a new picture.
const LONGEST_SLICE: Duration = Duration::from_millis(500);
/// The longest that stepping keeps a new view, or the next command, waiting.
const PROMPTLY: Duration = Duration::from_millis(100);
/// After a command, the window gets this long to put its picture ahead of the next step in the device's queue.
const HEAD_START: Duration = Duration::from_millis(8);
/// The minimap looks at every cell, so it gets no more than one part in this many of the time.
const OVERVIEW_SHARE: u32 = 25;

pub(super) struct Simulation {
    session: Session,
    mailbox: Arc<Mailbox>,
    view: Option<View>,
    /// The cell whose present state the window has been told.
    probed: Option<Cell>,
    sampler: Sampler,
    lens: Lens,
    overview: Lens,
    overview_due: Instant,
    overview_is_stale: bool,
    /// The end of the window's head start.
    resumes_at: Instant,
    /// The least time worth stepping for between pictures.
    shortest_slice: Duration,
    sampling_time: Duration,
}

impl Simulation {
    pub fn start(launch: Launch, gpu: Arc<Gpu>, mailbox: Arc<Mailbox>) -> Result<(Self, Status)> {
        let mut session = Session::launch(launch)?;
        let status = session.status()?;
        mailbox.publish(News { events: session.take_events(), ..News::default() });
        let simulation = Self {
            session,
            mailbox,
            view: None,
            probed: None,
            // A software adapter draws each picture with the cores that would be stepping.
            shortest_slice: Duration::from_millis(if gpu.is_software() { 90 } else { 12 }),
            sampler: Sampler::new(gpu),
            lens: Lens::default(),
            overview: Lens::default(),
            overview_due: Instant::now(),
            overview_is_stale: false,
            resumes_at: Instant::now(),
            sampling_time: Duration::ZERO,
        };
        Ok((simulation, status))
    }

    /// When `step` should next be called, if nothing is put in the mailbox before then.
    pub fn due(&self) -> Option<Instant> {
        let overview_due = self.overview_is_stale.then_some(self.overview_due);
        self.generations_due().into_iter().chain(overview_due).min()
    }

    /// Does the work that is due, and never sleeps. Returns whether it left news in the mailbox.
    pub fn step(&mut self) -> bool {
        let mut commanded = false;
        while let Some(command) = self.mailbox.take_command() {
            self.apply(command);
            commanded = true;
        }
        self.view = self.mailbox.take_view().or(self.view);
        if !commanded && self.generations_due().is_some_and(|due| due <= Instant::now()) {
            self.advance();
        }

        // A picture that would only replace one still waiting to be drawn, or keep a command waiting, is
        // not worth making.
        let more_soon = self.session.due().is_some_and(|due| due < Instant::now() + PROMPTLY);
        let is_wasted = more_soon && self.mailbox.has_unread_status() || self.mailbox.has_command();
        let has_news = (commanded || !is_wasted) && self.publish(commanded);
        if commanded && more_soon {
            self.resumes_at = Instant::now() + HEAD_START;
        }
        has_news
    }

    fn generations_due(&self) -> Option<Instant> {
        self.session.due().map(|due| due.max(self.resumes_at))
    }

    fn apply(&mut self, command: Command) {
        let mailbox = &*self.mailbox;
        let task = Task { name: command.activity(), started: Instant::now(), progress: None };
        mailbox.set_task(Some(task));
        let was_stepping = self.session.is_stepping();
        self.session.apply(command, &|done| {
            mailbox.set_task(Some(Task { progress: Some(done), ..task }));
            !mailbox.has_stop()
        });
        mailbox.set_task(None);
        // A step that was asked for is taken before the next command, so that they act in order.
        if self.session.is_stepping() && !was_stepping {
            self.session.tick(PROMPTLY, &|| task.started.elapsed() > PROMPTLY);
        }
    }

    fn advance(&mut self) {
        let slice = (self.shortest_slice + 4 * self.sampling_time).min(LONGEST_SLICE);
        let mailbox = &*self.mailbox;
        let started = Instant::now();
        self.session.tick(slice, &|| {
            mailbox.has_command() || mailbox.has_view() && started.elapsed() > PROMPTLY.min(slice / 2)
        });
    }

    /// Returns whether there was anything to tell.
    fn publish(&mut self, commanded: bool) -> bool {
        let started = Instant::now();
        let mut news = News::default();
        if let Err(error) = self.sample(&mut news, commanded) {
            self.overview_is_stale = false;
            self.session.fail(&error);
        }
        self.sampling_time = (3 * self.sampling_time + started.elapsed()) / 4;
        news.events = self.session.take_events();
        let has_news = !news.is_empty();
        self.mailbox.publish(news);
        has_news
    }

    fn sample(&mut self, news: &mut News, commanded: bool) -> Result<()> {
        let damage = self.session.take_damage();
        self.sampler.note(&damage);
        self.lens.damage.add(&damage);
        self.overview.damage.add(&damage);
        if commanded || !damage.is_none() || self.session.has_events() {
            news.status = Some(self.session.status()?);
        }
        let Some(view) = &mut self.view else { return Ok(()) };
        if let Some(live) = self.session.census()?.bounding_box.filter(|_| view.follow) {
            let camera = follow(view.camera, live);
            news.followed = (camera != view.camera).then_some(camera);
            view.camera = camera;
        }
        let world = self.session.world();
        news.field =
            self.sampler.sample(world, &mut self.lens, &view.camera, view.theme, view.theme.shows_heat())?;

        let is_known = std::mem::replace(&mut self.probed, view.probe) == view.probe && damage.is_none();
        if let Some((x, y)) = view.probe.filter(|_| !is_known) {
            news.probed = Some(((x, y), world.read(Rect::new(x, y, 1, 1))?.state(x, y)));
        }

        let started = Instant::now();
        let is_moving = self.session.due().is_some();
        self.overview_is_stale = view.overview.is_some() && is_moving && started < self.overview_due;
        if let Some(camera) = view.overview.filter(|_| !self.overview_is_stale) {
            news.overview = self.sampler.sample(world, &mut self.overview, &camera, view.theme, false)?;
            if news.overview.is_some() {
                // What the device counts is not done yet, and is part of the cost.
                if world.picture().resident.is_some() {
                    self.sampler.wait()?;
                }
                self.overview_due = started + started.elapsed() * OVERVIEW_SHARE;
            }
        }
        Ok(())
    }
}
