//! Editing cells that have more than two states.

use super::*;
use crate::cells::CellSource;
use crate::rule::Rule;
use crate::testing::jumble;

const AREA: Rect = Rect::new(-4, -3, 7, 5);

fn under(rule: &str) -> Session {
    let mut session = Session::paused(grid("12", Topology::Torus).rule(rule.parse::<Rule>().unwrap()));
    let cells = jumble(AREA, session.world().rule().states());
    session.obey(paste(cells, (AREA.x, AREA.y), Blend::Or));
    session
}

fn cells(session: &Session) -> Grid {
    session.world().read(session.world().surface().area).unwrap()
}

fn set_rule(text: &str) -> Command {
    Command::SetRule(text.parse::<RuleSpec>().unwrap())
}

#[test]
fn a_stroke_paints_over_other_states_and_erases_from_its_own() {
    let mut session = under("LifeSuper");
    let before = cells(&session);
    for expected in [25, 0] {
        session.obey(Editing::PenDown((-5, 0), 25, Figure::Freehand));
        session.obey(Editing::PenTo((4, 0)));
        let after = cells(&session);
        for (x, y) in after.area().positions() {
            let is_drawn = y == 0 && (-5..=4).contains(&x);
            assert_eq!(after.state(x, y), if is_drawn { expected } else { before.state(x, y) });
        }
    }
}

#[test]
fn turns_keep_every_state_and_each_edit_is_undone() {
    for rule in ["Star Wars", "LifeHistory", "/2/256"] {
        let mut session = under(rule);
        let before = cells(&session);
        assert!(before.read(AREA).unwrap() == jumble(AREA, session.world().rule().states()));
        for turn in [Turn::Clockwise, Turn::LeftRight] {
            session.obey(Editing::Turn(AREA, turn));
            let turned = Clip::Packed(before.read(AREA).unwrap()).turned(turn).unwrap();
            assert!(cells(&session) == turned.read(before.area()).unwrap(), "{rule}");
            session.obey(Command::Undo);
        }
        for (edit, highest) in [(Editing::Fill(AREA, None), 1), (Editing::Erase(AREA), 0)] {
            session.obey(edit);
            let after = cells(&session);
            assert_eq!(AREA.positions().map(|(x, y)| after.state(x, y)).max(), Some(highest));
            session.obey(Command::Undo);
            assert!(cells(&session) == before, "{rule}");
        }
        assert_eq!(session.complaints(), "");
    }
}

#[test]
fn a_change_of_rule_keeps_the_states_that_it_can_and_warns_of_the_rest() {
    let cases: [(_, _, &[u8], _); 7] = [
        ("Star Wars", "Fireworks:P14,14", &[0, 1, 2, 3], ""),
        ("Star Wars", "Brian's Brain", &[0, 1, 2, 0], "dying"),
        ("Star Wars", "Life:T0,0", &[0, 1, 0, 0], "dying"),
        ("Star Wars", "LifeHistory", &[0, 1, 0, 0], "dying"),
        ("LifeHistory", "LifeSuper", &[0, 1, 2, 3, 4, 5, 6], ""),
        ("LifeHistory", "Life", &[0, 1, 0, 1, 0, 1, 0], "marks"),
        ("LifeHistory", "Fireworks", &[0, 1, 0, 1, 0, 1, 0], "marks"),
    ];
    for (from, to, becomes, warning) in cases {
        let mut session = under(from);
        let before = cells(&session);
        session.obey(set_rule(to));
        let after = session.world().read(AREA).unwrap();
        let is_right = |(x, y)| after.state(x, y) == becomes[usize::from(before.state(x, y))];
        assert!(AREA.positions().all(is_right), "{from} to {to}");
        let complaints = session.complaints();
        assert!(complaints.contains(warning) && complaints.is_empty() == warning.is_empty(), "{complaints}");
        session.obey(Command::Undo);
        assert!(cells(&session) == before, "{from} to {to}");
    }
}

#[test]
fn hashlife_goes_on_under_a_rule_with_states() {
    let glider = World::builder().pattern(Pattern::named("glider").unwrap());
    let mut session = Session::paused(glider.engine(EngineKind::HashLife));
    session.obey(set_rule("Star Wars"));
    assert_eq!((&*session.complaints(), session.world().engine()), ("", EngineKind::HashLife));
    assert_eq!((session.world().rule().states(), session.live_cells().len()), (4, 5));
}

#[test]
fn choosing_hashlife_drops_no_marks() {
    let mut session =
        Session::paused(World::builder().pattern("x = 3, y = 1, rule = LifeHistory\nADF!".parse().unwrap()));
    session.obey(Command::SetEngine(EngineKind::HashLife));
    assert_eq!(session.world().engine(), EngineKind::HashLife);
    let row = session.world().read(Rect::new(0, 0, 3, 1)).unwrap();
    assert_eq!([0, 1, 2].map(|x| row.state(x, 0)), [1, 4, 6]);
}

#[test]
fn states_come_back_from_the_clipboard_and_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    for rule in ["Star Wars", "LifeHistory"] {
        let mut session = under(rule);
        let before = cells(&session);
        session.obey(Command::Save(Some(folder.path().join("a.cells")), None));
        assert!(session.complaints().contains("two states") && session.is_unsaved());
        session.obey(Command::Save(Some(folder.path().join("a.rle")), None));

        session.obey(Editing::Cut(AREA));
        let copied = |event| if let Event::Copied(text, _) = event { Some(text) } else { None };
        let pattern: Pattern = session.take_events().into_iter().find_map(copied).unwrap().parse().unwrap();
        let states =
            |grid: Grid| grid.runs_with_states().map(|(run, state)| (run.length, state)).collect::<Vec<_>>();
        let pasted = pattern.read(pattern.bounding_box().unwrap().unwrap()).unwrap();
        assert_eq!((states(pasted), session.live_cells()), (states(before.clone()), vec![]));

        session.obey(Command::Discard(ReplaceWorld::Open(folder.path().join("a.rle"))));
        assert!(cells(&session) == before, "{rule}");
    }
}
