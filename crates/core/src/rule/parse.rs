//! Reads a rule that has neither spaces nor a grid, or says which part of it is wrong.

use super::family::{Conditions, Family};
use super::neighbourhood::Neighbourhood;
use super::table::Table;
use super::{States, isotropic, larger_than_life, names};
use crate::error::{Error, Result};
use base64::Engine as _;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};

const HINT: &str = "give a rule such as B3/S23, B2-a/S12, HighLife or WireWorld";

pub(super) fn rule(text: &str) -> Result<(Family, States)> {
    let (text, marks) = without_marks(text);
    let (family, states) = unmarked(names::look_up(text).unwrap_or(text), marks.is_some())?;
    let fills_empty_space = match family {
        Family::LargerThanLife(ref larger_than_life) => larger_than_life.fills_empty_space(),
        _ => family.next(0),
    };
    match (marks, &family) {
        (None, _) if states > 2 && fills_empty_space => {
            Err(Error::input("only a two-state rule can have B0, or any birth in empty space"))
        }
        (None, _) => Ok((family, States::decaying(states))),
        (Some(marks), Family::Counted { .. } | Family::Map { .. }) if states == 2 => Ok((family, marks)),
        (Some(_), _) => Err(Error::input("History and Super go only with a two-state rule such as B3/S23")),
    }
}

/// The family, and the number of states.
fn unmarked(text: &str, had_marks: bool) -> Result<(Family, u16)> {
    if let Some(digits) = map_digits(text) {
        // A slash is one of the digits too.
        let with_states = digits.rsplit_once('/').filter(|_| map(digits, false).is_err());
        return match with_states.filter(|(_, states)| is_number(states)) {
            Some((digits, states)) => {
                Ok((map(digits.trim_end_matches('='), true)?, number_of_states(states)?))
            }
            None => Ok((map(digits, had_marks)?, 2)),
        };
    }
    if larger_than_life::is_spelled_by(text) && !text.contains('|') {
        return larger_than_life::parse(text)
            .map(|(larger_than_life, states)| (Family::LargerThanLife(larger_than_life.into()), states));
    }
    let lower = text.to_ascii_lowercase();
    if let Some(reason) = why_unsupported(&lower) {
        return Err(Error::input(reason));
    }
    if let Some(number) = lower.strip_prefix('w').filter(|number| is_number(number)) {
        return Ok((elementary(number)?, 2));
    }
    match generations(&lower) {
        Some((counts, states)) => Ok((counted(&counts)?, number_of_states(states)?)),
        None => Ok((counted(&lower)?, 2)),
    }
}

/// Splits `345/2/4`, `b2/s345/c4`, `34/2/6h` or `g4b2s345` into a two-state rule and the number of states.
fn generations(text: &str) -> Option<(String, &str)> {
    if let Some(rest) = text.strip_prefix('g') {
        let (states, counts) = rest.split_at(rest.find('b')?);
        return is_number(states).then(|| (counts.to_owned(), states));
    }
    let (counts, last) = text.rsplit_once(['/', '_'])?;
    let states = last.trim_end_matches(['h', 'v']);
    let with_neighbourhood = format!("{counts}{}", &last[states.len()..]);
    match states.strip_prefix(['c', 'g']) {
        Some(states) => Some((with_neighbourhood, states)),
        None => counts.contains(['/', '_']).then_some((with_neighbourhood, states)),
    }
}

fn number_of_states(text: &str) -> Result<u16> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| {
        Error::input(format_args!("a Generations rule has from 2 to 256 states, not '{text:.20}'"))
    })
}

/// A rule less its `History` or `Super`, and the states which that gives it.
pub(super) fn without_marks(text: &str) -> (&str, Option<States>) {
    // The digits of a table can spell anything.
    if map_digits(text).is_some_and(|digits| map(digits, false).is_ok()) {
        return (text, None);
    }
    for (suffix, states) in [("history", States::History), ("super", States::Super)] {
        if let Some((rule, end)) = text.split_at_checked(text.len().saturating_sub(suffix.len()))
            && end.eq_ignore_ascii_case(suffix)
        {
            return (rule, Some(states));
        }
    }
    (text, None)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn why_unsupported(text: &str) -> Option<&'static str> {
    Some(if text.contains(',') && text.split(',').all(|field| rule(field).is_ok()) {
        "it is several rules, and only one can be given here"
    } else if text.contains('|') {
        "it alternates between rules"
    } else if text
        .strip_suffix("dp")
        .or(text.strip_suffix('d'))
        .is_some_and(|counts| counts.len() > 1 && counted(counts).is_ok())
    {
        "it is a deficient rule"
    } else if matches!(text, "nobili32" | "hutton32") {
        "only Golly's own source defines it in full"
    } else if text.ends_with("investigator") {
        "it is an Investigator rule"
    } else if text
        .rsplit_once('l')
        .is_some_and(|(counts, kind)| kind.len() < 2 && counts.starts_with('b') && counts.contains("/s"))
    {
        "it uses a triangular neighbourhood"
    } else {
        return None;
    })
}

