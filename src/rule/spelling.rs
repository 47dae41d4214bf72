//! The canonical spelling of a rule, which is Golly's.

use super::family::{Conditions, Family, Neighbourhood};
use super::isotropic;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};

pub(super) fn canonical(family: Family) -> String {
    match family {
        Family::Counted { neighbourhood, birth, survival } => {
            let suffix = match neighbourhood {
                Neighbourhood::Moore => "",
                Neighbourhood::Hexagonal => "H",
                Neighbourhood::VonNeumann => "V",
            };
            format!("B{}/S{}{suffix}", counts(birth), counts(survival))
        }
        Family::Map { neighbourhood, table } => {
            let values: Vec<_> = neighbourhood.blocks().map(|block| table.get(block)).collect();
            let byte = |eight: &[bool]| eight.iter().fold(0, |byte, &value| 2 * byte + u8::from(value));
            format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(values.chunks(8).map(byte).collect::<Vec<_>>()))
        }
        Family::Elementary(number) => format!("W{number}"),
    }
}

/// Each count that has any shapes, with the letters that it has or, if that is shorter, those that it lacks.
fn counts(conditions: Conditions) -> String {
    let mut text = String::new();
    for (count, shapes) in (0..).zip(conditions.0).filter(|&(_, shapes)| shapes != 0) {
        let letters = |wanted: u16| -> String {
            let places = isotropic::letters(count).enumerate();
            places.filter(|(place, _)| wanted >> place & 1 == 1).map(|(_, letter)| letter).collect()
        };
        let present = letters(shapes);
        let absent = letters(!shapes);
        text += &match absent.len() {
            0 => format!("{count}"),
            lacking if lacking + 1 < present.len() => format!("{count}-{absent}"),
            _ => format!("{count}{present}"),
        };
    }
    text
}
