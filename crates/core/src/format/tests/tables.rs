//! Files that carry their rule, zips, and MCell's games.

use crate::cells::pattern::{Document, Pattern};
use crate::format::{self, Format};
use crate::rule::Rule;
use std::io::{Cursor, Write};

const RULE: &str =
    "@RULE Mine\n\nAs in x = 3.\n\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010002\n";
const CELLS: &str = "x = 2, y = 1, rule = Mine\nAB!\n";

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn assert_is_mine(pattern: Pattern) {
    assert_eq!((pattern.rule(), pattern.population().unwrap()), (RULE.parse().unwrap(), 2));
}

#[test]
fn a_rule_may_stand_anywhere_in_a_post() {
    for text in [
        format!("{CELLS}\n{RULE}"),
        format!("{CELLS}{RULE}").replace('\n', "\r\n"),
        format!("{RULE}\n#C A comment\n{CELLS}"),
        format!("My rule:\n[code]{RULE}[/code]\nAnd a pattern:\n[code]{CELLS}[/code]\n"),
        format!("Look:\n```\n{CELLS}```\nIt needs\n```text\n{RULE}```\n"),
        format!("{}{CELLS}{RULE}", "#C Long\n".repeat(1000))
            .replace("AB!", &format!("AB{}!", "\n".repeat(2 << 20))),
    ] {
        let pattern: Pattern = text.parse().unwrap();
        assert!(pattern.warnings.is_empty(), "{:?}", pattern.warnings);
        assert_is_mine(pattern);
    }
    let alone: Pattern = RULE.parse().unwrap();
    assert_eq!((&*alone.rule().to_string(), alone.population().unwrap()), ("Mine", 0));
    let refusal = format!("{CELLS}{RULE}0,1").parse::<Pattern>().unwrap_err().to_string();
    assert!(refusal.contains("text:12: a transition needs"), "{refusal}");
}

#[test]
fn every_format_that_holds_a_rule_holds_its_definition() {
    let two_states = RULE.replace("n_states:3", "n_states:2").replace("010002", "010001");
    for (text, formats) in [
        (format!("{CELLS}{RULE}"), &[Format::Rle, Format::Macrocell][..]),
        (
            format!("x = 2, y = 1, rule = Mine\n2o!\n{two_states}"),
            &[Format::Macrocell, Format::Pbm, Format::Life105],
        ),
    ] {
        let Pattern { cells, rule, notes, .. } = text.parse().unwrap();
        for &format in formats {
            let mut file = Vec::new();
            format::write(
                Document { cells: &*cells, rule: &rule, generation: 0, notes: &notes },
                format,
                &mut file,
            )
            .unwrap();
            let back = Pattern::from_reader(&file[..], "file").unwrap();
            assert_eq!((&back.rule, &back.notes, back.population().unwrap()), (&rule, &notes, 2), "{format}");
        }
    }
}

