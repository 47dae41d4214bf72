use super::*;

#[test]
fn names_are_forgiving_and_mistakes_get_a_suggestion() {
    assert_eq!(Pattern::named("Kok's Galaxy").unwrap().notes.name.unwrap(), "Kok's galaxy");
    assert_eq!(Pattern::named("Lightweight spaceship").unwrap().population().unwrap(), 9);
    let message = |name: &str| resolve(name.as_ref(), None).err().unwrap().to_string();
    for (typed, meant) in
        [("gilder", "glider"), ("gosper", "gosper-glider-gun"), ("rpentamino", "r-pentomino")]
    {
        assert!(message(typed).ends_with(&format!("did you mean '{meant}'?")), "{}", message(typed));
    }
    assert!(message("zzzzz").contains("torus-life patterns"));
    assert!(message("glider.rle").starts_with("glider.rle: cannot open"));
}

#[test]
fn catagolue_names_a_soup_or_an_object_with_its_rule() {
    let opened = |name: &str| {
        let pattern = Pattern::named(name).unwrap();
        (pattern.population().unwrap(), pattern.rule().to_string())
    };
    for (name, population, rule) in [
        ("hashsoup/C1/k_pebble7731", 124, "B3/S23"),
        ("hashsoup/C1/k_pebble7731/b3s23", 124, "B3/S23"),
        ("hashsoup/C1/k_pebble7731/B36/S23", 124, "B36/S23"),
        ("hashsoup/C1/k_pebble7731/tlife", 124, "B3/S2-i34q"),
        ("https://catagolue.hatsya.com/hashsoup/C1/k%5Fpebble7731/g3b2s/?a=1", 124, "/2/3"),
        ("https://catagolue.hatsya.com/object/xq4_153/b36s23", 5, "B36/S23"),
        ("xq1_3_03/g3b2s", 4, "/2/3"),
    ] {
        assert_eq!(opened(name), (population, rule.to_owned()), "{name}");
    }
    for rule in ["23/36", "S23/B36", "345/2/4", "W110"] {
        let refusal = Pattern::named(&format!("hashsoup/C1/a7/{rule}")).unwrap_err();
        assert!(refusal.to_string().contains("may be a rule or part of the root"), "{rule}");
    }
    assert!(Pattern::named("hashsoup/C1/a1/b3s29").unwrap_err().to_string().contains("only 8 neighbours"));
}

#[test]
fn the_name_of_a_soup_gives_that_soup_whatever_its_root() {
    for root in ["a", "a/b", "2026/12/", "runs/b3s2", "B3/S2", "x/b3s23/"] {
        let soup = Hashsoup::numbered(Default::default(), root, 3);
        assert_eq!(Hashsoup::parse(&soup.to_string()).unwrap().0, soup);
        assert!(Pattern::named(&soup.to_string()).is_ok(), "{soup}");
    }
}

#[test]
fn each_of_a_hundred_patterns_is_read_cleanly_and_found_by_its_name_and_its_title() {
    assert!(ENTRIES.len() >= 100);
    for entry in ENTRIES.iter() {
        for name in [entry.name, entry.title] {
            let pattern = Pattern::named(name).unwrap();
            assert_eq!((pattern.name(), &pattern.warnings[..]), (Some(entry.title), &[][..]));
        }
    }
}
