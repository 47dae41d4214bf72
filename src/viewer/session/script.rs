//! LifeViewer's commands for the view, which stand between `[[` and `]]` in a pattern's comments.

use crate::link::Speed;
use crate::space::Rect;

/// No more is read, so that a file that is all comments cannot slow the window.
const MOST_LINES: usize = 10_000;
const MOST_LABELS: usize = 1000;
const LONGEST_LABEL: usize = 200;
/// What follows one of these is for a later moment of a tour, which is not given.
const WAYPOINTS: [&str; 3] = ["T", "PAUSE", "POI"];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Script {
    /// Points across a cell.
    pub zoom: Option<f64>,
    /// From the middle of the pattern to that of the view, in cells.
    pub offset: [f64; 2],
    pub rate: Option<u32>,
    pub step: Option<u64>,
    pub starts: Option<bool>,
    pub fits: bool,
    /// The camera's cells a generation.
    pub track: Option<[f64; 2]>,
    /// In generations from the start.
    pub loops_after: Option<u64>,
    pub stops_after: Option<u64>,
    pub labels: Vec<Label>,
    /// For the first command that could not be read.
    pub warning: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Label {
    /// In cells from the corner of the pattern.
    pub position: [f64; 2],
    /// The scale that it was made for.
    pub zoom: f64,
    pub text: String,
}

/// A script's labels, and the box of the pattern that they were made for.
#[derive(Default)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Labels {
    pub frame: Option<Rect>,
    pub all: Vec<Label>,
}

impl Script {
    pub fn of(comments: &[String]) -> Self {
        let mut script = Self::default();
        let mut words = words_in_brackets(comments).into_iter().peekable();
        let mut is_the_start = true;
        while let Some(command) = words.next() {
            let mut next_number = || words.next_if(|word| number(word).is_some()).and_then(|it| number(&it));
            let outcome = match &*command {
                _ if WAYPOINTS.contains(&&*command) => {
                    is_the_start &= command == "T" && next_number() == Some(0.0);
                    Some(())
                }
                "ZOOM" | "Z" | "X" | "Y" | "GPS" | "STEP" | "AUTOFIT" if !is_the_start => Some(()),
                // What is coloured may have the name of a command.
                "COLOR" | "COLOUR" => words.next().map(drop),
                "AUTOSTART" | "AUTOFIT" => {
                    let is_on = words.next_if_eq("OFF").is_none();
                    if command == "AUTOFIT" {
                        script.fits = is_on
                    } else {
                        script.starts = Some(is_on)
                    }
                    Some(())
                }
                "LABEL" => {
                    let numbers = [(); 3].map(|()| next_number());
                    words.next_if_eq("FIXED");
                    script.add_label(numbers, words.next_if(|word| word.starts_with('"')))
                }
                _ => script.set(&command, &mut next_number),
            };
            if outcome.is_none() {
                script.warning.get_or_insert(format!(
                    "LifeViewer's command {command} was passed over: its values are missing or out of range"
                ));
            }
        }
        script
    }

    /// `None` if the values will not do. A command that is not known here needs none.
    fn set(&mut self, command: &str, next: &mut dyn FnMut() -> Option<f64>) -> Option<()> {
        let count = |number: f64| (number >= 1.0 && number.fract() == 0.0).then_some(number as u64);
        match command {
            "ZOOM" | "Z" => self.zoom = Some(scale(next()?)?),
            "X" => self.offset[0] = next()?,
            "Y" => self.offset[1] = next()?,
            "GPS" => self.rate = Some(count(next()?)?.min(Speed::HIGHEST_RATE.into()) as u32),
            "STEP" => self.step = Some(count(next()?)?),
            "LOOP" => self.loops_after = Some(count(next()?)?),
            "STOP" => self.stops_after = Some(count(next()?)?),
            "TRACK" => self.track = Some([next()?, next()?]),
            "TRACKLOOP" => {
                self.loops_after = Some(count(next()?)?);
                self.track = Some([next()?, next()?]);
            }
            _ => {}
        }
        Some(())
    }

    fn add_label(&mut self, [x, y, zoom]: [Option<f64>; 3], quoted: Option<String>) -> Option<()> {
        let text = format!("{:.LONGEST_LABEL$}", quoted?.trim_matches('"')).replace("\\n", "\n");
        let label = Label { position: [x?, y?], zoom: scale(zoom?)?, text };
        (self.labels.len() < MOST_LABELS).then(|| self.labels.push(label))
    }

    /// `usual` is the user's rate.
    pub fn speed(&self, usual: u32) -> Speed {
        Speed::Paced { rate: self.rate.unwrap_or(usual), step: self.step.unwrap_or(1) }
    }
}

/// Text in quotation marks is one word, with its marks.
fn words_in_brackets(comments: &[String]) -> Vec<String> {
    let mut words = Vec::<String>::new();
    let (mut is_open, mut is_quoting) = (false, false);
    for word in comments.iter().take(MOST_LINES).flat_map(|line| line.split_whitespace()) {
        match (word, words.last_mut()) {
            (_, Some(quotation)) if is_quoting => {
                quotation.extend([" ", word]);
                is_quoting = !word.ends_with('"');
            }
            ("[[" | "]]", _) => is_open = word == "[[",
            _ if is_open => {
                is_quoting = word.strip_prefix('"').is_some_and(|rest| !rest.ends_with('"'));
                words.push(word.to_owned());
            }
            _ => {}
        }
    }
    words
}

/// Such as `-2.5` or `1/4`.
fn number(word: &str) -> Option<f64> {
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.abs() < 1e15)
}

/// A zoom of -4 is four cells to a point.
fn scale(zoom: f64) -> Option<f64> {
    Some(if zoom < 0.0 { -zoom.recip() } else { zoom }).filter(|scale| (1e-15..=1e3).contains(scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn script(text: &str) -> Script {
        Script::of(&text.lines().map(str::to_owned).collect::<Vec<_>>())
    }

    #[test]
    fn commands_count_only_in_brackets_outside_quotations_and_before_a_waypoint() {
        let text = "STEP 9 [[ COLOR LABEL Red ZOOM -4 X 2.5\nGPS 90 AUTOSTART ]] Y 7\n\
                    [[ TRACKLOOP 4 1/4 -1/4 LABEL 3 -2 8 \"a ]] STOP 5\\nb\" T 0 Y -1 T 50 AUTOFIT ZOOM 2 STOP 60 ]]";
        let expected = Script {
            zoom: Some(0.25),
            offset: [2.5, -1.0],
            rate: Some(60),
            starts: Some(true),
            track: Some([0.25, -0.25]),
            loops_after: Some(4),
            stops_after: Some(60),
            labels: vec![Label { position: [3.0, -2.0], zoom: 8.0, text: "a ]] STOP 5\nb".to_owned() }],
            ..Script::default()
        };
        assert_eq!(script(text), expected);
    }

    #[test]
    fn a_command_with_bad_values_is_named_and_the_rest_are_obeyed() {
        for bad in ["ZOOM 0", "ZOOM NaN", "X 1/0", "STEP 0.5", "LOOP -3", "TRACK 1", "LABEL 1 2 3 text"] {
            let Script { warning, rate, .. } = script(&format!("[[ {bad} GPS 5 ]]"));
            assert!(warning.unwrap().contains(bad.split(' ').next().unwrap()) && rate == Some(5), "{bad}");
        }
    }
}
