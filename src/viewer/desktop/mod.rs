//! The event loop. It sleeps unless there is input, an update from the worker or something in motion,
//! and it draws only when the picture has changed.

mod clipboard;
#[cfg(target_os = "macos")]
mod macos;
mod shell;

use super::actions::Action;
use super::app::App;
use super::launch::Launch;
use super::screen::{Frame, Screen};
use super::worker::Worker;
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu};
use crate::render::raster;
use crate::render::{Camera, Theme};
use shell::{Wakeup, WindowShell};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::{Key, NamedKey};
#[cfg(target_os = "macos")]
use winit::platform::macos::WindowExtMacOS;
#[cfg(all(unix, not(target_vendor = "apple")))]
use winit::platform::wayland::WindowAttributesExtWayland;
use winit::window::{Icon, Window, WindowId};

const SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 800.0);
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(480.0, 320.0);
/// Keeps the loop from spinning while the system holds a redraw back.
const WHILE_A_REDRAW_WAITS: Duration = Duration::from_millis(4);
const RETRY_AFTER: Duration = Duration::from_millis(10);
const RETRY_WHILE_COVERED: Duration = Duration::from_millis(100);

/// Shows the window until it is closed.
pub(crate) fn open(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    #[cfg(target_os = "macos")]
    macos::ask_before_quitting()?;
    let mut handler =
        Handler { launch: Some(launch), proxy: event_loop.create_proxy(), open: None, failure: None };
    let ended = event_loop.run_app(&mut handler);
    handler
        .failure
        .map_or(ended.map_err(|cause| Error::machine(format_args!("the display failed: {cause}"))), Err)
}

fn no_display(cause: impl std::fmt::Display) -> Error {
    // winit puts the line of its own source in front of the reason.
    let cause = cause.to_string();
    let reason =
        cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*cause, |(_, it)| it);
    let reason = reason.trim_end_matches('.');
    Error::machine(format_args!("no display to open a window on ({reason}); `torus-life run` needs none"))
}

struct Handler {
    launch: Option<Launch>,
    proxy: EventLoopProxy<Wakeup>,
    open: Option<Open>,
    failure: Option<Error>,
}

impl Handler {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.failure.get_or_insert(error);
        event_loop.exit();
    }

    fn with_window(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Open) -> Result<()>) {
        match self.open.as_mut().map(work) {
            Some(Err(error)) => self.fail(event_loop, error),
            _ if self.open.as_ref().is_some_and(|open| open.app.has_quit) => event_loop.exit(),
            _ => {}
        }
    }
}

impl ApplicationHandler<Wakeup> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Open::new(event_loop, launch, self.proxy.clone())) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wakeup: Wakeup) {
        let Some(open) = &mut self.open else { return };
        if let Wakeup::ScreenReader(event) = wakeup {
            open.app.shell.hear_screen_reader(event);
        }
        open.update_within(Duration::ZERO);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => return self.with_window(event_loop, Open::draw),
            WindowEvent::Destroyed => return event_loop.exit(),
            WindowEvent::CloseRequested => {
                // There may be a question to answer.
                open.window.set_minimized(false);
                open.app.controller.perform(Action::Quit);
            }
            WindowEvent::KeyboardInput { event, .. } if event.repeat && acts_once(&event.logical_key) => {
                return;
            }
            WindowEvent::Occluded(occluded) => {
                open.occluded = occluded;
                open.app.needs_drawing = true;
            }
            WindowEvent::Resized(_) => {
                open.app.shell.hear(&event);
                open.remember_size();
            }
            _ if open.app.shell.hear(&event) => {}
            _ => return,
        }
        open.update_within(Duration::ZERO);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_window(event_loop, Open::tick);
        let due = self.open.as_ref().and_then(|open| open.update_due);
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go while the display is still there.
        self.open = None;
    }
}

/// The fields are dropped in this order: the worker, then the device's surface, then its window.
struct Open {
    app: App<WindowShell>,
    screen: Screen,
    window: Arc<Window>,
    title: String,
    occluded: bool,
    update_due: Option<Instant>,
}

