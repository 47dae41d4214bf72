use super::*;
use crate::error::{ErrorKind, Result};
use crate::world::World;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use std::io::Write;

/// The world as a viewer would show it.
fn follow(text: &str) -> Result<World> {
    let Link { world, showing } = text.parse()?;
    let mut world = world.build()?;
    world.advance(showing.ahead)?;
    Ok(world)
}

fn digest(world: &World) -> u64 {
    world.cells().digest().unwrap().to_u64()
}

#[test]
fn links_of_the_first_version_open_whole() {
    for line in include_str!("../../tests/fixtures/links-1.txt").lines() {
        let (link, expected) = line.split_once(' ').unwrap();
        let world = follow(link).unwrap();
        let rule = world.document().rule;
        assert_eq!(format!("{rule} {} {:016x}", world.generation(), digest(&world)), expected, "{link}");
    }
}

#[test]
fn a_link_can_be_typed() {
    let link: Link = " https://example.org/a/#v=1&pattern=Gosper%20glider%20gun&rule=HighLife:T100+5,80&run&view=-5,-5,10,20&theme=ink&\n".parse().unwrap();
    let view = Some(Rect::new(-5, -5, 10, 20));
    assert_eq!(
        Showing { fragment: None, ..link.showing },
        Showing { view, runs: true, theme: Some(Theme::Ink), ..Showing::default() }
    );
    let world = link.world.build().unwrap();
    assert_eq!(world.document().rule.to_string(), "B36/S23:T100+5,80");
    assert_eq!(world.population().unwrap(), 36);

    let soup = World::builder().size("30x20".parse().unwrap()).soup(0.375, 1).build().unwrap();
    assert_eq!(digest(&follow("#v=1&soup=37.5%25&size=30x20").unwrap()), digest(&soup));
}