#[test]
fn a_zip_gives_its_pattern_under_its_rule() {
    let open = |files: &[(&str, &[u8])]| Pattern::from_reader(&zipped(files)[..], "demo.zip");
    let (rule, cells) = (("rules/Mine.rule", RULE.as_bytes()), CELLS.as_bytes());
    assert_is_mine(
        open(&[rule, ("run.lua", b"x = 1"), ("__MACOSX/._a.rle", b"\0"), ("../a.rle", cells)]).unwrap(),
    );
    assert_is_mine(open(&[rule, ("no ending", cells), ("README", b"Words")]).unwrap());
    assert_eq!(open(&[rule, ("a.rle", b"3o!"), ("Demo.rle", cells)]).unwrap().warnings.len(), 1);

    let inner = zipped(&[rule, ("a.rle", cells)]);
    for (files, message) in [
        (
            &[rule, ("a.rle", cells), ("b.rle", cells)][..],
            "has 2 patterns, so name one, as in demo.zip/a.rle",
        ),
        (&[("run.lua", b"x = 1")], "has no pattern"),
        (&[("inner.zip", &inner)], "past the limit of one level"),
        (&[("a.rle", &inner)], "packed twice"),
        (&[("[Content_Types].xml", b"")], "save the sheet as CSV"),
        (&[("a.rle", cells)], "no Mine.rule"),
    ] {
        let refusal = open(files).unwrap_err().to_string();
        assert!(refusal.starts_with("demo.zip") && refusal.contains(message), "{refusal}");
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.zip");
    std::fs::write(&path, zipped(&[rule, ("a.rle", b"3o!"), ("in/b.rle", cells)])).unwrap();
    assert_is_mine(Pattern::open(path.join("in/b.rle")).unwrap());
}

#[test]
fn a_zip_is_refused_on_the_size_that_it_claims_and_held_to_it() {
    for (size, message) in [(u32::MAX - 1, "unpacks past the limit"), (1, "unpacks past the size")] {
        let mut zip = zipped(&[("a.rle", b"3o!")]);
        let directory = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        zip[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        let refusal = Pattern::from_reader(&zip[..], "a.zip").unwrap_err().to_string();
        assert!(refusal.contains(message) || size == 1 && refusal.contains("cannot be read"), "{refusal}");
    }
}

fn game(name: &str, rule: &str) -> Rule {
    format!("#MCell 4.20\n#GAME {name}\n#RULE {rule}\n#L A\n").parse::<Pattern>().unwrap().rule()
}

#[test]
fn mcells_games_are_the_rules_that_they_describe() {
    let weights = "NW1,NN1,NE1,WW1,ME0,EE1,SW1,SS1,SE1";
    for (name, rule, spelling) in [
        ("Vote for Life", "46789", "B4678/S35678"),
        ("Weighted Life", &*format!("{weights},HI0,RS2,RS\n#RULE 3,RB3"), "B3/S23"),
        ("Weighted Life", &format!("{weights},HI3,RB2"), "/2/3"),
        ("Cyclic CA", "R2/T5/C8/NM/GH", "R2,C8,S,B5-24,NM"),
    ] {
        assert_eq!(game(name, rule), spelling.parse().unwrap(), "{name}");
    }
    // Only a cell to the north gives a birth.
    assert_eq!(game("General binary", "C0,NN,S16a,Bab14a").table().count(), 16);

    let next = |rule: &Rule, block| rule.file().unwrap().diagram.next(block);
    let wireworld: Rule = "WireWorld".parse().unwrap();
    let table = game(
        "Rules table",
        "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,\n#RULE 0,3,1,1,3,3,3,3,3,3",
    );
    for block in (0..1 << 18).map(|index: u32| std::array::from_fn(|place| (index >> (2 * place) & 3) as u8))
    {
        assert_eq!(next(&table, block), next(&wireworld, block));
    }
    let of_the_west = game("Neumann binary", &format!("2{}", "01".repeat(16)));
    assert_eq!(
        [3, 5].map(|place| next(&of_the_west, std::array::from_fn(|at| (at == place).into()))),
        [1, 0]
    );
    let weighted = game("Weighted Generations", "WeightedGen,C3,SW0;1;2,PW1;3;1;1;1;1;1;1,RS4,RB6");
    assert_eq!(
        [[0, 2, 0, 0, 0, 0, 0, 0, 0], [2, 0, 0, 0, 1, 0, 0, 0, 2], [0, 0, 0, 0, 1, 0, 0, 0, 0]]
            .map(|it| next(&weighted, it)),
        [1, 1, 2]
    );
    let cyclic = game("Cyclic CA", "R1/T2/C4/NN");
    assert_eq!(
        [[1, 0, 1, 0, 3, 1, 1, 1, 1], [0, 0, 0, 1, 3, 1, 0, 1, 0]].map(|it| next(&cyclic, it)),
        [0, 3]
    );
}

#[test]
fn a_field_that_a_game_does_not_have_is_refused() {
    for (game, rule) in
        [("Weighted Life", "garbage"), ("General binary", "C0,NH,Sa,Ba"), ("Cyclic CA", "hello")]
    {
        let refusal =
            format!("#MCell 4.20\n#GAME {game}\n#RULE {rule}\n#L A\n").parse::<Pattern>().unwrap_err();
        assert!(refusal.to_string().contains("starts with none of"), "{refusal}");
    }
}
