//! Commands in, cells and events out, with no window.

mod background;
mod patterns;
mod states;

use super::clip::Clip;
use super::*;
use crate::cells::grid::Grid;
use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::rule::RuleSpec;
use crate::space::Rect;
use crate::space::Topology;
use crate::testing::{GLIDER, seeded};
use proptest::prelude::*;
use std::sync::Arc;

struct Cancelling;

impl Observer for Cancelling {
    fn is_cancelled(&mut self) -> bool {
        true
    }
}

impl Session {
    pub(in crate::viewer) fn paused(world: WorldBuilder) -> Self {
        Self::open(Opening { world, ..Opening::default() }).unwrap()
    }

    /// Carries out a command, and finishes any jump that it starts.
    pub(in crate::viewer) fn obey(&mut self, command: impl Into<Command>) {
        if let Err(error) = self.apply(command.into(), &mut ()) {
            self.outbox.notify(Severity::Error, error);
        }
        while self.is_stepping() {
            self.tick(Duration::from_secs(1), &|| false);
        }
    }

    pub(in crate::viewer) fn finish_background_tasks(&mut self) {
        while let Some(due) = self.background_tasks_due() {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            self.poll_background_tasks();
        }
    }

    pub(in crate::viewer) fn live_cells(&self) -> Vec<Cell> {
        let live = self.world().bounding_box().unwrap();
        live.map_or(Vec::new(), |live| self.world().cells().read(live).unwrap().live_cells().collect())
    }

    fn click(&mut self, cell: Cell) {
        self.obey(Editing::PenDown(cell, 1, Figure::Freehand));
        self.obey(Editing::PenUp);
    }

    fn complaints(&mut self) -> String {
        let complaint = |event| match event {
            Event::Notice(Severity::Warning | Severity::Error, text) => Some(text),
            _ => None,
        };
        self.take_events().into_iter().filter_map(complaint).collect()
    }

    fn scene(&self) -> (u64, String, Vec<Cell>) {
        (self.world().generation(), self.world().rule().to_string(), self.live_cells())
    }
}

fn grid(size: &str, topology: Topology) -> WorldBuilder {
    World::builder().size(size.parse().unwrap()).topology(topology)
}

fn soup() -> WorldBuilder {
    grid("60x40", Topology::Torus).soup(0.4, 1)
}

fn after(generations: u64) -> Vec<Cell> {
    let mut session = Session::paused(soup());
    session.current.advance_while(generations, |_| true).unwrap();
    session.live_cells()
}

fn paste(cells: Grid, corner: Cell, blend: Blend) -> Editing {
    Editing::Paste(Arc::new(Clip::Packed(cells)), corner, blend, None)
}

fn paste_glider(corner: Cell) -> Editing {
    paste(Grid::from_cells(&GLIDER).unwrap(), corner, Blend::Or)
}

const RESET: Command = Command::Discard(ReplaceWorld::Reset);

#[test]
fn a_stroke_has_no_gaps_crosses_the_seam_and_is_one_undo() {
    let mut session = Session::paused(grid("10", Topology::Torus));
    [
        Editing::PenDown((3, 0), 1, Figure::Freehand),
        Editing::PenTo((6, 3)),
        Editing::PenTo((6, 5)),
        Editing::PenUp,
    ]
    .into_iter()
    .for_each(|command| session.obey(command));
    let stroke = [(-4, -5), (3, 0), (4, 1), (-5, 2), (-4, 3), (-4, 4)];
    assert_eq!(session.live_cells(), stroke);

    // Begun on a live cell, it erases, and leaves dead cells dead.
    [Editing::PenDown((-4, 3), 1, Figure::Freehand), Editing::PenTo((-4, 6)), Editing::PenUp]
        .into_iter()
        .for_each(|it| session.obey(it));
    assert_eq!(session.live_cells(), stroke[1..4]);
    session.obey(Command::Undo);
    assert_eq!(session.live_cells(), stroke);
    session.obey(Command::Undo);
    assert_eq!(session.live_cells(), []);
}

