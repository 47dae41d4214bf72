//! The viewer in a browser. `crates/web/site/viewer.js` gives it a turn when there is input, a message from its
//! worker or something in motion, and at most one for each of the browser's frames.

mod host;
mod input;
mod shell;

pub use super::worker::web::Channel;
pub use host::Page;

use super::app::App;
use super::controller::Controller;
use super::launch::Start;
use super::screen::{Frame, Screen};
use super::session::Bookmark;
use super::settings::Settings;
use super::tabs::Tab;
use super::worker::web::{Display, Heard, Request};
use super::worker::{UiState, Worker};
use crate::error::{Error, Result};
use crate::gpu::browser;
use crate::link::Follow;
use crate::render::Theme;
use shell::PageShell;
use std::time::Duration;
use web_time::Instant;

/// While a world runs. A browser does much for each new title.
const BETWEEN_TITLES: Duration = Duration::from_millis(250);

/// The whole of the viewer's page. Not part of the library's API.
pub struct Viewer {
    /// Until the worker has built the first world, and from then on.
    starting: Option<(Start, Worker)>,
    app: Option<App<PageShell>>,
    screen: Screen,
    page: Page,
    title: String,
    titled: Instant,
}

impl Viewer {
    /// Fails if the browser cannot draw it.
    pub fn new(page: Page, channel: Channel) -> Result<Self> {
        let instance = browser::instance(wgpu::Backends::GL);
        let screen =
            Screen::new(instance, page.clone(), |instance, surface| browser::open_webgl(instance, surface?))?;
        let start = if page.is_embedded() {
            Start { settings: Settings::for_embedding(), is_embedded: true, ..Start::default() }
        } else {
            Start { is_plain: page.is_plain(), ..Start::remembered() }
        };
        let display = Display { is_software: screen.gpu.is_software(), shares_device: false };
        let request = Request {
            link: page.link(),
            rate: start.settings.rate(),
            backups: start.backups.clone(),
            display,
        };
        let starting = Some((start, Worker::start(channel, request)));
        Ok(Self { starting, app: None, screen, page, title: String::new(), titled: Instant::now() })
    }

    /// Takes in a message from the worker.
    pub fn hear(&mut self, message: &[u8]) -> Result<()> {
        match self.worker().ok_or_else(|| Error::other("there is no worker"))?.hear(message)? {
            Some(Heard::Started(ui_state, theme)) => self.open(*ui_state, theme),
            Some(Heard::Ended(mut tabs, loss)) => {
                if let Some(App { controller, .. }) = &self.app {
                    // The loss will have stopped it.
                    let was_running =
                        controller.tabs().iter().any(|tab| tab.is_shown && tab.stored.bookmark.runs);
                    tabs.iter_mut().for_each(|tab| tab.stored.bookmark.runs |= tab.is_shown && was_running);
                    keep(&self.page, controller, &tabs);
                }
                self.page.restart(loss, tabs.iter().all(|tab| tab.stored.is_up_to_date || !tab.is_unsaved));
            }
            None => {}
        }
        Ok(())
    }

    /// Has the worker store its worlds and end, for when nothing can be drawn any more.
    pub fn end(&mut self) {
        self.worker().into_iter().for_each(Worker::end);
    }

    /// Returns how soon the next is due.
    pub fn take_turn(&mut self) -> Result<Duration> {
        let Some(app) = &mut self.app else { return Ok(Duration::MAX) };
        let (size, _) = app.shell.size_and_scale();
        let is_hidden = self.page.is_hidden() || size.contains(&0);
        let mut wait = app.update(is_hidden)?;
        if !is_hidden && (app.needs_drawing || !self.screen.is_ready(size)) {
            if !self.screen.is_ready(size) {
                self.screen.configure(size)?;
            }
            let (scene, textures) = app.scene();
            app.needs_drawing = self.screen.draw(size, &scene, textures)? != Frame::Shown;
            wait = if app.needs_drawing { Duration::ZERO } else { wait };
        }
        self.page.show_notice(app.latest_notice());
        self.page.set_fields(
            app.fields().iter().flat_map(|it| [it.left(), it.top(), it.right(), it.bottom()]).collect(),
        );
        if app.has_picture() {
            keep_up(&self.page, app);
            let (title, is_running) = (app.title(), app.controller.status().running);
            let is_too_soon =
                is_running && !self.title.ends_with("paused") && self.titled.elapsed() < BETWEEN_TITLES;
            if title != self.title && !is_too_soon {
                self.page.show_title(&title, is_running);
                self.title = title;
                self.titled = Instant::now();
            }
        }
        Ok(wait)
    }

    fn worker(&mut self) -> Option<&mut Worker> {
        self.starting.as_mut().map(|(_, worker)| worker).or(self.app.as_mut().map(|app| &mut app.worker))
    }

    fn open(&mut self, ui_state: UiState, theme_of_link: Option<Theme>) {
        let Some((mut start, worker)) = self.starting.take() else { return };
        start.use_theme(self.page.theme().and_then(|name| name.parse().ok()).or(theme_of_link));
        let shell = PageShell::new(self.page.clone(), self.screen.longest_side());
        shell.listen();
        let (size, _) = shell.size_and_scale();
        let context = egui::Context::default();
        self.app = Some(App::new(start, (worker, ui_state), shell, context, size, self.screen.gpu.clone()));
    }
}

/// Tells the page what its address is, what a reload is to bring back, and what closing would lose.
fn keep_up(page: &Page, app: &App<PageShell>) {
    let tabs = app.controller.tabs();
    let shown = tabs.iter().find(|tab| tab.is_shown);
    page.show_fragment(shown.and_then(|tab| tab.stored.address.as_deref()).unwrap_or_default());
    // A bookmark means nothing in an earlier copy of its world.
    let is_settled = tabs.iter().all(|tab| tab.stored.is_up_to_date);
    if is_settled {
        keep(page, &app.controller, tabs);
    }
    let has_unstored = !app.worker.is_caught_up()
        || app.controller.frames_recorded().is_some()
        || tabs.iter().any(|tab| tab.is_unsaved && !tab.stored.is_up_to_date);
    page.note_work(tabs.iter().any(|tab| tab.is_unsaved), has_unstored, is_settled);
}

fn keep(page: &Page, controller: &Controller, tabs: &[Tab]) {
    let entry = |tab: &Tab| {
        let is_following = tab.is_shown && controller.follows.is_some();
        let bookmark = Bookmark {
            camera: controller.camera_of(tab),
            follow: if is_following { tab.stored.bookmark.follow } else { Follow::Nothing },
            ..tab.stored.bookmark
        };
        tab.stored.key.clone().zip(serde_json::to_string(&bookmark).ok())
    };
    let (keys, bookmarks) = tabs.iter().filter_map(entry).unzip();
    page.keep_tabs(keys, bookmarks, &controller.settings.theme.to_string());
}
