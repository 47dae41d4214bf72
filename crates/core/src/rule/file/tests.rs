use super::*;
use crate::rule::circuit::Operation;
use crate::rule::{Rule, RuleSpec};
use crate::space::{LinearMap, Orientation};
use crate::testing::{any_table, seeded};
use proptest::prelude::*;

const START: &str = "@RULE Test\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n";

fn table(lines: &str) -> Result<Rule> {
    Rule::defined_by(&Definition::new(format!("{START}{lines}"), "t.rule"))
}

/// The cells are the centre, the north, the east, the south and the west.
fn next(rule: &Rule, [centre, north, east, south, west]: [u8; 5]) -> u8 {
    rule.file().unwrap().diagram.next([0, north, 0, west, centre, east, 0, south, 0])
}

fn run(circuit: &StraightLine, block: [u8; 9]) -> u8 {
    let mut signals: Vec<bool> =
        (0..circuit.inputs).map(|input| block[input % 9] >> (input / 9) & 1 == 1).collect();
    for step in &circuit.steps {
        let [a, b, c] = step.inputs.map(|input| signals[input]);
        signals.push(match step.operation {
            Operation::Ternary(function) => function >> (4 * a as u8 + 2 * b as u8 + c as u8) & 1 == 1,
            binary => binary.binary(a, b),
        });
    }
    circuit.outputs.iter().rfold(0, |state, &output| 2 * state + u8::from(signals[output]))
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn circuits_in_both_kinds_of_gate_agree_with_the_diagram(
        rule in prop_oneof![9 => any_table(), 1 => "WireWorld|Langtons-Ant".prop_map(|name| name.parse().unwrap())],
        blocks in prop::collection::vec(any::<[u8; 9]>(), 200),
    ) {
        let file = rule.file().unwrap();
        for circuit in file.circuit().into_iter().flat_map(|circuit| [circuit.ternary(), (**circuit).clone()]) {
            for block in blocks.iter().map(|block| block.map(|state| (u16::from(state) % rule.states()) as u8)) {
                prop_assert_eq!(run(&circuit, block), file.diagram.next(block));
            }
        }
    }

    #[test]
    fn a_definition_reads_back_as_the_same_rule(rule in any_table()) {
        prop_assert_eq!(rule.in_full().parse::<Rule>()?, rule);
    }
}

#[test]
fn the_built_in_tables_go_by_any_spelling_of_their_names() {
    for (typed, name, states) in [
        ("wireworld", "WireWorld", 4),
        ("Langton's Ant", "Langtons-Ant", 10),
        ("LANGTONS_LOOPS", "Langtons-Loops", 8),
        ("JvN29", "JvN29", 29),
    ] {
        let rule: Rule = typed.parse().unwrap();
        assert_eq!((&*rule.to_string(), rule.states(), rule.definition()), (name, states, None));
    }
}

#[test]
fn wireworld_has_a_circuit_not_much_larger_than_lifes() {
    let rule: Rule = "WireWorld".parse().unwrap();
    let circuit = rule.file().unwrap().circuit().unwrap();
    let gates = [circuit.steps.len(), circuit.ternary().steps.len()];
    assert!(gates[0] <= 50 && gates[1] <= 32, "{gates:?}");
}

#[test]
fn the_first_line_wins_and_the_first_variable_changes_fastest() {
    let rule = table("var a={1,2}\nvar b={a,3}\n1,a,0,0,0,2\n1,b,0,0,0,3\n0,b,b,0,0,b\n").unwrap();
    assert_eq!([1, 2, 3].map(|north| next(&rule, [1, north, 0, 0, 0])), [2, 2, 3]);
    assert_eq!([[3, 3], [3, 2]].map(|[north, east]| next(&rule, [0, north, east, 0, 0])), [3, 0]);
    // Both (a, b) = (2, 1) and (1, 2) match, and the first comes sooner.
    let rule = table("symmetries:permute\nvar a={1,2}\nvar b={1,2}\n0,a,a,b,b,a\n").unwrap();
    assert_eq!(next(&rule, [0, 1, 2, 1, 2]), 2);
}