#[test]
fn a_running_world_waits_for_the_pen_and_then_runs_on() {
    let mut session = Session::paused(grid("10", Topology::Torus));
    session.obey(Command::RunOrStop);
    session.obey(Editing::PenDown((0, 0), 1, Figure::Freehand));
    assert!(session.due().is_none() && session.live_cells() == [(0, 0)]);
    session.obey(Editing::PenUp);
    assert!(session.due().is_some());
}

#[test]
fn cut_and_paste_wrap_round_a_torus_and_are_refused_past_a_plane() {
    let mut session = Session::paused(grid("10", Topology::Torus));
    session.obey(paste_glider((3, 4)));
    assert_eq!(session.live_cells(), [(-5, -5), (-5, -4), (3, -4), (4, -4), (4, 4)]);
    session.obey(Editing::Cut(Rect::new(-7, -6, 3, 3)));
    let copied = |event| if let Event::Copied(text, _) = event { Some(text) } else { None };
    assert!(session.take_events().into_iter().find_map(copied).unwrap().ends_with("bo$2bo$3o!\n"));
    assert_eq!(session.live_cells(), []);

    let mut session = Session::paused(grid("10", Topology::Plane));
    session.obey(paste_glider((3, 0)));
    assert!(session.complaints().contains("past the edge") && session.live_cells().is_empty());
}

fn on(suffix: &str) -> Session {
    Session::paused(World::builder().grid(suffix).unwrap())
}

#[test]
fn a_stroke_comes_back_in_where_the_join_leads() {
    let leaving = [(1, -5), (1, -4)];
    for (suffix, arriving) in [
        ("T0,10", [(1, 3), (1, 4)]),
        ("T10+3,10", [(-2, 3), (-2, 4)]),
        ("K10*,10", [(-2, 3), (-2, 4)]),
        ("K10*+1,10", [(-3, 3), (-3, 4)]),
        ("C10,10", [(-2, 3), (-2, 4)]),
        ("S10", [(-5, 1), (-4, 1)]),
    ] {
        let mut session = on(suffix);
        [Editing::PenDown((1, -4), 1, Figure::Freehand), Editing::PenTo((1, -7)), Editing::PenUp]
            .into_iter()
            .for_each(|command| session.obey(command));
        assert_eq!(session.live_cells(), [leaving, arriving].concat(), "{suffix}");
        session.obey(Command::Undo);
        assert_eq!(session.live_cells(), [], "{suffix}");
    }
}

#[test]
fn a_glider_pasted_across_any_join_flies_on_and_is_copied_whole() {
    for suffix in ["T0,20", "T20+3,20", "K20*,20", "K20*+1,20", "K20,20*", "C20,20", "S20"] {
        let mut session = on(suffix);
        session.obey(paste_glider((2, 8)));
        session.obey(Command::GoTo(4));
        session.obey(Editing::Cut(Rect::new(3, 9, 3, 3)));
        let copied = |event| if let Event::Copied(text, _) = event { Some(text) } else { None };
        let text = session.take_events().into_iter().find_map(copied).unwrap();
        assert!(text.ends_with("bo$2bo$3o!\n") && session.live_cells().is_empty(), "{suffix}: {text}");
    }
}

#[test]
fn a_selection_over_a_pole_can_be_erased_but_not_turned() {
    let mut session = on("S10");
    session.click((-5, -5));
    session.obey(Editing::Turn(Rect::new(-6, -6, 3, 3), Turn::LeftRight));
    assert!(session.complaints().contains("some cells twice"));
    session.obey(Editing::Erase(Rect::new(-6, -6, 3, 3)));
    assert_eq!(session.live_cells(), []);
}

