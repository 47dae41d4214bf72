//! The canonical spelling of a rule, which is Golly's.

use super::family::{Conditions, Family};
use super::neighbourhood::Neighbourhood;
use super::{Rule, States, isotropic};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};

pub(super) fn canonical(family: &Family, states: States) -> String {
    let is_life = *family == Rule::LIFE.family;
    match (family, states) {
        (Family::LargerThanLife(_), _) | (_, States::Two | States::Table(_)) => of_family(family, states),
        (Family::Counted { neighbourhood, birth, survival }, States::Decaying(count)) => {
            format!(
                "{}/{}/{count}{}",
                counts(*survival, *neighbourhood),
                counts(*birth, *neighbourhood),
                letter(*neighbourhood)
            )
        }
        (_, States::Decaying(count)) => format!("{}/{count}", of_family(family, states)),
        (_, States::History) if is_life => "LifeHistory".to_owned(),
        (_, States::Super) if is_life => "LifeSuper".to_owned(),
        (_, States::History) => of_family(family, states) + "History",
        (_, States::Super) => of_family(family, states) + "Super",
    }
}

fn letter(neighbourhood: Neighbourhood) -> &'static str {
    match neighbourhood {
        Neighbourhood::Moore => "",
        Neighbourhood::Hexagonal => "H",
        Neighbourhood::VonNeumann => "V",
    }
}

fn of_family(family: &Family, states: States) -> String {
    match *family {
        Family::Counted { neighbourhood, birth, survival } => {
            format!(
                "B{}/S{}{}",
                counts(birth, neighbourhood),
                counts(survival, neighbourhood),
                letter(neighbourhood)
            )
        }
        Family::LargerThanLife(ref larger_than_life) => larger_than_life.spelling.clone(),
        Family::Map { neighbourhood, table } => {
            let values: Vec<_> =
                neighbourhood.blocks(states != States::Two).map(|block| table.get(block)).collect();
            let byte = |eight: &[bool]| eight.iter().fold(0, |byte, &value| 2 * byte + u8::from(value));
            format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(values.chunks(8).map(byte).collect::<Vec<_>>()))
        }
        Family::Elementary(number) => format!("W{number}"),
        Family::File(ref file) => file.name.clone(),
    }
}

/// Each count that has any shapes, with the letters that it has or, if that is shorter, those that it lacks.
fn counts(conditions: Conditions, neighbourhood: Neighbourhood) -> String {
    let mut text = String::with_capacity(64);
    for (count, shapes) in (0..).zip(conditions.0).filter(|&(_, shapes)| shapes != 0) {
        text.push(char::from(b'0' + count));
        let letters = isotropic::letters(neighbourhood, count.into());
        let present = shapes.count_ones() as usize;
        let lists_those_lacking = match letters.len().saturating_sub(present) {
            0 => continue,
            // As on Catagolue.
            1 if neighbourhood == Neighbourhood::Hexagonal => true,
            lacking => lacking + 1 < present,
        };
        text.extend(lists_those_lacking.then_some('-'));
        let listed = if lists_those_lacking { !shapes } else { shapes };
        text.extend(
            letters.enumerate().filter(|(place, _)| listed >> place & 1 == 1).map(|(_, letter)| letter),
        );
    }
    text
}
