//! One frame: an update from the worker, then input, then the panels, then what to ask for next.

use super::actions::{Action, Chord, Tool};
use super::controller::{Controller, Followed, Request};
use super::folder::Filter;
use super::keyboard::Press;
use super::launch::Start;
use super::menu::OpenMenu;
use super::mouse::Mouse;
use super::screen::Scene;
use super::session::{Command, Editing, Event, ReplaceWorld, Severity, Source};
use super::settings::SettingsFile;
use super::shell::{Input, Shell};
use super::ui::{Dialog, Interface, Purpose};
use super::worker::{UiState, View, Worker};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::link::is_link;
use crate::render::Camera;
use crate::render::device::{Emphasis, Field, Look, Painter, Pane, Pool};
use crate::units::with_commas;
use egui::epaint::textures::TexturesDelta;
use egui::{Key, ViewportId};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// How often to look at a command that is taking long.
const TASK_POLL: Duration = Duration::from_millis(200);
/// A frame that comes later than this moves things no further.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

pub(super) struct App<S> {
    pub worker: Worker,
    pub controller: Controller,
    pub shell: S,
    pub has_quit: bool,
    /// Whether the scene has changed since it was last drawn.
    pub needs_drawing: bool,
    context: egui::Context,
    gpu: Arc<Gpu>,
    interface: Interface,
    settings_file: Option<SettingsFile>,
    /// Input that must wait for a dialog to open or close, or for the worker to answer.
    backlog: VecDeque<egui::Event>,
    awaits_answer: bool,
    mouse: Mouse,
    view: Option<View>,
    field: Option<Field>,
    /// The minimap's, with whether it shows activity.
    overview: Option<(Field, bool)>,
    /// For each of those, when they come through the host's memory.
    pools: [Pool; 2],
    /// The last frame of a glide that is not over.
    gliding: Option<Instant>,
    /// What the scene depends on, besides its fields and `shapes`.
    framing: Option<(Camera, Look, Option<Camera>)>,
    shapes: Vec<egui::epaint::ClippedShape>,
    textures: Textures,
}

/// egui insists that changes to its textures are applied or knowingly given up.
#[derive(Default)]
struct Textures(TexturesDelta);

impl Drop for Textures {
    fn drop(&mut self) {
        self.0.clear();
    }
}

impl<S: Shell> App<S> {
    /// `gpu` is the device that draws.
    pub fn new(
        start: Start,
        (worker, ui_state): (Worker, UiState),
        shell: S,
        context: egui::Context,
        size: [u32; 2],
        gpu: Arc<Gpu>,
    ) -> Self {
        let mut interface = Interface::new(start.is_embedded);
        interface.welcomes = start.is_plain && !start.settings.welcomed;
        start.warning.iter().for_each(|warning| interface.notify(Severity::Warning, warning));
        let mut controller = Controller::new(ui_state, start.settings, size);
        if start.is_embedded {
            controller.tool = Tool::Move;
        }
        Self {
            worker,
            controller,
            shell,
            context,
            has_quit: false,
            needs_drawing: true,
            framing: None,
            interface,
            settings_file: start.settings_file,
            gpu,
            backlog: VecDeque::new(),
            awaits_answer: false,
            mouse: Mouse::default(),
            view: None,
            field: None,
            overview: None,
            pools: Default::default(),
            gliding: None,
            shapes: Vec::new(),
            textures: Textures::default(),
        }
    }

    pub fn title(&self) -> String {
        let status = self.controller.status();
        let generation = status.generation;
        let population = status.extent.population;
        let edited = if status.unsaved { "*" } else { "" };
        let paused = if status.running { "" } else { " - paused" };
        format!(
            "torus-life - {edited}{} - generation {generation} - population {population}{paused}",
            status.name
        )
    }

    #[cfg(target_family = "wasm")]
    pub fn latest_notice(&self) -> &str {
        self.controller.outcome().map_or(self.interface.latest_notice(), |outcome| &outcome.summary)
    }

    /// Where the text fields are.
    #[cfg(target_family = "wasm")]
    pub fn fields(&self) -> &[egui::Rect] {
        &self.interface.fields
    }

    #[cfg(target_family = "wasm")]
    pub fn has_picture(&self) -> bool {
        self.field.is_some()
    }