#[test]
fn a_selection_turns_about_its_middle() {
    let mut session = Session::paused(World::builder().pattern("3o$o!".parse().unwrap()));
    let start = session.live_cells();
    let mut area = Rect::new(0, 0, 3, 2);
    for (turn, expected) in [
        (Turn::Clockwise, vec![(0, 0), (1, 0), (1, 1), (1, 2)]),
        (Turn::LeftRight, vec![(0, 0), (1, 0), (0, 1), (0, 2)]),
        (Turn::Anticlockwise, vec![(0, 0), (0, 1), (1, 1), (2, 1)]),
        (Turn::TopBottom, start),
    ] {
        session.obey(Editing::Turn(area, turn));
        area = turn.area(area);
        assert_eq!(session.live_cells(), expected, "{turn:?}");
    }
}

#[test]
fn any_generation_can_be_gone_back_to_and_a_cancelled_replay_changes_nothing() {
    let mut session = Session::paused(soup());
    session.obey(Command::GoTo(100));
    session.obey(Command::StepBack);
    assert_eq!(session.live_cells(), after(99));
    session.click((0, 0));
    session.obey(Command::GoTo(120));
    let before = session.scene();
    session.obey(Command::GoTo(30));
    assert_eq!((session.world().generation(), session.live_cells()), (30, after(30)));
    assert!(session.complaints().contains("has undone later edits"));
    (0..3).for_each(|_| session.obey(Command::Redo));
    assert_eq!(session.scene(), before);

    let mut session = Session::paused(soup().engine(EngineKind::Reference));
    session.obey(Command::GoTo(9));
    session.apply(Command::StepBack, &mut Cancelling).unwrap();
    assert_eq!((session.world().generation(), session.live_cells()), (9, after(9)));
}

#[test]
fn reset_returns_to_the_start_as_it_was_drawn() {
    let mut session = Session::paused(soup());
    session.click((0, 0));
    let drawn = session.scene();
    session.obey(Command::GoTo(50));
    session.obey(RESET);
    assert_eq!(session.scene(), drawn);
}

#[test]
fn the_history_keeps_to_its_budget_and_says_what_it_cannot_undo() {
    let mut session = Session::paused(grid("256", Topology::Torus));
    session.history.budget = 40_000;
    for _ in 0..12 {
        session.obey(Editing::Fill(Rect::centred(256, 256), None));
        session.obey(Command::NextGeneration);
        assert!(session.history.memory() <= 40_000);
    }
    session.obey(Command::GoTo(0));
    assert!(session.complaints().contains("the history goes back only to generation"));
    session.history.budget = 100;
    session.obey(Editing::Fill(Rect::centred(256, 256), None));
    assert!(session.complaints().contains("too large to undo"));
}

#[test]
fn edits_are_not_left_without_asking_and_a_bad_file_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [bad, saved] = ["bad.rle", "saved.rle"].map(|name| folder.path().join(name));
    std::fs::write(&bad, "x = 1, y = 1\n%!").unwrap();
    let mut session = Session::paused(soup());
    session.click((0, 0));
    let edited = session.scene();

    session.obey(Command::Leave(ReplaceWorld::Quit));
    assert!(matches!(session.take_events().pop(), Some(Event::Unsaved(ReplaceWorld::Quit))));
    session.obey(Command::Discard(ReplaceWorld::Open(bad)));
    assert!(session.complaints().contains("bad.rle:2: unexpected character"));
    session.obey(Command::Save(Some(folder.path().join("missing/a.rle")), Some(ReplaceWorld::Quit)));
    assert!(matches!(session.take_events()[..], [Event::Notice(Severity::Error, _)]));
    assert_eq!(session.scene(), edited);

    session.obey(Command::Save(Some(saved.clone()), None));
    session.obey(Command::Leave(ReplaceWorld::Quit));
    assert!(matches!(session.take_events().pop(), Some(Event::Closed { quits: true })));
    assert_eq!(Session::paused(World::builder().pattern(Pattern::open(saved).unwrap())).scene(), edited);
}

