//! Whose name is on a world.

use super::*;
use crate::cells::pattern::Notes;
use crate::viewer::session::{ReplaceWorld, Sharing};

fn gun() -> Rig {
    Rig::new(World::builder().pattern(Pattern::named("gosper-glider-gun").unwrap()))
}

#[test]
fn a_pattern_that_has_only_run_or_changed_its_rule_keeps_its_credit() {
    let mut rig = gun();
    for action in [Action::NextGeneration, Action::History, Action::CopyForAForum] {
        rig.perform(action);
    }
    assert!(rig.copied().starts_with("#N Gosper glider gun\n#O Bill Gosper, 1970\n#C The first gun"));
}

#[test]
fn an_edited_pattern_goes_nowhere_until_the_user_has_said_whose_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.rle");
    let mut rig = gun();
    rig.click(rig.middle_of(0, 0));
    for action in [Action::CopyForAForum, Action::Share(Sharing::Link), Action::Save, Action::SaveAs] {
        rig.perform(action);
        assert!(matches!(rig.events.pop(), Some(Event::CreditInDoubt(_))), "{action:?}");
    }
    rig.send(Command::Save(Some(path.clone()), None));
    let Some(Event::CreditInDoubt(then)) = rig.events.pop().filter(|_| !path.exists()) else { panic!() };
    let notes = Notes { author: Some("me".to_owned()), ..Notes::default() };
    rig.send(Command::SetNotes(notes.into(), Some(then)));
    let saved = Pattern::open(&path).unwrap();
    assert_eq!((saved.name(), saved.author(), saved.comments().len()), (None, Some("me"), 0));
    assert_eq!((&*rig.controller.status().name, rig.controller.status().unsaved), ("mine.rle", false));

    // It is asked only once, and going back to a snapshot does not bring the old names back.
    rig.click(rig.middle_of(1, 0));
    for action in [Action::NextGeneration, Action::StepBack, Action::Save] {
        rig.perform(action);
    }
    assert_eq!(Pattern::open(&path).unwrap().author(), Some("me"));
    rig.send(Command::GoTo(5));
    rig.send(Command::Discard(ReplaceWorld::Reset));
    assert_eq!(rig.session().world().author(), Some("me"));
}

#[test]
fn only_an_empty_world_takes_on_the_notes_of_a_paste() {
    let mut rig = Rig::new(World::builder());
    rig.pick_up("#N first\n#C a comment\n3o!");
    rig.click(rig.middle_of(0, 0));
    rig.perform(Action::CopyForAForum);
    assert_eq!(rig.copied(), "#N first\n#C a comment\nx = 3, y = 1, rule = B3/S23\n3o!\n");
    rig.perform(Action::Undo);
    assert_eq!(rig.controller.status().name, "untitled");
    assert!(rig.session().world().comments().is_empty());
    rig.perform(Action::Redo);
    rig.pick_up("#N second\n3o!");
    rig.click(rig.middle_of(0, 5));
    rig.perform(Action::CopyForAForum);
    assert!(
        rig.controller.status().name == "first" && matches!(rig.events.pop(), Some(Event::CreditInDoubt(_)))
    );
}

#[test]
fn notes_that_are_given_late_outlast_a_reset_and_are_still_to_be_saved() {
    let mut rig = gun();
    rig.send(Command::GoTo(9));
    rig.send(Command::SetNotes(Notes { name: Some("mine".to_owned()), ..Notes::default() }.into(), None));
    rig.perform(Action::StepBack);
    assert_eq!(rig.controller.status().timeline, [0, 9]);
    rig.perform(Action::Reset);
    let status = rig.controller.status();
    assert_eq!((status.generation, &*status.name, status.unsaved), (0, "mine", true));
}

#[test]
fn comments_alone_are_asked_about_and_so_is_an_author_that_was_only_left_as_it_was() {
    for mut rig in [Rig::of_text("#C Found by somebody\n3o!"), gun()] {
        let mut notes = Notes::clone(&rig.controller.status().notes);
        notes.comments.push("I like it".to_owned());
        rig.send(Command::SetNotes(notes.into(), None));
        rig.click(rig.middle_of(0, 3));
        rig.perform(Action::CopyForAForum);
        assert!(matches!(rig.events.pop(), Some(Event::CreditInDoubt(_))));
    }
}
