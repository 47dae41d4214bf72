use super::*;
use crate::testing::{any_larger_than_life_rule, any_rule, any_rule_with_states, seeded};
use proptest::prelude::*;

/// Life, as Golly's help spells it.
const LIFE_AS_A_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn canonical(text: &str) -> String {
    text.parse::<RuleSpec>().unwrap().to_string()
}

#[test]
fn every_spelling_gives_the_canonical_rule() {
    let life = ["b3/s23", "B3S23", "S23/B3", "s32b3", "23/3", "B3_S23", " B3 / S23 ", "23/B3", "LIFE"];
    let dressed = ["Conway's Life", "B3/S23:T0,0", "Life:p0", "B3/S2aceikn3"];
    for text in life.into_iter().chain(dressed) {
        assert_eq!(canonical(text), "B3/S23", "{text}");
    }
    for text in ["B2/S", "/2", "B2", "b2s", "S/B2", "Seeds"] {
        assert_eq!(canonical(text), "B2/S", "{text}");
    }
    let others = [
        ("Day & Night:t30", "B3678/S34678:T30,30"),
        ("HighLife:P7, 9", "B36/S23:P7,9"),
        ("b2nkiecs21", "B2-a/S12"),
        ("tlife", "B3/S2-i34q"),
        ("B3_S23-a4ie6History:k4*,2", "B3/S23-a4ei6History:K4*,2"),
        ("B2-ace4-aceijk/S4aceijknq", "B2ikn4nqrtwyz/S4-rtwyz"),
        ("34/2h", "B2/S34H"),
        ("b13s012v", "B13/S012V"),
        ("w0110", "W110"),
        ("b2os2mo3omp4-mph", "B2o/S2-p34oH"),
        ("r2b7t8s7t10", "R2,C0,M1,S7..10,B7..8,NM"),
        ("g4r5b34t45s34t58", "R5,C4,M1,S34..58,B34..45,NM"),
        ("r2b0000c0s0001e0z", "R2,C0,S0,6-9,B7-8"),
        ("mapUdPbQR==", "MAPUdPbQQ"),
        ("MAPUdPbQQSuper", "MAPUdPbQQSuper"),
        ("B2/S345/C4", "345/2/4"),
        ("b2s345/g4", "345/2/4"),
        ("g4b2s345:K5*,5", "345/2/4:K5*,5"),
        ("Brian's Brain", "/2/3"),
        ("B2/S34H/6", "34/2/6H"),
        ("2ceikn3_2ki_5", "2-a3/2ik/5"),
        ("23/3/2", "B3/S23"),
        ("MAPAd/bQQ==/12", "MAPAd/bQQ/12"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r2,c2,s9,6-8,b7-8,nm", "R2,C0,S6-9,B7-8"),
        ("R2,C3,S,B3,N@891891H", "R2,C3,S,B3,N@891891H"),
        ("R1,C4,S2,B,NW1a3401323,012a:P9", "R1,C4,S2,B,NW1A3401323,012A:P9,9"),
    ];
    for (text, spelled) in others {
        assert_eq!(canonical(text), spelled);
    }
}

#[test]
fn a_map_lists_its_blocks_in_gollys_order() {
    let map: Rule = LIFE_AS_A_MAP.parse().unwrap();
    assert_eq!(map.table(), Rule::LIFE.table());
    assert_eq!(map.to_string(), LIFE_AS_A_MAP);
}

#[test]
fn marks_are_told_from_the_digits_of_a_table() {
    let texts = ["LifeHistory:T9", "b36/s23super", "Life", "MAPAsuper"];
    assert_eq!(texts.map(RuleSpec::marked_states), [Some(7), Some(26), None, None]);
}

#[test]
fn a_rule_with_marks_has_all_its_states() {
    for (text, spelled, states) in [("b3/s23history", "LifeHistory", 7), ("B2/S34HSuper", "B2/S34HSuper", 26)]
    {
        let rule = text.parse::<Rule>().unwrap();
        assert_eq!((rule.to_string().as_str(), rule.states()), (spelled, states));
        assert_eq!(rule.without_marks().states(), 2);
    }
    assert!("B03/S23History".parse::<Rule>().unwrap_err().to_string().contains("B0"));
}

#[test]
fn life_spelled_as_larger_than_life_is_a_plain_rule() {
    for text in ["1,3,3,3,4", "R1,C0,S2-3,B3", "R1,C0,S4-6,B6,NW222202222"] {
        let rule: Rule = text.parse().unwrap();
        assert!(rule.is_binary_3x3() && rule.table() == Rule::LIFE.table(), "{text}");
    }
}

#[test]
fn names_are_of_canonical_rules() {
    for (name, counts) in names::NAMES {
        assert_eq!(canonical(name).to_ascii_lowercase(), *counts);
    }
}

#[test]
fn what_is_malformed_or_unsupported_is_refused_by_name() {
    let refusals = [
        ("345/2/257", "from 2 to 256 states, not '257'"),
        ("B2/S/C", "from 2 to 256 states"),
        ("2/02/3", "only a two-state rule can have B0"),
        ("R2,C3,S2,B0", "only a two-state rule can have B0"),
        ("/2/3History", "two-state rule"),
        ("R501,C0,S2,B3", "R is from 1 to 500"),
        ("R2,C257,S2,B3", "C is from 0 to 256"),
        ("R2,C0,S2", "lacks B"),
        ("R2,C0,S25,B3", "from 0 to 24"),
        ("R2,C0,S5-3,B3", "backwards"),
        ("R2,C0,M1,S0..3,B3..4,NM", "from 1 to 25"),
        ("R2,C0,S2,B3,NL", "triangular"),
        ("R2,C0,S2,B3,NZ", "'NZ' is no neighbourhood"),
        ("R51,C0,S2,B3,NG", "at most 50"),
        ("R2,C0,S2,B3,N@89189", "6 digits, not 5"),
        ("R1,C3,S2,B3,NW111101111,01", "weights for 2"),
        ("5,34,45,34", "five of them"),
        ("Bosco:T9,100", "each side must be at least 10"),
        ("Bosco:K100*,100", "not on a 100x100 Klein bottle"),
        ("B3/S23,B36/S23", "several rules"),
        ("B45/S34L", "triangular"),
        ("B3/S23Investigator", "Investigator"),
        ("B39/S23", "only 8 neighbours"),
        ("B7/S2H", "only 6 neighbours"),
        ("B2/S5V", "only 4 neighbours"),
        ("B2a/S2mH", "2 has no letter 'a', only mop"),
        ("B2o/S2V", "2 has no letters"),
        ("B3/S23|B36/S23", "alternates"),
        ("R1,D0,S1-2,B2,NM", "deficient"),
        ("b2s12d", "deficient"),
        ("b2s12dp", "deficient"),
        ("Bad", "there is no Bad.rule"),
        ("r2b0cs1e", "r(r+1) hexadecimal digits"),
        ("B2z/S23", "2 has no letter 'z', only aceikn"),
        ("B3/S8c", "8 has no letters"),
        ("B3/S2-", "after the minus"),
        ("B3/S2a-c", "no letter '-'"),
        ("W111:T9,2", "one cell high"),
        ("W111:P0,1", "bounded"),
        ("W256", "W255"),
        ("MAPabc", "here by 3"),
        ("MAPabc!ef", "'!' is not"),
        ("B3/B3", "such as B3/S23"),
        ("23", "such as B3/S23"),
        ("", "such as B3/S23"),
        ("Life:T99999999999999999999", "limit"),
        ("Life:é", ":T30,20"),
    ];
    for (text, cause) in refusals {
        let message = text.parse::<RuleSpec>().unwrap_err().to_string();
        assert!(message.contains(&format!("'{text}' is not supported")), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn canonical_rules_read_back(rule in prop_oneof![any_rule(), any_rule_with_states(), any_larger_than_life_rule(9)]) {
        prop_assert_eq!(rule.to_string().parse::<Rule>()?, rule);
    }
}