#[test]
fn a_world_counts_as_saved_only_while_a_file_holds_it_and_no_other_world_takes_that_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::paused(soup());
    session.files.output = Some(folder.path().join("out.rle"));
    session.click((0, 0));
    session.obey(Command::Save(None, None));
    session.obey(Command::SetRule("HighLife".parse().unwrap()));
    assert!(!session.is_unsaved());
    session.click((1, 1));
    session.obey(Command::Save(None, None));
    assert!(!session.is_unsaved());
    session.obey(Command::Undo);
    assert!(session.is_unsaved());

    session.obey(Command::Save(Some(folder.path().join("lossy.cells")), Some(ReplaceWorld::Quit)));
    assert!(!session.take_events().iter().any(|event| matches!(event, Event::Closed { .. })));
    session.obey(Command::Discard(ReplaceWorld::Reseed));
    session.obey(Command::Save(None, None));
    assert!(matches!(session.take_events().pop(), Some(Event::NeedsPath(None))));
}

#[test]
fn a_world_is_unsaved_until_a_file_holds_its_rule() {
    let folder = tempfile::tempdir().unwrap();
    for (rule, name, is_unsaved) in
        [("HighLife", "a.cells", true), ("HighLife", "a.rle", false), ("Life", "b.cells", false)]
    {
        let mut session = Session::paused(World::builder().rule(rule.parse().unwrap()));
        session.click((5, 5));
        session.obey(Command::Save(Some(folder.path().join(name)), None));
        assert_eq!(session.is_unsaved(), is_unsaved, "{rule} as {name}");
    }
}

#[test]
fn a_world_as_it_was_opened_is_unsaved_once_its_file_has_been_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let [file, output] = ["a.rle", "out.rle"].map(|name| folder.path().join(name));
    std::fs::write(&file, "x = 3, y = 1\n3o!").unwrap();
    let mut session = Session::paused(soup());
    session.files.output = Some(output.clone());
    session.obey(Command::Leave(ReplaceWorld::Open(file)));
    assert!(!session.is_unsaved());
    session.click((5, 5));
    let same_file = folder.path().join("..").join(folder.path().file_name().unwrap()).join("a.rle");
    session.obey(Command::Save(Some(same_file), None));
    session.obey(Command::Undo);
    assert!(session.is_unsaved());

    session.obey(Command::Discard(ReplaceWorld::Reseed));
    assert_eq!(session.status().unwrap().path, Some(output));
}

#[test]
fn the_cells_stay_when_the_engine_changes_or_cannot() {
    let mut session = Session::paused(soup());
    for kind in [EngineKind::Gpu, EngineKind::Reference, EngineKind::Cpu] {
        session.obey(Command::SetEngine(kind));
        session.obey(Command::NextGeneration);
        assert_eq!(session.world().engine(), kind);
    }
    session.obey(Command::SetEngine(EngineKind::HashLife));
    assert!(session.complaints().contains("only on the unbounded plane"));
    session.obey(Command::GoTo(1));
    assert_eq!((session.world().engine(), session.live_cells()), (EngineKind::Cpu, after(1)));
}

#[test]
fn an_engine_that_cannot_start_is_refused_with_the_reason() {
    let mut session = Session::paused(soup().engine(EngineKind::Cpu).adapter("no such card"));
    session.obey(Command::GoTo(5));
    session.obey(Command::SetEngine(EngineKind::Gpu));
    let complaint = session.complaints();
    assert!(
        complaint.starts_with("the world stays on cpu: ") && complaint.contains("no such card"),
        "{complaint}"
    );
    assert_eq!(session.status().unwrap().chosen_engine, EngineKind::Cpu);
    assert_eq!(session.live_cells(), after(5));
}

#[test]
fn the_chosen_engine_outlasts_every_world_that_it_can_run() {
    let mut session = Session::paused(World::builder().pattern(Pattern::named("glider").unwrap()));
    session.obey(Command::GoTo(4));
    session.obey(Command::SetEngine(EngineKind::HashLife));
    for command in [RESET, Command::Clear, Command::Leave(ReplaceWorld::Reseed), Command::Undo] {
        session.obey(command);
        assert_eq!(session.status().unwrap().chosen_engine, EngineKind::HashLife);
    }
    assert_eq!(session.complaints(), "");
    let (rule, size) = ("Life".parse().unwrap(), "60x40".parse().unwrap());
    session.obey(Command::Discard(ReplaceWorld::New { rule, size, density: 0.4, seed: 1 }));
    assert!(session.complaints().starts_with("the engine is now auto, and not hashlife: it cannot"));
    assert_eq!(session.live_cells(), after(0));
}

