//! The edits that building a pattern takes, on few cells and on very many.

use super::*;
use crate::cells::CellSource;
use crate::viewer::folder::{Direction, Filter};

fn of(text: &str) -> Session {
    Session::paused(World::builder().pattern(text.parse().unwrap()))
}

fn copied(session: &mut Session) -> String {
    let text = |event| if let Event::Copied(text, _) = event { Some(text) } else { None };
    session.take_events().into_iter().find_map(text).unwrap()
}

fn picked_up(session: &mut Session, text: &str) -> Arc<FloatingCells> {
    session.obey(Editing::PickUp(Source::Text(text.into())));
    let held = |event| if let Event::PickedUp(held) = event { Some(held) } else { None };
    session.take_events().into_iter().find_map(held).unwrap()
}

#[test]
fn each_way_to_paste_touches_only_the_box_of_the_paste() {
    // Far apart, the cells are edited as a tree.
    for gap in [1, 1u64 << 40] {
        let row = |session: &Session| {
            let cells =
                [0, 1, 2, 3, 4].map(|x| session.world().read(Rect::new(x, 0, 1, 1)).unwrap().get(x, 0));
            cells.map(|is_alive| if is_alive { 'o' } else { 'b' }).iter().collect::<String>()
        };
        for (blend, expected) in
            [(Blend::Or, "oobo"), (Blend::Copy, "obbo"), (Blend::Xor, "bobo"), (Blend::And, "obbb")]
        {
            let mut session = of("2o2bo!");
            let held = picked_up(&mut session, &format!("o2bo{gap}$o!"));
            assert_eq!(held.cells.is_tree(), gap > 1);
            session.obey(Editing::Paste(held.cells.clone(), (0, 0), blend, None));
            assert_eq!(row(&session), format!("{expected}o"), "{blend:?}");
            session.obey(Command::Undo);
            assert_eq!(row(&session), "oobbo");
        }
    }
}

#[test]
fn a_selection_or_all_but_it_is_advanced_alone_and_the_generation_stays() {
    let mut session = of("3o3$3o!");
    session.obey(Editing::AdvanceInside(Rect::new(0, 0, 3, 1)));
    assert_eq!(session.scene(), (0, "B3/S23".into(), vec![(1, -1), (1, 0), (1, 1), (0, 3), (1, 3), (2, 3)]));
    session.obey(Command::Undo);
    session.obey(Command::Redo);
    assert!(
        matches!(session.take_events().pop(), Some(Event::Selected(Some(it))) if it == Rect::new(0, -1, 3, 3))
    );

    session.obey(Editing::AdvanceOutside(Rect::new(0, -1, 3, 3)));
    assert_eq!(session.scene(), (0, "B3/S23".into(), (-1..5).map(|y| (1, y)).collect()));

    let mut whole = Session::paused(soup());
    whole.obey(Editing::AdvanceInside(Rect::centred(60, 40)));
    assert_eq!(whole.live_cells(), after(1));
}

#[test]
fn the_generation_is_set_without_moving_a_cell_and_reset_comes_back_to_it() {
    let mut session = Session::paused(soup());
    session.obey(Command::GoTo(10));
    session.obey(Command::SetGeneration(500));
    session.obey(Command::GoTo(503));
    assert_eq!(session.live_cells(), after(13));
    session.obey(Command::Leave(ReplaceWorld::Reset));
    assert_eq!((session.world().generation(), session.live_cells()), (500, after(10)));

    let mut session = Session::paused(soup().rule("B0/S2".parse().unwrap()));
    session.obey(Command::SetGeneration(1));
    assert!(session.complaints().contains("odd and even"));
}