#[test]
fn a_link_is_found_however_it_was_pasted() {
    let fragment = include_str!("../../tests/fixtures/links-1.txt").lines().nth(9).unwrap();
    let fragment = fragment.split(' ').next().unwrap();
    let link = format!("https://example.org/life/{fragment}");
    let (head, tail) = link.split_at(72);
    for text in [
        format!("example.org/life/?utm_source=chat{fragment}"),
        format!("Look: {link}. It dies."),
        format!("({link}),"),
        format!("Look at this! {link}"),
        format!("Hello!\n{link}\nThanks"),
        format!("{link}\n2 gliders get away\n\nBye"),
        format!("`{link}`"),
        format!("```\n{link}\n```"),
        format!("**{link}**."),
        format!("_See {link}_"),
        format!("> Look:\n> {head}\n> {tail} is good\n\nYes."),
        format!("<{link}>\r\n"),
        format!("[a soup]({link})"),
        format!("'{link}'"),
        format!("{head}\r\n  {tail}"),
        format!(r#"<iframe src="{}" width="560"></iframe>"#, link.replace('&', "&amp;")),
        link.replace('%', "%25").replace('=', "%3D").replace('&', "%26"),
    ] {
        assert!(is_link(&text), "{text}");
        let showing = text.parse::<Link>().unwrap().showing;
        assert_eq!(showing.fragment.as_deref(), Some(&fragment[1..]), "{text}");
    }
}

#[test]
fn without_a_checksum_a_wrapped_value_is_joined_and_a_sentence_is_not() {
    for (text, fragment) in [
        ("#v=1&soup=0.5&size=6\n4", "v=1&soup=0.5&size=64"),
        ("#v=1&soup=0.5&size=64\n2 gliders get away", "v=1&soup=0.5&size=64"),
        ("#v=1&pattern=glider\n&run\nEnjoy", "v=1&pattern=glider&run"),
        ("*#v=1&pattern=glider&grid=K9*,9*", "v=1&pattern=glider&grid=K9*,9"),
        ("#v=1&pattern=glider&grid=K9,9*", "v=1&pattern=glider&grid=K9,9*"),
    ] {
        assert!(is_link(text), "{text}");
        assert_eq!(text.parse::<Link>().unwrap().showing.fragment.as_deref(), Some(fragment));
    }
}

#[test]
fn a_pattern_that_mentions_a_link_is_not_one() {
    assert!(is_link("#v=1&soup=0.5") && is_link("http://localhost:8080/#v=2&cut\nshort"));
    for text in [
        "#C see https://example.org/#v=1\no!",
        "#v=1\nx = 1, y = 1\no!",
        "!https://example.org/#v=1\nO",
        "bo$2bo$3o! https://example.org/#v=1",
        "glider",
    ] {
        assert!(!is_link(text), "{text}");
    }
}

#[test]
fn a_bad_link_is_refused_with_the_cause() {
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    bomb.write_all(&vec![b' '; MOST_UNPACKED_BYTES as usize + 1]).unwrap();
    let bomb = format!("#v=1&cells={}", BASE64_URL_SAFE_NO_PAD.encode(bomb.finish().unwrap()));
    let long = format!("#v=1&cells={}", "A".repeat(MOST_CHARACTERS));
    for (link, cause) in [
        ("#top", "does not start with v=1"),
        ("#v=2&soup=0.5", "of version '2'"),
        ("#v=1", "just one of"),
        ("#v=1&soup=0.5&pattern=glider", "just one of"),
        ("#v=1&soup=0.5&width=64", "'width' is not one of its fields"),
        ("#v=1&soup=0.5&size=64 &rule=HighLife x=1", "rule: "),
        ("#v=1&soup=0.5&soup=0.5", "'soup' twice"),
        ("#v=1&soup=2&size=64", "the link: soup: "),
        ("#v=1&soup=0.5", "needs a size"),
        ("#v=1&pattern=glider&seed=3", "no 'soup'"),
        ("#v=1&pattern=Cargo.toml", "no built-in pattern"),
        ("#v=1&pattern=glider&run=yes", "run: 'yes' is neither"),
        ("#v=1&pattern=glider&speed=61", "speed: '61' is not from 1 to 60"),
        ("#v=1&pattern=glider&step=0", "step: a step is at least 1"),
        ("#v=1&pattern=glider&step=2&flat-out", "can have no 'speed' or 'step'"),
        ("#v=1&pattern=glider\n&rule=Nothing", "rule: "),
        ("#v=1&pattern=glider&view=0,0,0,0", "view: "),
        ("#v=1&pattern=glider&sum=00000000", "checksum"),
        ("#v=1&cells=eJwr", "damaged or cut short"),
        ("#v=1&cells=<b>", "damaged or cut short"),
        (&bomb, "limit of 16"),
        (&long, "limit is 100,000"),
    ] {
        let error = follow(link).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{link:.60}: {error}");
    }
}

#[cfg(feature = "viewer")]
mod writing {
    use super::*;
    use crate::cells::hash::Soup;
    use crate::cells::pattern::Pattern;
    use crate::engine::EngineKind;
    use crate::rule::RuleSpec;

    const SOUP: Soup = Soup { density: 0.3, seed: 12345 };
    const SHOWING: Showing = Showing {
        ahead: 0,
        view: Some(Rect::new(-9, 4, 30, 20)),
        runs: true,
        speed: Some(Speed::Paced { rate: 7, step: 30 }),
        follow: Some(Follow::Ship(Rect::new(-1, 2, 3, 4))),
        theme: Some(Theme::Paper),
        fragment: None,
    };

    /// The link to a soup that has run a little, the link to its cells, and the world itself.
    fn links(rule: &str) -> ([String; 2], World) {
        let RuleSpec { rule, surface } = rule.parse::<RuleSpec>().unwrap();
        let size = surface.and_then(|surface| surface.size()).or("24x20".parse().ok());
        let builder = WorldBuilder { surface, size, soup: Some(SOUP), ..World::builder().rule(rule) };
        let mut world = builder.clone().engine(EngineKind::Cpu).build().unwrap();
        world.advance(5).unwrap();
        let fragments = [of_soup(&world, SOUP, &builder, &SHOWING), of_cells(&world, &SHOWING)];
        (fragments.map(|fragment| format!("#{}", fragment.unwrap())), world)
    }

    #[test]
    fn a_soup_under_b0_is_of_the_cells_shown_unless_the_link_says_otherwise() {
        let digest = |rest: &str| follow(&format!("#v=1&soup=0.3&size=20&{rest}")).unwrap().digest().unwrap();
        assert_eq!(digest("rule=AntiLife"), digest("rule=Life"));
        assert_ne!(digest("rule=AntiLife&true-cells=1"), digest("rule=Life"));
    }

    #[test]
    fn a_link_gives_the_same_world_on_every_kind_of_grid() {
        let grids =
            ["Life:T33,20", "Life:T0,0", "Life:T0,20", "B2-a/S12:K30*,20", "HighLife:T30+5,20", "Life:S20"];
        for rule in grids.into_iter().chain([
            "345/2/4:P20,20",
            "LifeHistory:T0,0",
            "B017/S01:T20,20",
            "AntiLife:P20,20",
            "Bosco:T40,40",
        ]) {
            let (links, world) = links(rule);
            for link in links {
                let opened = follow(&link).unwrap();
                assert_eq!(opened.document().rule, world.document().rule, "{link}");
                assert_eq!((opened.generation(), digest(&opened)), (5, digest(&world)), "{link}");
                assert_eq!(
                    Showing { ahead: 0, fragment: None, ..link.parse::<Link>().unwrap().showing },
                    SHOWING
                );
            }
        }
    }

    #[test]
    fn a_link_that_is_cut_short_anywhere_is_refused() {
        for link in links("HighLife:T33,20").0 {
            (0..link.len()).for_each(|end| assert!(link[..end].parse::<Link>().is_err(), "{}", &link[..end]));
        }
    }

    #[test]
    fn a_vast_regular_pattern_fits_and_a_large_soup_does_not() {
        let gun = Pattern::named("gosper-glider-gun").unwrap();
        let mut stream = World::builder().pattern(gun).engine(EngineKind::HashLife).build().unwrap();
        stream.advance(1 << 40).unwrap();
        let opened = follow(&format!("#{}", of_cells(&stream, &SHOWING).unwrap())).unwrap();
        assert_eq!(opened.cells().extent().unwrap(), stream.cells().extent().unwrap());

        let soup = World::builder().size("1024".parse().unwrap()).soup(0.5, 1).engine(EngineKind::Cpu);
        let error = of_cells(&soup.build().unwrap(), &SHOWING).unwrap_err();
        assert!(error.to_string().contains("save them as a file"), "{error}");
    }
}