    /// Does everything but draw, and returns how soon it should be called again.
    pub fn update(&mut self, hidden: bool) -> Result<Duration> {
        self.gpu.check()?;
        // The first frames only lay the panels out, so that a world is framed in what room they leave.
        let laid_out = self.context.cumulative_frame_nr() > 1;
        if laid_out || hidden {
            self.read_update()?;
        }
        self.serve_requests();
        if hidden {
            return Ok(Duration::MAX);
        }

        let Input { for_egui: mut input, to_open, notices, is_touch } = self.shell.take_input();
        self.backlog.extend(input.events.drain(..));
        self.interface.is_touch = is_touch;
        notices.iter().for_each(|(severity, text)| self.interface.notify(*severity, text));
        for command in to_open {
            self.controller.filter = Filter::default();
            self.controller.send(command);
        }
        input.events = self.route_input();
        let since = self.gliding.map_or(Duration::from_millis(16), |last| last.elapsed().min(LONGEST_FRAME));
        self.gliding = self.controller.glide(since.as_secs_f64()).then(Instant::now);

        let context = self.context.clone();
        let task = self.worker.task();
        let is_measuring = self.interface.is_opening_dialog();
        let output = context.run_ui(input, |ui| self.interface.show(ui, &mut self.controller, task.clone()));
        self.shell.apply(output.platform_output, self.interface.has_dialog());
        let minimap = self.interface.minimap.map(|(camera, _)| camera);
        let framing = (self.controller.navigator.camera, self.controller.look(), minimap);
        // A dialog that is still being measured is not fit to be seen.
        let shapes = if is_measuring { self.shapes.clone() } else { output.shapes };
        self.needs_drawing |= self.framing.replace(framing) != Some(framing)
            || self.shapes != shapes
            || !output.textures_delta.is_empty();
        self.textures.0.append(output.textures_delta);
        self.shapes = shapes;
        self.controller.scrub();
        self.controller.foresee();
        let acted = !self.controller.requests.is_empty();
        self.serve_requests();
        if laid_out {
            self.request_view();
        }

        let settings_wait = self.save_settings_when_due();
        let has_input = !self.backlog.is_empty() && !self.awaits_answer;
        Ok(if !laid_out || is_measuring || acted || has_input || self.gliding.is_some() {
            Duration::ZERO
        } else {
            let wanted = output
                .viewport_output
                .get(&ViewportId::ROOT)
                .map_or(Duration::MAX, |it| it.repaint_delay)
                .min(settings_wait);
            if self.worker.is_caught_up() { wanted } else { wanted.min(TASK_POLL) }
        })
    }

    pub fn scene(&mut self) -> (Scene<'_>, &mut TexturesDelta) {
        let context = &self.context;
        let look = self.controller.look();
        let pixels_per_point = context.pixels_per_point();
        let camera = self.controller.navigator.camera;
        let cells = self.field.as_ref().map(|field| Pane {
            field,
            camera,
            look,
            corner: self.interface.canvas.corner,
        });
        let minimap = self.overview.as_ref().zip(self.interface.minimap).map(
            |(&(ref field, activity), (camera, corner))| {
                let emphasis =
                    Emphasis::suiting(self.controller.status().extent.population, camera.view(), &camera);
                let look = Look { grid_lines: false, seams: false, activity, emphasis, ..look };
                Pane { field, camera, corner, look }
            },
        );
        let scene = Scene {
            background: look.theme.background(),
            panes: cells.into_iter().chain(minimap).collect(),
            shapes: context.tessellate(self.shapes.clone(), pixels_per_point),
            pixels_per_point,
        };
        (scene, &mut self.textures.0)
    }

    fn read_update(&mut self) -> Result<()> {
        let (update, pictures) = self.worker.update()?;
        self.controller.is_busy = !self.worker.is_caught_up();
        self.awaits_answer &= self.controller.is_busy;
        self.needs_drawing |= !pictures.is_empty();
        let [for_field, for_overview] = &mut self.pools;
        if let Some(field) = pictures.field {
            self.field = Some(field.into_field(&self.gpu, for_field));
        }
        if let Some(map) = pictures.overview {
            self.overview = Some((map.field.into_field(&self.gpu, for_overview), map.shows_activity));
        }
        self.controller.probed = update.probed.or(self.controller.probed);
        if let Some(ui_state) = update.ui_state {
            self.controller.receive(ui_state);
        }
        if let Some(camera) = update.followed {
            self.keep_up_with(camera);
        }
        update.events.into_iter().for_each(|event| self.observe(event));
        Ok(())
    }

