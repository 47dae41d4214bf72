//! The thread that owns the session, steps it and samples its cells for the window.

use super::Launch;
use super::navigator::follow;
use super::session::{Command, Event, Session, Status};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::Camera;
use crate::render::device::{Field, Lens, Sampler};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The longest that a running world goes without a new picture.
const LONGEST_SLICE: Duration = Duration::from_millis(500);
/// The longest that stepping keeps a new view, or the next command, waiting.
const PROMPTLY: Duration = Duration::from_millis(100);
/// After a command, the window gets this long to put its picture ahead of the next step in the device's queue.
const HEAD_START: Duration = Duration::from_millis(8);
/// The minimap looks at every cell, so it gets no more than one part in this many of the time.
const OVERVIEW_SHARE: u32 = 25;

/// What the window wants to see.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    pub camera: Camera,
    /// The minimap's camera, if it is showing.
    pub overview: Option<Camera>,
    pub heat: bool,
    pub follow: bool,
}

/// What has come from the worker since the window last looked.
#[derive(Default)]
pub(super) struct News {
    pub status: Option<Status>,
    pub field: Option<Field>,
    pub overview: Option<Field>,
    /// Where following the pattern has taken the camera.
    pub followed: Option<Camera>,
    pub events: Vec<Event>,
    commands_done: u64,
}

/// A command that is being carried out.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub name: &'static str,
    pub started: Instant,
    /// The share done, for a task that knows it and can be cancelled.
    pub progress: Option<f32>,
}

enum Message {
    Command(Command),
    View(View),
    Quit,
}

#[derive(Default)]
struct Shared {
    news: Mutex<News>,
    task: Mutex<Option<Task>>,
    commands_sent: AtomicU64,
    /// Commands up to this number give up if they can.
    cancelled: AtomicU64,
    view_changed: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The window's end.
pub(super) struct Worker {
    sender: Sender<Message>,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    commands_done: u64,
}

impl Worker {
    /// Returns once the world is built. `wake` is called whenever there is news.
    pub fn start(launch: Launch, gpu: Arc<Gpu>, wake: impl Fn() + Send + 'static) -> Result<(Self, Status)> {
        let (sender, inbox) = mpsc::channel();
        let (report, started) = mpsc::channel();
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let body = move || match Session::launch(launch).and_then(|mut it| Ok((it.status()?, it))) {
            Err(error) => _ = report.send(Err(error)),
            Ok((status, mut session)) => {
                lock(&theirs.news).events = session.take_events();
                _ = report.send(Ok(status));
                Simulation::new(session, gpu, theirs).run(&inbox, &wake);
            }
        };
        let thread = std::thread::Builder::new().name("simulation".into()).spawn(body);
        let thread =
            thread.map_err(|cause| Error::machine(format_args!("cannot start a thread: {cause}")))?;
        let status = started.recv().map_err(|_| died())??;
        Ok((Self { sender, shared, thread: Some(thread), commands_done: 0 }, status))
    }

    pub fn send(&self, command: Command) {
        let number = self.shared.commands_sent.fetch_add(1, Relaxed);
        if matches!(command, Command::Stop) {
            self.shared.cancelled.store(number, Relaxed);
        }
        _ = self.sender.send(Message::Command(command));
    }

    pub fn look(&self, view: View) {
        self.shared.view_changed.store(true, Relaxed);
        _ = self.sender.send(Message::View(view));
    }

    pub fn news(&mut self) -> Result<News> {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            return Err(died());
        }
        let news = std::mem::take(&mut *lock(&self.shared.news));
        self.commands_done = self.commands_done.max(news.commands_done);
        Ok(news)
    }

    /// Whether the news so far reflects every command sent.
    pub fn is_caught_up(&self) -> bool {
        self.commands_done == self.shared.commands_sent.load(Relaxed)
    }

    pub fn task(&self) -> Option<Task> {
        *lock(&self.shared.task)
    }
}

