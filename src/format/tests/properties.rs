//! Seeded properties of every format.

use super::oracle::{check_file, check_round_trip, check_rule};
use super::*;
use crate::cells::hash::Soup;
use crate::cells::pattern::Anchor;
use crate::rule::{Rule, RuleSpec};
use crate::space::{MAX_COORDINATE, Rect, Size, Surface};
use crate::testing::seeded;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Lines of text, some of which look like a format's own.
fn notes() -> impl Strategy<Value = Notes> {
    let line = "(Name:|Author:|#CXRLE Pos=1,1|R B2/S|torus-life Gen=1|x = 1|[!-~é世])([ -~]{0,9}[!-~])?";
    let comment = prop_oneof![line, " {1,2}[a-z]", Just(String::new())];
    (option::of(line), option::of(line), vec(comment, 0..3)).prop_map(|(name, author, comments)| Notes {
        name,
        author,
        comments,
    })
}

prop_compose! {
    /// Soup on a grid, or anywhere on the unbounded plane.
    fn patterns(max_width: u64)(
        (width, height) in (1..max_width, 1..max_width.min(80)),
        density in select(&[0.0, 0.002, 0.05, 0.5, 0.999, 1.0][..]),
        seed: u64,
        (topology, margin) in (0..4, 0..5u64),
        (x, y) in prop_oneof![(-99..99i64, -99..99i64), (-MAX_COORDINATE..1 << 61, -MAX_COORDINATE..1 << 61)],
        rule in prop_oneof![Just(Rule::LIFE), any::<[u16; 2]>().prop_map(|[b, s]| Rule::from_masks(b, s))],
        generation in prop_oneof![Just(0), any::<u64>()],
        notes in notes(),
    ) -> Shown {
        let soup = Soup { density, seed }.grid(Rect::centred(width, height)).unwrap();
        let size = Size::new(width + margin, height + margin).unwrap();
        let (surface, cells) = match topology {
            0 => (Surface::torus(size), soup),
            1 => (Surface::plane(size), soup),
            2 => (Surface::UNBOUNDED, soup.moved_to(0, 0)),
            _ => (Surface::UNBOUNDED, soup.moved_to(x, y)),
        };
        let rule = RuleSpec { rule, surface: Some(surface) };
        Shown(Pattern { rule, generation, notes, ..Pattern::new(cells, Anchor::Absolute) })
    }
}

/// A pattern that a failed test can print.
struct Shown(Pattern);

impl fmt::Debug for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&written(document(&self.0), Format::Rle)))
    }
}

fn splices() -> impl Strategy<Value = Vec<(Index, usize, Vec<u8>)>> {
    let text = prop_oneof!["[0-9]{1,20}", "[-bo$!.*#=, \r\n]{0,3}"].prop_map(String::into_bytes);
    vec((any::<Index>(), 0..4usize, prop_oneof![vec(any::<u8>(), 0..3), text]), 1..4)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn writing_then_reading_restores_all_that_a_format_holds(pattern in patterns(900)) {
        FORMATS.into_iter().for_each(|format| check_round_trip(document(&pattern.0), format));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_mutated_file_is_read_or_refused(pattern in patterns(20), format in select(&FORMATS[..]), splices in splices()) {
        let mut file = written(document(&pattern.0), format);
        for (place, removed, inserted) in splices {
            let at = place.index(file.len() + 1);
            file.splice(at..(at + removed).min(file.len()), inserted);
        }
        check_file(&file);
    }

    #[test]
    fn any_name_is_read_or_refused(rule in "[bBsS0-9/_:TP,é+ -]{0,12}", code in "x[spq][0-9]_[0-9a-z_]{0,30}") {
        check_rule(&rule);
        check_file(code.as_bytes());
    }
}
