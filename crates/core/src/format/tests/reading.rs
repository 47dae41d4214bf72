//! What real files do, and what they get for it.

use super::*;

/// The same glider in each format that is text.
const CLEAN: [&str; 12] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "bo$2bo$\n3o!\n",
    "!Name: Glider\n.O.\n..O\nOOO\n",
    "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "P1\n# Glider\n3 3\n0 1 0\n0 0 1\n1 1 1\n",
    "xq4_456\n",
    "#MCell 4.20\n#RULE 23/3\n#L .A$2.A$\n#L 3A\n",
    "0,1,0\n0,0,1\n1,1,1\n",
    "0.0e+00 1.0e+00 0.0e+00\n0 0 1\n1 1 1\n",
    "[[False, True, False],\n [0, 0, 1],\n [1, 1, 1]]\n",
];

#[test]
fn ordinary_resavings_give_the_clean_cells() {
    let utf16 =
        |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for clean in CLEAN {
        let resavings: [Vec<u8>; _] = [
            clean.into(),
            clean.trim_end().into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            clean.replace('\n', "\r\r\n").into(),
            clean.replace('\n', " \t\n").into(),
            format!("    {}", clean.replace('\n', "\n    ")).into(),
            clean.replace(' ', "\u{a0}").into(),
            [b"#C Ren\xe9, in Latin-1\n", clean.as_bytes()].concat(),
            clean.replace(' ', "\t").into(),
            clean.to_uppercase().into(),
            // MCell's small letters are the first halves of high states.
            clean.to_lowercase().replace('a', "A").into(),
            format!("\u{feff}{clean}").into(),
            format!("\n\n{clean}\n\n\u{1a}").into(),
            format!("My favourite pattern!\n\nCode: Select all\n{clean}").into(),
            utf16(&format!("\u{feff}{clean}").replace('\n', "\r\n"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
            format!("Look:\n[CODE]{}[/CODE]\nAny use?", clean.trim_end()).into(),
            format!("With `torus-life`:\n```text\n{clean}```\nIt moves.").into(),
            format!("Try ```{clean}``` now").into(),
            gzipped(clean.as_bytes()),
            [gzipped(&clean.as_bytes()[..5]), gzipped(&clean.as_bytes()[5..])].concat(),
        ];
        for bytes in resavings {
            let pattern = parsed(&bytes);
            assert_eq!(placed_cells(&pattern), GLIDER, "{:?}", String::from_utf8_lossy(&bytes));
            assert!(pattern.warnings.iter().all(|warning| warning.ends_with("skipped as a title")));
        }
    }
}

#[test]
fn the_habits_of_each_format_are_understood() {
    for text in [
        "X=3,Y=3,Rule=b3/s23\nb o $\n\n2b\u{200b}o $ 3 o 5!",
        "x = 0, y = 0\n.A$2.x$yzo2$!",
        "x = 99999999999999999999999, y = 1,\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$\n3o!",
        "x = 3, y = 3, rule = Life # good!\nbo$2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\n.A$2.C$AEA!",
        "#C Look! 3o$\n#P 5 5\n#R -1 -1\nx = 3, y = 3\nbo$\n#C Inside! o\n2bo$3o! 3o\nNice one! 3o",
        "P4 oscillator\n2024\n...\nBob!\nx = 3, y = 3\nbo$2bo$3o!",
        "#C first\n#CXRLE Pos=5,5 Gen=5\nx = 3, y = 3\nbo$2bo$3o!",
        "```\nbo$2bo$3o!\n```",
        ".*\n..X\noOO",
        "-X-\n--X\nXXX",
        "!dbLife\n.O\n2.O\n3O",
        "Change `x` or `2o$2o!` as in `x = 3, y = 3`:\n```\nx = 3, y = 3\nbo$2bo$3o!\n```",
        "Here `O` is alive\n------\n\n```\n.O.\n..O\nOOO\n```",
        "Is `bo$2bo$3o!` a ship?",
        "#C Not `3o!` but\nx = 3, y = 3\nbo$2bo$3o! Nor `2o!`",
        "!One\n\n!Two\n. O .\n. . O\n!Three\nO O O",
        "#P 0 0\n.*\n\n..*\n#P 1 2\n**\n#P 0 2\n**",
        "2 2\n1 2\n1 0\n2 1\n0 2\n+2, 2",
        "[M2]\n#R LifeHistory\n1 0 0 0 3\n1 0 0 1 5\n1 1 0 1 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 0 4 0\n3 5 0 0 0\n4 0 6 0 7",
        "P1 3 3 010001111",
        "P1\n3#a\n3\n010\n#b\n001111",
    ] {
        let pattern = parsed(text);
        assert_eq!((placed_cells(&pattern), pattern.generation), (GLIDER.into(), 0), "{text}");
    }
    for bytes in
        [&b"P4\n3 3\n\x5f\x20\xe0"[..], b"P4\r\n3 3\r\n\x40\x20\xe0\r\n", b"P4#a\n3 3#b\n\x40\x20\xff"]
    {
        assert_eq!(placed_cells(&parsed(bytes)), GLIDER);
    }
}

#[test]
fn counts_and_blank_rows_are_counted() {
    assert_eq!(placed_cells(&parsed("x = 1, y = 1\n1\n2bo3$0o!")), [(12, 0), (0, 3)]);
    assert_eq!(placed_cells(&parsed("!\n\n.O\n\nO")), [(1, 1), (0, 3)]);
    assert_eq!(placed_cells(&parsed("xs5_1w1x1y01zz0g")), [(0, 0), (3, 0), (7, 0), (12, 0), (1, 14)]);
    assert_eq!(placed_cells(&parsed(b"P4 8 2 \r\n")), [(4, 0), (5, 0), (7, 0), (4, 1), (6, 1)]);
}

#[test]
fn cells_are_placed_as_the_format_says() {
    let corner = |text: &str| placed_cells(&parsed(text))[0];
    assert_eq!(corner("#CXRLE Pos = -7, 3\nx = 1, y = 1, rule = Life:T20\no!"), (-7, 3));
    assert_eq!(corner("#CXRLE Gen=3\nx = 9, y = 4, rule = Life:T20\no!"), (-4, -2));
    assert_eq!(corner("x = 21, y = 4, rule = Life:T20\no!"), (-10, -10));
    assert_eq!(corner("#r 23/3:T20\n3$5b3o!"), (-1, 0));
    assert_eq!(corner("P1\n# torus-life Rule=Life:T20\n4 2\n1000 0000"), (-2, -1));
    assert_eq!(corner("[M2]\n*$\n"), (-4, -3));
    assert_eq!(corner("[M2]\n1 1 0 0 0\n"), (-1, 0));
}

#[test]
fn metadata_is_kept_and_made_harmless() {
    let pattern = parsed(
        b"#CXRLE Pos=0,0 Gen=1,000\n#N A\n#O Ren\xc3\xa9 \x93R\n#N B\n#C  x\x1b[2J\ty\n#Comment\n\
          #r 23/36\nx = 1, y = 1\no!\n#C after\nx = 1, y = 1\n#C not ours",
    );
    assert_eq!((pattern.generation, pattern.rule.to_string()), (1000, "B36/S23".into()));
    let comments = ["B", " x [2J y", "Comment", "after"].map(String::from).into();
    assert_eq!(
        pattern.notes,
        Notes { name: Some("A".into()), author: Some("René \u{fffd}R".into()), comments }
    );
}

#[test]
fn a_file_that_is_whole_but_odd_is_read_with_a_warning() {
    for (text, warning) in [
        ("x = 3, y = 3\nbo$2bo$3o", "no closing '!'"),
        ("o$o!\nx = 1, y = 1\no!", "another pattern"),
        ("```\n2o!\n```\n```\n3o!\n```", "another pattern"),
        ("[code]x = 1, y = 1\no![/code] or [code]x = 2, y = 1\n2o![/code]", "another pattern"),
    ] {
        let warnings = parsed(text).warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(warning), "{text}: {warnings:?}");
    }
}

#[test]
fn a_file_whose_cells_are_in_doubt_is_refused() {
    for (text, cause) in [
        ("x = 3, y = 3\nbo$2bo$3", "cut short"),
        ("x = 3, y = 3\nbo$2bo$o", "cut short"),
        ("x = 3, y = 3\nbo$2bo\n", "cut short"),
        ("[M2]\n*$\n**$\n", "cut short"),
        ("bo$2bo$\n", "cut short"),
        ("-----", "dashes but no pattern"),
        ("`.O.`\n`..O`\n`OOO`", "does not start a pattern"),
        ("xs4_37", "mistyped"),
        ("xq1_3_03", "add its Generations rule"),
        ("OOqq\n..O\nOOO", "a title or a damaged row"),
        (".O.\n  O\nOOO", "the spaces in these rows"),
        ("#Life 1.05\n* *", "the spaces in these rows"),
        ("XOX\nXXO\nOOO", "either 'X' or 'O' may stand for a dead cell"),
        ("-O-\n..O", "both '.' and '-'"),
        (".O\n2.O", "unexpected character '2'"),
        ("!a\n.O\n3k9h@\n.O", "file:3: unexpected character '3'"),
    ] {
        assert!(refusal(text.as_bytes()).contains(cause), "{text}");
    }
}

#[test]
fn refusals_name_the_file_the_line_and_the_cause() {
    let packed = gzipped(&b"x = 1, y = 1\no!\n"[..]);
    let mut damaged = packed.clone();
    damaged[packed.len() - 6] ^= 1;
    let cases: &[(&[u8], &str)] = &[
        (b"", "file:1: the file is empty"),
        (b"\nhello world\n", "file:2: 'hello world' does not start a pattern"),
        (b"bob", "file:1: 'bob' does not start"),
        (b"#C Only this\n", "file:1: the file has comments but no pattern"),
        (b"\x7fELF\x02\0\0\nx = 1, y = 1\no!", "file:1: this is binary data"),
        (b"PK\x03\x04", "file: the zip cannot be read"),
        (b"x = 3, y = 3\nx = 3, y = 3\no!", "file:2: a second RLE header"),
        (b"x = 3, y = 3\noyA!", "file:2: unexpected character 'y' in RLE cells: the rule has no state 241"),
        (
            b"x = 3, y = 3, rule = LifeHistory\nG!",
            "file:2: unexpected character 'G' in RLE cells: the rule has no",
        ),
        (b"P5\n1 1\n255\n\x01", "file:1: this picture is in grey"),
        (b"x = 3,\xa0y = 1\n3o!", "file:1: a byte in the header is not UTF-8"),
        (b"x = 3, y = 3\nbo$\xa02bo!", "file:2: a byte in"),
        (b"x\0 \0=\0 \x003\0", "file:1: this is binary data, not a pattern, or else UTF-16 without its"),
        (b"x = 3, y = 3\r\nbo$\r\n2b%o!", "file:3: unexpected character '%'"),
        (b"x = 3, y = 3\n\x1bo!", r"file:2: unexpected character '\u{1b}'"),
        (b"x = 3, y = 3\nA2C!", "file:2: unexpected character 'C' in RLE cells: the rule has no state 3"),
        (b"#N a\nx = 3\no!", "file:2: 'x = 3' is not an RLE header"),
        (b"x = 3, y = 3, rul = B2/S\no!", "file:1: 'x = 3, y = 3, rul = B2/S' is not an RLE header"),
        (b"Look\n[code]x = 1, y = 1\no%![/code]", "file:3: unexpected character '%'"),
        (b"\nx = 3, y = 3, rule = NoSuchRule\nC!", "file:2: the rule 'NoSuchRule' is not supported"),
        (b"#CXRLE Pos=1,a\nx = 1, y = 1\no!", "file:1: 'a' is not a coordinate"),
        (b"#CXRLE Gen=-1\nx = 1, y = 1\no!", "file:1: the generation '-1'"),
        (b".O%\n..O\nOOO", "file:1: unexpected character '%'"),
        (b"!a\n O\n  O\nOOO", "file:4: the spaces in these rows"),
        (b"#Life 1.05\n#P 1\n*", "file:2: '1' is not a pair of coordinates"),
        (b"#Life 1.06\n1 2\n3 4 5", "file:3: '3 4 5' is not a pair of coordinates"),
        (b"[M2]\n*$\n4 0 0 0 7", "file:3: node 2 uses node 7, which is not defined yet"),
        (b"[M2]\n*$\n5 0 0 0 1", "file:3: node 2, of level 5, cannot hold node 1"),
        (b"[M2]\n........*$", "file:2: a leaf has a cell outside"),
        (b"[M2]\n1 0 0 0 2", "file:2: the rule has no state 2"),
        (b"[M2]\n*$\n4 0 0 1", "file:3: '4 0 0 1' is not a node"),
        (b"P4\n8 3\n\xff", "file:2: the image is cut short in row 2 of 3"),
        (b"P4\n8 1\n\xff\xff", "file:2: there is more data than a 8x1 image holds"),
        (b"P1\n2 1\n0 2", "file:3: unexpected character '2'"),
        (b"xq4_15y", "file:1: the apgcode ends in a 'y'"),
        (b"yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "file:1: only apgcodes that start with xs"),
        (&packed[..packed.len() - 3], "file: cannot read: the gzip data is cut short"),
        (&damaged, "file: cannot read: the gzip data is damaged"),
    ];
    for &(bytes, start) in cases {
        let message = refusal(bytes);
        assert!(message.starts_with(start), "{message}\nshould start\n{start}");
    }
}

#[test]
fn a_rule_is_obeyed_or_refused_wherever_it_stands() {
    let highlife = [
        "#r HighLife\nx = 1, y = 1\no!",
        "x = 1, y = 1\n#r 23/36\no!",
        "#R 23/36\n#Life 1.05\n*",
        "#R 23/36\n.*",
        "#R 23/36\n#R -1 -1\nxq4_153",
    ];
    for text in highlife {
        assert_eq!(parsed(text).rule.to_string(), "B36/S23", "{text}");
    }
    for (text, cause) in [
        ("#r NoSuchRule\nx = 1, y = 1\no!", "1: the rule 'NoSuchRule'"),
        ("#R NoSuchRule\n#Life 1.05\n*", "1: the rule 'NoSuchRule'"),
        ("#R 345/2/999\n[M2]\n*$", "1: the rule '345/2/999'"),
        (".*\n#R NoSuchRule\n*.", "2: the rule 'NoSuchRule'"),
        ("#R NoSuchRule\nxq4_153", "1: the rule 'NoSuchRule'"),
        ("x = 1, y = 1 # c, rule = B36/S23\no!", "is not an RLE header"),
        ("rule = HighLife\nbo$o!", "1: 'rule = HighLife' belongs in"),
        ("rule = B36/S23\nx = 1, y = 1\no!", "1: 'rule = B36/S23' belongs in"),
    ] {
        assert!(refusal(text.as_bytes()).contains(cause), "{text}");
    }
}

#[test]
fn whatever_may_have_been_cells_is_skipped_with_a_warning() {
    for (text, warning) in [
        ("My glider\nbo$2bo$3o!", "'My glider' was skipped"),
        ("!Name: a\n.O.\nOOO\n\nx = 1, y = 1\no!", "'.O.' was skipped"),
        ("x=1,y=1\no!\nx=3,y=1\n3o!", "another pattern follows"),
    ] {
        assert!(parsed(text).warnings.concat().contains(warning), "{text}");
    }
    assert_eq!(parsed("My glider\nx = 3, y = 3\nbo$2bo$3o!").warnings, [""; 0]);
}

#[test]
fn a_picture_of_hashes_gives_its_cells_or_is_refused() {
    for above in ["", "#C A glider\n", "!Name: Glider\n", "\n"] {
        let glider = parsed(format!("{above}.#.\r\n..#\r\n###\r\n"));
        assert_eq!((cells_of(&*glider.cells), &*glider.warnings), (GLIDER.to_vec(), &[][..]), "{above}");
    }
    assert_eq!(cells_of(&*parsed("##...\n##...\n.....\n").cells), [(0, 0), (1, 0), (0, 1), (1, 1)]);
    assert_eq!(cells_of(&*parsed("##\n..\n#.").cells), [(0, 0), (1, 0), (0, 2)]);
    assert_eq!(cells_of(&*parsed("###\n#...\n.O.\n###").cells), [(1, 0)]);
    for doubtful in ["##\n##\n.....", "# # .\n. . .", ".#\n..#", "...\n##.\n# end", "###\n# a\n###\n..."] {
        assert!(refusal(doubtful.as_bytes()).contains("'#' may be a live cell"), "{doubtful}");
    }
}

#[test]
fn the_hash_neighbourhood_is_no_remark() {
    for tail in ["N#", "n# # A remark", "N #:T9,9 #"] {
        let pattern = parsed(format!("x = 1, y = 1, rule = R3,C2,S2-6,B4-5,{tail}\no!"));
        assert_eq!(pattern.rule().to_string(), "R3,C0,S2-6,B4-5,N#", "{tail}");
    }
}