    /// Takes on the camera that the worker has moved, which has the picture for it already.
    fn keep_up_with(&mut self, camera: Camera) {
        let (Some(followed), Some(view)) = (self.controller.follows, &mut self.view) else { return };
        view.camera = camera;
        let navigator = &mut self.controller.navigator;
        match followed {
            Followed::Pattern => navigator.jump(camera.resized(navigator.camera.size())),
            // The scale stays the user's.
            Followed::Ship => navigator.camera = navigator.camera.centred_with(camera),
        }
    }

    fn observe(&mut self, event: Event) {
        match self
            .controller
            .observe(event)
            .and_then(|event| self.interface.observe(event, &mut self.controller))
        {
            Some(Event::Copied(text, population)) => {
                self.shell.copy(text, format!("copied {} cells", with_commas(population)));
            }
            Some(Event::Linked(fragment, sharing)) => {
                let text = self.shell.link_text(&fragment, sharing);
                let advice = "the end of a link: paste it into torus-life, or after the address of its site";
                let what = if text.starts_with('#') { advice } else { sharing.name() };
                self.shell.copy(text, format!("copied {what}"));
            }
            Some(Event::Quit) => self.has_quit = true,
            _ => {}
        }
    }

    /// Returns how long it is until the settings are next due to be saved.
    fn save_settings_when_due(&mut self) -> Duration {
        let Some(file) = &mut self.settings_file else { return Duration::MAX };
        file.write_when_due(&self.controller.settings).unwrap_or_else(|error| {
            self.interface
                .notify(Severity::Warning, &format!("the settings will not be remembered: {error}"));
            self.settings_file = None;
            Duration::ZERO
        })
    }

    fn request_view(&mut self) {
        let view = View {
            camera: self.controller.navigator.widest(),
            overview: self.interface.minimap.map(|(camera, _)| camera),
            theme: self.controller.settings.theme,
            grid_lines: self.controller.settings.grid_lines,
            emphasis: self.controller.look().emphasis,
            follow: self.controller.follows.is_some(),
            probe: self.controller.cell_to_probe(),
        };
        if self.view.replace(view) != Some(view) {
            self.worker.look(view);
        }
    }

    /// Acts on input in the order that it came, however slow the frames, and returns what is egui's.
    fn route_input(&mut self) -> Vec<egui::Event> {
        let is_escape =
            |event: &egui::Event| matches!(event, egui::Event::Key { key: Key::Escape, pressed: true, .. });
        if let Some(escape) = self.backlog.iter().position(is_escape).filter(|_| self.awaits_answer) {
            // It must get through to cancel whatever the answer is waiting behind.
            let is_press = |event: &egui::Event| {
                use egui::Event::{Key, PointerButton};
                matches!(event, Key { pressed: true, .. } | PointerButton { pressed: true, .. })
            };
            if self.backlog.drain(..escape).any(|event| is_press(&event)) {
                let text = "Escape cancelled the keys and clicks that were waiting for the engine";
                self.interface.notify(Severity::Warning, text);
            }
            self.awaits_answer = false;
        }
        let mut for_egui = Vec::new();
        while !self.awaits_answer
            && !self.interface.is_opening_dialog()
            && let Some(event) = self.backlog.pop_front()
        {
            let key = if let egui::Event::Key { key, pressed: true, .. } = event { Some(key) } else { None };
            // egui would take a tap that is over within one frame for no more than a click, which a slider ignores.
            let ends_the_frame =
                self.interface.is_touch && matches!(event, egui::Event::PointerButton { pressed: true, .. });
            let in_popup = key == Some(Key::Escape) && self.context.any_popup_open();
            if self.interface.menu.is_some() {
                self.use_menu(event, &mut for_egui);
            } else if self.interface.has_dialog() || in_popup {
                // A list must be narrowed by what was typed before it is stepped through.
                if matches!(key, Some(Key::ArrowUp | Key::ArrowDown)) && !for_egui.is_empty() {
                    self.backlog.push_front(event);
                    break;
                }
                if let egui::Event::PointerButton { pos, pressed: true, .. } = event {
                    self.mouse.note_press_in_dialog(pos);
                }
                let is_a_click = matches!(event, egui::Event::PointerButton { pressed: false, .. });
                for_egui.push(event);
                // These may move the focus or close the dialog, which changes whom the rest is for.
                if is_a_click
                    || matches!(
                        key,
                        Some(Key::Enter | Key::Escape | Key::Tab | Key::ArrowUp | Key::ArrowDown)
                    )
                {
                    break;
                }
            } else if !self.use_key(&event) {
                self.mouse.handle(&event, &self.context, &self.interface.canvas, &mut self.controller);
                for_egui.push(event);
            }
            self.serve_requests();
            if ends_the_frame {
                break;
            }
        }
        for_egui
    }