#[test]
fn reset_asks_before_it_drops_edits_and_only_then() {
    let mut session = Session::paused(soup());
    session.click((0, 0));
    session.obey(Command::GoTo(5));
    session.obey(Command::Leave(ReplaceWorld::Reset));
    assert_eq!(session.world().generation(), 0);

    session.obey(Command::GoTo(5));
    session.click((1, 1));
    session.obey(Command::Leave(ReplaceWorld::Reset));
    assert!(matches!(session.take_events().pop(), Some(Event::Unsaved(ReplaceWorld::Reset))));
    assert!(session.world().generation() == 5 && session.is_unsaved());
}

#[test]
fn the_grid_changes_under_the_cells_unless_they_do_not_fit() {
    let mut session = of("bo$2bo$3o!");
    let cells = session.live_cells();
    let change = |suffix: &str| Command::SetRule(format!("B3/S23:{suffix}").parse().unwrap());
    session.obey(change("K20*,10"));
    assert_eq!((session.world().grid().unwrap(), session.live_cells()), ("K20*,10".into(), cells.clone()));
    session.obey(change("T2,9"));
    assert!(session.complaints().contains("needs at least 3x3") && session.live_cells() == cells);
}

#[test]
fn a_few_cells_in_a_vast_box_are_copied_flipped_pasted_and_undone() {
    for engine in [EngineKind::Auto, EngineKind::HashLife] {
        let mut session =
            Session::paused(World::builder().pattern(Pattern::named("r-pentomino").unwrap()).engine(engine));
        session.obey(Command::GoTo(1 << 30));
        let live = session.world().bounding_box().unwrap().unwrap();
        let cells = |session: &Session| {
            let mut cells = Vec::new();
            let mut add = |run: crate::cells::grid::Run| {
                cells.extend((run.x..).take(run.length as usize).map(|x| (x, run.y)));
                Ok(())
            };
            session.world().cells().for_each_run(&mut add).unwrap();
            std::collections::BTreeSet::from_iter(cells)
        };
        let before = cells(&session);
        session.obey(Editing::Copy(live));
        let text = copied(&mut session);

        session.obey(Editing::Turn(live, Turn::LeftRight));
        assert_eq!(
            cells(&session),
            before.iter().map(|&(x, y)| (live.x + live.right() - 1 - x, y)).collect()
        );
        assert!(session.history.memory() < 1 << 20);
        session.obey(Command::Undo);
        assert_eq!(cells(&session), before);

        let held = picked_up(&mut session, &text);
        session.obey(Editing::Paste(held.cells.clone(), (live.x, live.y), Blend::Xor, None));
        assert_eq!((session.world().population().unwrap(), session.complaints()), (0, String::new()));
    }
}

#[test]
fn more_cells_than_could_be_listed_are_edited_as_a_tree() {
    let mut session = Session::paused(World::builder().pattern(Pattern::named("gosper-glider-gun").unwrap()));
    session.obey(Command::GoTo(3_000_000_000));
    let live = session.world().bounding_box().unwrap().unwrap();
    session.obey(Editing::Turn(live, Turn::Clockwise));
    session.obey(Editing::Cut(Turn::Clockwise.area(live)));
    let text = copied(&mut session);
    assert!(text.starts_with("[M2]") && session.world().population().unwrap() == 0);
    let held = picked_up(&mut session, &text);
    session.obey(Editing::Paste(held.cells.clone(), (7, 9), Blend::Or, None));
    session.obey(Command::GoTo(3_000_000_030));
    assert_eq!(session.world().population().unwrap(), 500_000_041);
}

#[test]
fn a_sparse_selection_crosses_the_joins_as_a_packed_one_does() {
    for suffix in ["T3000,3000", "K3000*,3000", "T3000+7,3000"] {
        let mut session = on(suffix);
        [(1400, 1490), (-1499, -1499), (100, -200)].into_iter().for_each(|at| session.obey(paste_glider(at)));
        let area = Rect::new(50, 40, 2900, 2900);
        let seen = |session: &Session| {
            crate::cells::orient::read_across(session.world().cells(), session.world().surface(), area)
                .unwrap()
        };
        let before = seen(&session);
        assert!(
            selection::cut(&mut session.current, area).unwrap().is_tree()
                && before.population().unwrap() == 15
        );
        session.obey(Editing::Turn(area, Turn::Clockwise));
        assert!(seen(&session) == before.oriented(Turn::Clockwise.orientation()).unwrap(), "{suffix}");
    }
}

