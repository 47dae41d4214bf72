//! The worker's end. `crates/web/site/simulation-worker.js` gives it its turns, and `inbox.js` its messages.

use super::message::{FromWorker, Request, ToWorker, Update, decode, encode};
use crate::cells::pending::Pending;
use crate::engine::EngineKind;
use crate::error::Result;
use crate::gpu::browser::webgpu;
use crate::link::Link;
use crate::render::device::HostField;
use crate::viewer::session::Opening;
use crate::viewer::worker::mailbox::{Mailbox, RemoteWindow, RunningCommand};
use crate::viewer::worker::simulation::Simulation;
use parking_lot::Mutex;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// One is being drawn while the next is on its way. Any more would only be late.
const MOST_UNSEEN: usize = 2;
const BETWEEN_PROGRESS_REPORTS: Duration = Duration::from_millis(50);

#[wasm_bindgen(raw_module = "./inbox.js")]
extern "C" {
    #[wasm_bindgen(js_name = nextMessage)]
    fn next_message() -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = isWorkOnItsWay)]
    fn is_work_on_its_way() -> bool;
    #[wasm_bindgen(js_name = isStopOnItsWay)]
    fn is_stop_on_its_way() -> bool;
    #[wasm_bindgen(js_name = reply)]
    fn post(message: Vec<u8>);
}

/// Takes in the messages that have come, and does the work that is due. Returns how soon there will be more.
pub fn take_turn() -> Option<Duration> {
    thread_local!(static SERVER: RefCell<Option<Server>> = const { RefCell::new(None) });
    let mut server = SERVER.take();
    let outcome = serve(&mut server);
    // Whatever else has gone wrong then follows from that.
    let loss = webgpu().and_then(|gpu| gpu.check().err());
    match (loss, outcome) {
        (Some(loss), _) => end(server, Some(loss.to_string())),
        (None, Err(error)) => send(&FromWorker::Failed(error.to_string())),
        (None, Ok(())) => {
            let due = server.as_ref().and_then(|server| server.simulation.due());
            SERVER.set(server);
            return due.map(|due| due.saturating_duration_since(Instant::now()));
        }
    }
    None
}

fn serve(server: &mut Option<Server>) -> Result<()> {
    while let Some(message) = next_message() {
        match (decode(&message)?, server.as_mut()) {
            (ToWorker::Start(request), _) => *server = Some(Server::start(request)?),
            (ToWorker::End, _) => end(server.take(), None),
            (ToWorker::Command(command), Some(server)) => server.mailbox.send(command),
            (ToWorker::Look(view), Some(server)) => server.mailbox.look(view),
            (ToWorker::Seen(count), Some(server)) => server.unseen -= count,
            (_, None) => {}
        }
    }
    let Some(server) = server else { return Ok(()) };
    server.send_updates()?;
    server.simulation.step();
    server.send_updates()
}

fn end(server: Option<Server>, loss: Option<String>) {
    send(&FromWorker::Ended(server.map(|server| server.simulation.end()).unwrap_or_default(), loss));
}

fn send(message: &FromWorker) {
    post(encode(message));
}

struct Server {
    simulation: Simulation,
    mailbox: Arc<Mailbox>,
    /// Those whose pictures are on their way from the device.
    updates: VecDeque<Update<Pending<Arc<HostField>>>>,
    /// The updates that the page has yet to take, with those.
    unseen: usize,
}

impl Server {
    fn start(request: Request) -> Result<Self> {
        let Link { mut world, showing } = request.link.parse()?;
        world.engine.gpu = webgpu();
        if world.engine.kind == EngineKind::Gpu && world.engine.gpu.is_none() {
            world.engine.kind = EngineKind::Auto;
        }
        let theme = showing.theme;
        let (rate, backups) = (Some(request.rate), request.backups);
        let opening = Opening { world, showing, rate, backups, ..Opening::default() };
        let mailbox = Arc::new(Mailbox::for_remote(Page::default()));
        let (simulation, ui_state) = Simulation::start(opening, request.display, mailbox.clone())?;
        send(&FromWorker::Started(ui_state, theme));
        Ok(Self { simulation, mailbox, updates: VecDeque::new(), unseen: 0 })
    }

    fn send_updates(&mut self) -> Result<()> {
        let gpu = webgpu();
        gpu.iter().try_for_each(|gpu| gpu.check())?;
        if self.unseen < MOST_UNSEEN
            && let (update, pictures) = self.mailbox.take_update()
            && !(update.is_empty() && pictures.is_empty())
        {
            let overview = pictures
                .overview
                .map(|map| map.field.ask_on_host(gpu.as_ref()).map(|it| (it, map.shows_activity)));
            self.updates.push_back(Update {
                update,
                field: pictures.field.map(|field| field.ask_on_host(gpu.as_ref())).transpose()?,
                overview: overview.transpose()?,
                commands: self.mailbox.commands_heard_of(),
            });
            self.unseen += 1;
        }
        while let Some(Update { update, field, overview, commands }) = self.updates.pop_front_if(is_ready) {
            let field = field.map(Pending::collect).transpose()?;
            let overview =
                overview.map(|(field, shows)| field.collect().map(|it| (it, shows))).transpose()?;
            send(&FromWorker::Update(Update { update, field, overview, commands }));
        }
        Ok(())
    }
}

/// One that has failed is ready to say so.
fn is_ready(update: &mut Update<Pending<Arc<HostField>>>) -> bool {
    let mut fields = update.field.iter_mut().chain(update.overview.as_mut().map(|(field, _)| field));
    fields.all(|field| field.is_ready().unwrap_or(true))
}

#[derive(Default)]
struct Page {
    progress_reported: Mutex<Option<Instant>>,
}

impl RemoteWindow for Page {
    fn has_sent_more(&self) -> bool {
        is_work_on_its_way()
    }

    fn has_sent_a_stop(&self) -> bool {
        is_stop_on_its_way()
    }

    fn show_task(&self, task: Option<&RunningCommand>) {
        let mut reported = self.progress_reported.lock();
        let is_progress = task.is_some_and(|task| task.progress.is_some());
        if !is_progress || reported.is_none_or(|time| time.elapsed() > BETWEEN_PROGRESS_REPORTS) {
            *reported = is_progress.then(Instant::now);
            send(&FromWorker::Task(
                task.map(|task| (task.name.to_string(), task.started.elapsed(), task.progress)),
            ));
        }
    }
}