    fn use_menu(&mut self, event: egui::Event, for_egui: &mut Vec<egui::Event>) {
        match event {
            egui::Event::Key { key, pressed: true, modifiers, .. } => {
                // What the key types must not reach a dialog that it opens.
                self.backlog.pop_front_if(|next| matches!(next, egui::Event::Text(_)));
                if let Some(action @ Action::OpenMenu(_)) =
                    Chord::of(key, modifiers).and_then(Chord::action).filter(|_| modifiers.alt)
                {
                    return self.controller.perform(action);
                }
                self.interface.menu =
                    self.interface.menu.and_then(|menu| menu.press(key, &mut self.controller));
            }
            egui::Event::Key { .. } | egui::Event::Text(_) => {}
            egui::Event::WindowFocused(false) => self.interface.menu = None,
            other => for_egui.push(other),
        }
    }

    /// Returns whether the event was from the keyboard, which outside dialogs is never egui's.
    fn use_key(&mut self, event: &egui::Event) -> bool {
        let action = match *event {
            egui::Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                // Taken with its key, so that it cannot end up in a dialog that the key opens.
                let text = self.backlog.pop_front_if(|next| matches!(next, egui::Event::Text(_)));
                let typed = text.as_ref().and_then(typed_character);
                Press { label: key, place: physical_key, modifiers, typed }.action()
            }
            egui::Event::Text(_) => typed_character(event).map(Chord::Typed).and_then(Chord::action),
            egui::Event::Paste(ref text) => {
                self.paste(text.as_str().into());
                None
            }
            _ => return false,
        };
        if let Some(action) = action.filter(|action| !self.interface.is_embedded || action.only_shows()) {
            self.interface.welcomes &= action != Action::Cancel;
            self.controller.perform(action);
        }
        true
    }

    fn serve_requests(&mut self) {
        while !self.controller.requests.is_empty() {
            match self.controller.requests.remove(0) {
                Request::Worker(command) => {
                    self.awaits_answer |= self.controller.must_wait_for(&command);
                    self.controller.is_busy = true;
                    self.worker.send(command);
                }
                Request::Notice(severity, text) => self.interface.notify(severity, &text),
                Request::Window(action) => {
                    if let Err(error) = self.perform(action) {
                        self.interface.notify(Severity::Error, &error.to_string());
                    }
                }
            }
        }
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            _ if self.shell.perform(action) => {}
            Action::OpenMenu(place) => {
                self.controller.let_go();
                self.interface.menu = Some(OpenMenu::at(place).on_first(&self.controller));
            }
            Action::Paste | Action::OpenClipboard => match self.shell.clipboard_text(action)? {
                Some(text) if action == Action::Paste => self.paste(text.into()),
                Some(text) => self.controller.send(Command::Leave(ReplaceWorld::Text(text.into()))),
                None => {}
            },
            Action::Screenshot => {
                let Some(field) = &self.field else { return Ok(()) };
                let camera = self.controller.navigator.camera;
                let pixels = Painter::capture(&self.gpu, field, camera, self.controller.look())?;
                let dialog = Dialog::files(Purpose::Screenshot(camera.size(), pixels), &self.controller);
                self.interface.open(dialog, &mut self.controller);
            }
            _ => self.interface.open_for(action, &mut self.controller),
        }
        Ok(())
    }

    /// A link is a whole world, so it is opened.
    fn paste(&mut self, text: Arc<str>) {
        if is_link(&text) {
            self.controller.send(Command::Leave(ReplaceWorld::Text(text)));
        } else {
            self.controller.send(Editing::PickUp(Source::Text(text)));
        }
    }
}

impl<S> Drop for App<S> {
    fn drop(&mut self) {
        // There is no window left to report a failure in.
        _ = self.settings_file.as_mut().map(|file| file.write(&self.controller.settings));
    }
}

fn typed_character(event: &egui::Event) -> Option<char> {
    if let egui::Event::Text(text) = event { text.chars().next() } else { None }
}