impl Open {
    fn new(event_loop: &ActiveEventLoop, launch: Launch, proxy: EventLoopProxy<Wakeup>) -> Result<Self> {
        let (opening, start) = launch.with_memory();
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map_or(SIZE, |monitor| monitor.size().to_logical(monitor.scale_factor()));
        let first_size = [SIZE.width.min(room.width * 0.9), SIZE.height.min(room.height * 0.9)];
        let [width, height] = start.settings.size.map_or(first_size, |size| size.map(f64::from));
        let size =
            [width.min(room.width).max(LEAST_SIZE.width), height.min(room.height).max(LEAST_SIZE.height)];
        let attributes = Window::default_attributes()
            .with_title("torus-life")
            .with_window_icon(icon())
            .with_inner_size(LogicalSize::<f64>::from(size.map(f64::round)))
            .with_maximized(start.settings.maximised)
            .with_min_inner_size(LEAST_SIZE)
            .with_visible(false);
        // The desktop finds the entry, and on Wayland the icon, by this name. It serves X11 too.
        #[cfg(all(unix, not(target_vendor = "apple")))]
        let attributes = attributes.with_name("torus-life", "torus-life");
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_display)?);
        let instance = gpu::instance(Some(Box::new(event_loop.owned_display_handle())));
        // With no driver at all, that is the thing to report, and not the lack of a surface.
        let screen = Screen::new(instance, window.clone(), |instance, surface| {
            Gpu::open(instance, opening.world.engine.adapter.as_deref(), surface.ok())
        })?;
        let context = egui::Context::default();
        let mut shell = WindowShell::new(window.clone(), context.clone(), screen.longest_side());
        shell.offer_to_screen_readers(event_loop, proxy.clone());
        let wake = move || _ = proxy.send_event(Wakeup::Update);
        let started = Worker::start(opening, &screen.gpu, wake.clone())?;
        let this_thread = std::thread::current().id();
        // What this thread asks for comes back in the frame's output.
        context.set_request_repaint_callback(move |_| {
            if std::thread::current().id() != this_thread {
                wake();
            }
        });
        let app = App::new(start, started, shell, context, window.inner_size().into(), screen.gpu.clone());
        window.set_visible(true);
        Ok(Self {
            app,
            screen,
            window,
            title: String::new(),
            occluded: false,
            update_due: Some(Instant::now()),
        })
    }

    fn size(&self) -> [u32; 2] {
        <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(self.screen.longest_side()))
    }

    fn remember_size(&mut self) {
        if self.size().contains(&0) || self.window.fullscreen().is_some() {
            return;
        }
        let settings = &mut self.app.controller.settings;
        settings.maximised = self.window.is_maximized();
        if !settings.maximised {
            settings.size =
                Some(self.window.inner_size().to_logical::<u32>(self.window.scale_factor()).into());
        }
    }

    fn is_hidden(&self) -> bool {
        self.occluded || self.size().contains(&0)
    }

    fn update_within(&mut self, wait: Duration) {
        self.update_due = self.update_due.into_iter().chain(Instant::now().checked_add(wait)).min();
    }

    /// Returns whether an update was due.
    fn update(&mut self) -> Result<bool> {
        if self.update_due.take_if(|due| *due <= Instant::now()).is_none() {
            return Ok(false);
        }
        let wait = self.app.update(self.is_hidden())?;
        #[cfg(target_os = "macos")]
        self.window.set_document_edited(self.app.controller.tabs().iter().any(|tab| tab.is_unsaved));
        self.update_within(if self.app.needs_drawing { wait.max(WHILE_A_REDRAW_WAITS) } else { wait });
        Ok(true)
    }

    fn tick(&mut self) -> Result<()> {
        if !self.update()? {
            return Ok(());
        }
        if !self.is_hidden() && (self.app.needs_drawing || !self.screen.is_ready(self.size())) {
            self.window.request_redraw();
        } else {
            self.show_title();
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        // While a window is being resized, some systems ask for nothing but redraws.
        self.update()?;
        if self.is_hidden() {
            return Ok(());
        }
        let size = self.size();
        if !self.screen.is_ready(size) {
            self.screen.configure(size)?;
        }
        let (scene, textures) = self.app.scene();
        let frame = self.screen.draw(size, &scene, textures)?;
        self.app.needs_drawing = frame != Frame::Shown;
        match frame {
            Frame::Shown => {}
            Frame::Missed => self.update_within(RETRY_AFTER),
            Frame::Covered => self.update_within(RETRY_WHILE_COVERED),
        }
        self.show_title();
        Ok(())
    }

    /// Only after the picture, so that a script that waits for the title finds the cells drawn.
    fn show_title(&mut self) {
        let title = self.app.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}

/// Held down, these would answer one question after another, or switch something on and off.
fn acts_once(key: &Key) -> bool {
    matches!(key, Key::Named(NamedKey::Enter | NamedKey::Escape | NamedKey::F11))
}

fn icon() -> Option<Icon> {
    const SIDE: u32 = 60;
    let glider = crate::cells::grid::Grid::from_cells(&[(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)]).ok()?;
    let camera = Camera::centred(glider.area(), 15.0, [SIDE; 2]);
    let pixels = raster::draw(&glider, crate::space::Surface::UNBOUNDED, &camera, true).ok()?;
    let palette = Theme::default().palette().map(|[red, green, blue]| [red, green, blue, u8::MAX]);
    Icon::from_rgba(pixels.into_iter().flat_map(|index| palette[usize::from(index)]).collect(), SIDE, SIDE)
        .ok()
}