fn elementary(number: &str) -> Result<Family> {
    let number = number.parse().map_err(|_| Error::input("a one-dimensional rule is from W0 to W255"))?;
    Ok(Family::Elementary(number))
}

fn map_digits(text: &str) -> Option<&str> {
    let (start, digits) = text.split_at_checked(3)?;
    start.eq_ignore_ascii_case("map").then(|| digits.strip_suffix("==").unwrap_or(digits))
}

fn map(digits: &str, has_ending: bool) -> Result<Family> {
    // Golly ignores what the last digit has left over.
    const BASE64: GeneralPurpose =
        GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    if let Some(stray) = digits.chars().find(|digit| !digit.is_ascii_alphanumeric() && !"+/".contains(*digit))
    {
        return Err(Error::input(format_args!("'{stray}' is not a base64 digit")));
    }
    let fits =
        |neighbourhood: &Neighbourhood| (2usize << neighbourhood.neighbours()).div_ceil(6) == digits.len();
    let neighbourhood = Neighbourhood::ALL.into_iter().find(fits).ok_or_else(|| {
        Error::input(format_args!("MAP is followed by 86, 22 or 6 digits, and here by {}", digits.len()))
    })?;
    let bytes = BASE64.decode(digits).map_err(Error::input)?;
    let mut values = [false; 512];
    for (place, block) in neighbourhood.blocks(has_ending).enumerate() {
        values[usize::from(block)] = bytes[place / 8] >> (7 - place % 8) & 1 == 1;
    }
    let table = Table::from_fn(|block| values[usize::from(block & neighbourhood.cells())]);
    Ok(Family::Map { neighbourhood, table })
}

/// Reads `b3/s23`, `b3s23`, `s23/b3`, `23/3`, `b2-a/s12`, `b2/s34h` and the like.
fn counted(text: &str) -> Result<Family> {
    let (text, neighbourhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(counts), _) => (counts, Neighbourhood::Hexagonal),
        (_, Some(counts)) => (counts, Neighbourhood::VonNeumann),
        _ => (text, Neighbourhood::Moore),
    };
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |at| at + 1))
        }
        None => return Err(Error::input(HINT)),
    };
    let birth_is_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_is_first { (first, second) } else { (second, first) };
    let [birth, survival] =
        [(birth, 'b'), (survival, 's')].map(|(half, tag)| half.strip_prefix(tag).unwrap_or(half));
    if [birth, survival].iter().any(|half| half.starts_with(|letter: char| !letter.is_ascii_digit())) {
        return Err(Error::input(HINT));
    }
    Ok(Family::Counted {
        neighbourhood,
        birth: conditions(birth, neighbourhood)?,
        survival: conditions(survival, neighbourhood)?,
    })
}

/// Reads counts, each with its letters if it has any: `2-a34q`. The text starts with a digit.
fn conditions(text: &str, neighbourhood: Neighbourhood) -> Result<Conditions> {
    let mut conditions = Conditions::default();
    let counts = text.chars().filter_map(|digit| digit.to_digit(10));
    for (count, letters) in counts.zip(text.split(|digit: char| digit.is_ascii_digit()).skip(1)) {
        let most = neighbourhood.neighbours();
        if count > most {
            return Err(Error::input(format_args!(
                "a cell has only {most} neighbours, so it cannot have {count}"
            )));
        }
        let every = isotropic::every_shape(neighbourhood, count);
        let shapes = &mut conditions.0[count as usize];
        match letters.strip_prefix('-') {
            Some("") => return Err(Error::input(format_args!("'{count}-' has no letters after the minus"))),
            Some(left_out) => *shapes = every & !shapes_named(neighbourhood, count, left_out)?,
            None if letters.is_empty() => *shapes = every,
            None => *shapes |= shapes_named(neighbourhood, count, letters)?,
        }
    }
    Ok(conditions)
}

fn shapes_named(neighbourhood: Neighbourhood, count: u32, letters: &str) -> Result<u16> {
    let known = Vec::from_iter(isotropic::letters(neighbourhood, count));
    letters.chars().try_fold(0, |shapes, letter| match known.iter().position(|&known| known == letter) {
        Some(place) => Ok(shapes | 1 << place),
        None if known.is_empty() => {
            Err(Error::input(format_args!("{count} has no letters, so no '{letter}'")))
        }
        None => Err(Error::input(format_args!(
            "{count} has no letter '{letter}', only {}",
            String::from_iter(&known)
        ))),
    })
}