#[test]
fn leafing_goes_through_the_matching_patterns_of_a_folder_and_past_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a-gun.rle", "o!"),
        ("b.rle", "2o!"),
        ("c-gun.rle", "x = 1, y = 1\n%!"),
        ("D-gun.cells", "OOO\n"),
        ("e-gun.pdf", ""),
    ];
    files.into_iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut session = Session::paused(soup());
    session.obey(Command::Leave(ReplaceWorld::Open(folder.path().join("a-gun.rle"))));
    let mut open_adjacent = |direction, filter| {
        session.obey(Command::OpenAdjacentFile(direction, Filter::new(filter)));
        (session.live_cells().len(), session.complaints())
    };
    assert!(matches!(open_adjacent(Direction::Next, "gun"), (1, why) if why.contains("c-gun.rle:2")));
    assert_eq!(open_adjacent(Direction::Next, "gun"), (3, String::new()));
    assert!(matches!(open_adjacent(Direction::Next, "gun"), (3, why) if why.contains("the last pattern")));
    assert_eq!(open_adjacent(Direction::Previous, "b").0, 2);
}

#[test]
fn opening_and_saving_can_be_cancelled_and_then_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    std::fs::write(&path, "3o!").unwrap();
    let mut session = Session::paused(soup());
    for command in [Command::Save(Some(path.clone()), None), Command::Leave(ReplaceWorld::Open(path.clone()))]
    {
        assert!(session.apply(command, &mut Cancelling).unwrap_err().is_cancelled());
    }
    assert_eq!((std::fs::read_to_string(path).unwrap(), session.live_cells()), ("3o!".into(), after(0)));
}

#[test]
fn the_clipboard_opens_as_a_world_with_its_rule_and_its_notes() {
    let mut session = Session::paused(soup());
    session.obey(Command::Leave(ReplaceWorld::Text(
        "#N Row\n#O Nobody\n#C Three\nx = 3, y = 1, rule = B36/S23\n3o!".into(),
    )));
    let status = session.status().unwrap();
    assert_eq!(
        (&*status.name, status.rule.to_string(), status.extent.population),
        ("Row", "B36/S23".into(), 3)
    );
    assert_eq!(
        (status.notes.author.as_deref(), &status.notes.comments[..]),
        (Some("Nobody"), &["Three".to_owned()][..])
    );
}

#[test]
fn a_copy_keeps_the_blank_margins_of_its_selection() {
    let mut session = of("5o$5o$5o$5o!");
    session.click((11, 2));
    session.obey(Editing::Copy(Rect::new(10, 0, 3, 3)));
    let text = copied(&mut session);
    assert_eq!(text, "x = 3, y = 3, rule = B3/S23\n2$bo!\n");
    let held = picked_up(&mut session, &text);
    session.obey(Editing::Paste(held.cells.clone(), (0, 0), Blend::Copy, None));
    let cells = session.world().read(Rect::new(0, 0, 3, 3)).unwrap();
    assert!(cells.live_cells().eq([(1, 2)]));
}

#[test]
fn an_edit_that_changes_no_cell_leaves_nothing_to_save_or_undo() {
    let mut session = of("2o3b2o$2o3b2o!");
    let all = Rect::new(0, 0, 7, 2);
    let edits = [Editing::EraseOutside, Editing::AdvanceInside, Editing::AdvanceOutside];
    edits.into_iter().for_each(|edit| session.obey(edit(all)));
    session.obey(Editing::Turn(all, Turn::LeftRight));
    assert!(!session.is_unsaved() && session.history.past.is_empty());
}