#[test]
fn generations_after_a_change_of_engine_are_replayed_on_the_new_one() {
    let mut session = Session::paused(soup().engine(EngineKind::Reference));
    session.obey(Command::GoTo(2));
    session.obey(Command::SetEngine(EngineKind::Cpu));
    session.obey(Command::GoTo(9));
    assert_eq!(session.history.latest(session.current.state().epoch, 8).unwrap().engine(), EngineKind::Cpu);
}

#[test]
fn steps_grow_exponentially_on_the_unbounded_plane() {
    let mut session = Session::paused(World::builder().pattern(Pattern::named("glider").unwrap()));
    session.obey(Command::SetSpeed(Speed::default()));
    session.obey(Command::ChangeSpeed(32));
    session.obey(Command::NextStep);
    assert_eq!(session.live_cells(), GLIDER.map(|(x, y)| (x + (1 << 30), y + (1 << 30))));
    session.obey(Command::Undo);
    assert_eq!(session.live_cells(), GLIDER);
}

fn any_change() -> impl Strategy<Value = Command> {
    let cell = || (-12..12i64, -12..12i64);
    let area =
        || (cell(), 1..9u64, 1..9u64).prop_map(|((x, y), width, height)| Rect::new(x, y, width, height));
    prop_oneof![
        2 => cell().prop_map(|cell| Editing::PenDown(cell, 1, Figure::Freehand)).prop_map_into(),
        2 => cell().prop_map(paste_glider).prop_map_into(),
        2 => area().prop_map(Editing::Erase).prop_map_into(),
        2 => area().prop_map(|area| Editing::Turn(area, Turn::Clockwise)).prop_map_into(),
        1 => (area(), cell()).prop_map(|(area, by)| Editing::Shift(area, by)).prop_map_into(),
        1 => area().prop_map(Editing::AdvanceInside).prop_map_into(),
        1 => area().prop_map(Editing::AdvanceOutside).prop_map_into(),
        1 => area().prop_map(Editing::EraseOutside).prop_map_into(),
        1 => area().prop_map(|area| Editing::Fill(area, Some((0.5, Mirrors::Both)))).prop_map_into(),
        1 => (0..9u64).prop_map(Command::SetGeneration),
        4 => Just(Command::NextGeneration),
        1 => Just(Command::Clear),
        1 => Just(RESET),
        1 => crate::testing::any_rule().prop_map(|rule| Command::SetRule(RuleSpec { rule, surface: None })),
    ]
}

proptest! {
    #![proptest_config(seeded(90))]

    #[test]
    fn undo_and_redo_retrace_any_changes(
        suffix in prop::sample::select(&[
            "T16,16", "P16,16", "T0,0", "T0,16", "P16,0", "T16,16+5", "K16*+1,16", "C16,16", "S16",
        ]),
        changes in prop::collection::vec(any_change(), 1..14),
    ) {
        let mut session = Session::paused(World::builder().grid(suffix)?.size("16".parse()?).soup(0.4, 1));
        let mut moments = vec![session.scene()];
        for change in changes {
            session.obey(change);
            session.obey(Editing::PenUp);
            prop_assert_eq!(session.status()?.extent.population, session.live_cells().len() as u128);
            // A command that was refused, or had nothing to do, leaves nothing to undo.
            if session.history.past.len() == moments.len() {
                moments.push(session.scene());
            }
            prop_assert_eq!(&session.scene(), moments.last().unwrap());
        }
        for moment in moments.iter().rev().skip(1) {
            session.obey(Command::Undo);
            prop_assert_eq!(&session.scene(), moment);
        }
        for moment in &moments[1..] {
            session.obey(Command::Redo);
            prop_assert_eq!(&session.scene(), moment);
        }
    }
}