/// Waits, so that a file being saved is finished and the device is not torn down while in use.
impl Drop for Worker {
    fn drop(&mut self) {
        self.send(Command::Stop);
        _ = self.sender.send(Message::Quit);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn died() -> Error {
    Error::machine("the simulation stopped unexpectedly")
}

/// The worker's end.
struct Simulation {
    session: Session,
    shared: Arc<Shared>,
    commands_done: u64,
    view: Option<View>,
    sampler: Sampler,
    lens: Lens,
    overview: Lens,
    overview_due: Instant,
    overview_is_stale: bool,
    /// The least time worth stepping for between pictures.
    shortest_slice: Duration,
    sampling_time: Duration,
}

impl Simulation {
    fn new(session: Session, gpu: Arc<Gpu>, shared: Arc<Shared>) -> Self {
        Self {
            session,
            shared,
            commands_done: 0,
            view: None,
            // A software adapter draws each picture with the cores that would be stepping.
            shortest_slice: Duration::from_millis(if gpu.is_software() { 90 } else { 12 }),
            sampler: Sampler::new(gpu),
            lens: Lens::default(),
            overview: Lens::default(),
            overview_due: Instant::now(),
            overview_is_stale: false,
            sampling_time: Duration::ZERO,
        }
    }

    fn run(mut self, inbox: &Receiver<Message>, wake: &dyn Fn()) {
        loop {
            let due =
                self.session.due().into_iter().chain(self.overview_is_stale.then_some(self.overview_due));
            let wait = due.min().map(|due| due.saturating_duration_since(Instant::now()));
            let first = match inbox.recv_timeout(wait.unwrap_or(Duration::MAX)) {
                Err(RecvTimeoutError::Disconnected) => return,
                message => message.ok(),
            };
            self.shared.view_changed.store(false, Relaxed);
            let commands_before = self.commands_done;
            for message in first.into_iter().chain(inbox.try_iter()) {
                match message {
                    Message::Command(command) => self.apply(command),
                    Message::View(view) => self.view = Some(view),
                    Message::Quit => return,
                }
            }
            let commanded = self.commands_done > commands_before;
            if !commanded && self.session.due().is_some_and(|due| due <= Instant::now()) {
                self.tick();
            }
            // A picture that would only replace one still waiting to be drawn, or keep a command waiting, is
            // not worth making.
            let more_soon = self.session.due().is_some_and(|due| due < Instant::now() + PROMPTLY);
            let unread = lock(&self.shared.news).status.is_some();
            let command_waits = self.shared.commands_sent.load(Relaxed) > self.commands_done;
            if (commanded || !(more_soon && unread || command_waits)) && self.publish(commanded) {
                wake();
                if commanded && more_soon {
                    std::thread::sleep(HEAD_START);
                }
            }
        }
    }

    fn apply(&mut self, command: Command) {
        self.commands_done += 1;
        let (shared, number) = (&*self.shared, self.commands_done);
        let task = Task { name: command.activity(), started: Instant::now(), progress: None };
        *lock(&shared.task) = Some(task);
        let was_stepping = self.session.is_stepping();
        self.session.apply(command, &|done| {
            *lock(&shared.task) = Some(Task { progress: Some(done), ..task });
            shared.cancelled.load(Relaxed) < number
        });
        *lock(&shared.task) = None;
        // A step that was asked for is taken before the next command, so that they act in order.
        if self.session.is_stepping() && !was_stepping {
            self.session.tick(PROMPTLY, &|| task.started.elapsed() > PROMPTLY);
        }
    }

    fn tick(&mut self) {
        let slice = (self.shortest_slice + 4 * self.sampling_time).min(LONGEST_SLICE);
        let (shared, done, started) = (&*self.shared, self.commands_done, Instant::now());
        self.session.tick(slice, &|| {
            shared.commands_sent.load(Relaxed) > done
                || shared.view_changed.load(Relaxed) && started.elapsed() > PROMPTLY.min(slice / 2)
        });
    }

    /// Returns whether there was anything to tell.
    fn publish(&mut self, commanded: bool) -> bool {
        let started = Instant::now();
        let mut fresh = News { commands_done: self.commands_done, ..News::default() };
        if let Err(error) = self.sample(&mut fresh, commanded) {
            self.overview_is_stale = false;
            self.session.apply(Command::Stop, &|_| true);
            self.session.report(&error);
        }
        self.sampling_time = (3 * self.sampling_time + started.elapsed()) / 4;
        fresh.events = self.session.take_events();
        let pictures = fresh.field.is_some() || fresh.overview.is_some() || fresh.followed.is_some();
        let any = pictures || fresh.status.is_some() || !fresh.events.is_empty();

        let mut news = lock(&self.shared.news);
        let older = std::mem::take(&mut *news);
        *news = News {
            status: fresh.status.or(older.status),
            field: fresh.field.or(older.field),
            overview: fresh.overview.or(older.overview),
            followed: fresh.followed.or(older.followed),
            events: older.events.into_iter().chain(fresh.events).collect(),
            commands_done: fresh.commands_done,
        };
        any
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
        let (world, moving) = (self.session.world(), self.session.due().is_some());
        news.field = self.sampler.sample(world, &mut self.lens, &view.camera, view.heat)?;

        let started = Instant::now();
        self.overview_is_stale = view.overview.is_some() && moving && started < self.overview_due;
        if let Some(camera) = view.overview.filter(|_| !self.overview_is_stale) {
            news.overview = self.sampler.sample(world, &mut self.overview, &camera, false)?;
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