#[test]
fn a_table_as_people_type_it_is_the_clean_one() {
    let clean = table("var a={1,2}\n0,a,0,0,0,a\n1,0,0,0,0,3\n").unwrap();
    let untidy = "\u{feff}Some words\r\n  @rule Test\r\n@table # ours\r\nN_STATES : 4\r\nneighbourhood: VONNEUMANN\r\n\
                  symmetries:none\r\nvar\u{a0}a = { 1, 2 }\r\n0, a, 0,0,0, a  # born\r\n100003\r\n@UNKNOWN\r\nx = 3\r\n";
    let untidy: Rule = untidy.parse().unwrap();
    for cells in (0..1024).map(|index: u16| [0, 2, 4, 6, 8].map(|shift| (index >> shift & 3) as u8)) {
        assert_eq!(next(&untidy, cells), next(&clean, cells));
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_its_cause() {
    let tree = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n";
    for (text, message) in [
        (format!("{START}0,1,0,0,1"), "t.rule:6: a transition needs 6 entries"),
        (format!("{START}0,1,0,0,4,1"), "t.rule:6: the rule has no state 4"),
        (format!("{START}\n0,q,0,0,0,1"), "t.rule:7: 'q' is neither a state nor a variable"),
        (format!("{START}var a={{1,2}}\n0,1,0,0,0,a"), "t.rule:7: the next state is the variable 'a'"),
        (format!("{START}var a={{}}"), "t.rule:6: a variable is defined like"),
        (format!("{START}symmetries:rotate8"), "t.rule:6: 'rotate8' is not among"),
        (format!("{START}000001\nn_states:2"), "t.rule:7: the states and the neighbourhood cannot change"),
        (format!("{START}@COLORS\n1 256 0 0"), "t.rule:7: red, green and blue"),
        (
            format!("{START}@ICONS\nXPM\n\"2 2 1 1\"\n\". c #000000\"\n\"..\""),
            "t.rule:7: the icons are cut short",
        ),
        (START.replace(":4", ":257"), "t.rule:3: a rule has from 2 to 256 states"),
        (START.replace("Test", "../x"), "t.rule:1: '../x' cannot name a rule"),
        ("@RULE Test\nWords".to_owned(), "t.rule:1: Test has no @TABLE or @TREE"),
        (tree.to_owned(), "t.rule:2: the tree has 4 nodes, and num_nodes is 5"),
        (format!("{tree}5 3 2"), "t.rule:10: 2 is not an earlier node of level 4"),
        (format!("{tree}4 2 2"), "t.rule:2: the last node has to be of level 5"),
    ] {
        let refusal = Rule::defined_by(&Definition::new(text, "t.rule")).unwrap_err().to_string();
        assert!(refusal.starts_with(message), "{refusal}");
    }
}

/// With a variable of every state under each of these names.
fn with_256_states(neighbourhood: &str, symmetries: &str, names: &str, lines: &str) -> Result<Rule> {
    let every: Vec<_> = (0..=255).map(|state| state.to_string()).collect();
    let variables: String =
        names.chars().map(|name| format!("var {name}={{{}}}\n", every.join(","))).collect();
    format!("@RULE Wide\n@TABLE\nn_states:256\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n{variables}{lines}")
        .parse()
}

#[test]
fn lines_that_one_diagram_could_not_hold_go_into_several_parts() {
    let rule =
        with_256_states("vonNeumann", "none", "abcd", "a,b,c,d,a,1\nb,a,c,a,d,2\nb,c,a,d,a,3\n").unwrap();
    assert!(rule.file().unwrap().diagram.levels().len() > 5);
    let blocks = [[7, 8, 7, 8, 7], [9, 8, 7, 8, 7], [9, 8, 7, 6, 7], [9, 8, 7, 6, 5]];
    assert_eq!(blocks.map(|cells| next(&rule, cells)), [1, 2, 3, 9]);
}

#[test]
fn a_table_that_expands_too_far_is_refused() {
    let refusal = with_256_states("Moore", "permute", "abcd", "0,a,a,b,b,c,c,d,d,1\n").unwrap_err();
    assert!(refusal.to_string().starts_with("the rule:10: the rule's expansion is too large"), "{refusal}");
}

#[test]
fn a_tables_symmetries_are_found_from_what_it_does() {
    let kept = |rule: &Rule| LinearMap::all().filter(|&map| rule.is_unchanged_by(map)).count();
    let built_in = ["WireWorld", "Langtons-Loops", "JvN29"].map(|name| kept(&name.parse().unwrap()));
    assert_eq!(built_in, [8, 4, 1]);
    let hexagonal = START.replace("vonNeumann", "hexagonal").replace("none", "rotate6") + "0,1,2,0,0,0,0,3";
    assert_eq!(kept(&hexagonal.parse().unwrap()), 6);
    let mirrored = table("0,0,1,0,0,2\n0,0,0,0,1,2\n").unwrap();
    assert!(!mirrored.is_symmetric_under(Orientation::TRANSPOSED) && kept(&mirrored) == 4);
}

#[test]
fn colours_names_and_icons_reach_every_state() {
    let looks = "@COLORS\n0 0 255 0 0 55\n2 9 8 7 a remark\n@NAMES\n1 the head\n\
                 @ICONS\nXPM\n/* small */\n\"1 2 2 1\"\n\". c #000000\"\n\"B c #FFFFFFFFFFFF\"\n\".\"\n\"B\"\n";
    let rule = table(looks).unwrap();
    let Looks { colours, icons, .. } = &rule.file().unwrap().looks;
    assert_eq!(colours[1..], [[0, 0, 255], [9, 8, 7], [0, 0, 55]]);
    assert_eq!([rule.meaning_of(1), rule.meaning_of(2)], ["the head", "no name"]);
    assert!(icons.iter().map(|icon| icon.pixels[0][0]).eq([0, 0, 255, 255]) && icons[1].is_a_mask);
}

#[test]
fn a_name_is_looked_for_in_the_file_then_among_ours_then_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let named = |name: &str| START.replace("Test", name);
    std::fs::write(folder.path().join("WireWorld.rule"), named("WireWorld")).unwrap();
    std::fs::write(folder.path().join("mine.RULE"), named("Mine")).unwrap();
    std::fs::write(folder.path().join("Old.table"), "n_states:9\nneighborhood:Moore\nsymmetries:none\n0,1")
        .unwrap();
    let mut nearby = Nearby::beside(&folder.path().join("a.rle"));
    let is_ours = |nearby: &Nearby| RuleSpec::near("WireWorld", nearby).unwrap().rule.definition().is_none();
    assert!(is_ours(&nearby));
    assert_eq!(RuleSpec::near("Mine:T8,8", &nearby).unwrap().to_string(), "Mine:T8,8");
    assert!(
        RuleSpec::near("Old", &nearby).unwrap_err().to_string().contains("Old.table:4: a transition needs")
    );
    let absence = RuleSpec::near("Nowhere", &nearby).unwrap_err().to_string();
    assert!(absence.contains(&format!("no Nowhere.rule in {}", folder.path().display())), "{absence}");
    // A file cannot name a path.
    assert!(RuleSpec::near(&folder.path().join("mine.RULE").display().to_string(), &nearby).is_err());
    nearby.carried.push(Definition::new(named("WireWorld"), "a.rle"));
    assert!(!is_ours(&nearby));
}

#[test]
fn a_function_is_given_the_neighbours_in_the_order_of_a_table() {
    let of_the_east = Rule::from_function("East", 4, "vonNeumann", false, |_, around| Ok(around[1])).unwrap();
    assert_eq!(next(&of_the_east, [0, 1, 2, 3, 0]), 2);
    let wireworld = |cell: u8, around: &[u8]| {
        let heads = around.iter().filter(|&&state| state == 1).count();
        Ok([0, 2, 3, if matches!(heads, 1 | 2) { 1 } else { 3 }][usize::from(cell)])
    };
    let made = Rule::from_function("Made", 4, "Moore", true, wireworld).unwrap();
    let built_in: Rule = "WireWorld".parse().unwrap();
    for block in (0..1 << 18).map(|index: u32| std::array::from_fn(|place| (index >> (2 * place) & 3) as u8))
    {
        assert_eq!(made.file().unwrap().diagram.next(block), built_in.file().unwrap().diagram.next(block));
    }
    let refusal = Rule::from_function("Bad", 3, "hexagonal", true, |cell, _| Ok(cell + 1)).unwrap_err();
    assert!(refusal.to_string().contains("gives 3, and the states are 0 to 2"), "{refusal}");
}
