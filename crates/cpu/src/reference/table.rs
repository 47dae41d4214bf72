//! A rule file as its specification reads: try each line, in each binding and each symmetry, until one matches.
//!
//! The text has been checked by then, so nothing here says what is wrong with one.

use parking_lot::Mutex;
use std::collections::{BTreeMap, HashMap};

type Step = (isize, isize);

const C: Step = (0, 0);
const N: Step = (0, -1);
const NE: Step = (1, -1);
const E: Step = (1, 0);
const SE: Step = (1, 1);
const S: Step = (0, 1);
const SW: Step = (-1, 1);
const W: Step = (-1, 0);
const NW: Step = (-1, -1);

pub(super) struct RuleTable {
    /// In the order of the file.
    cells: &'static [Step],
    content: Content,
}

enum Content {
    /// A node is its level and then its children.
    Tree(Vec<Vec<usize>>),
    Lines {
        symmetries: String,
        lines: Vec<Line>,
        /// Going through the lines takes too long to do twice for the same states.
        answers: Mutex<HashMap<Vec<u8>, u8>>,
    },
}

struct Line {
    words: Vec<String>,
    /// What each word stood for on this line, in alphabetical order.
    values: BTreeMap<String, Vec<u8>>,
}

impl RuleTable {
    pub fn read(text: &str) -> Self {
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or("").trim());
        let is_heading = |line: &str, name: &str| line.to_uppercase().split_whitespace().next() == Some(name);
        let mut lines = lines.skip_while(|line| !is_heading(line, "@TABLE") && !is_heading(line, "@TREE"));
        let is_a_tree = lines.next().is_some_and(|line| is_heading(line, "@TREE"));
        let lines = lines.take_while(|line| !line.starts_with('@')).filter(|line| !line.is_empty());
        if is_a_tree { Self::read_tree(lines) } else { Self::read_table(lines) }
    }

    fn read_tree<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let numbers =
            |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<_>, _>>().ok();
        let nodes: Vec<Vec<usize>> = lines.filter_map(numbers).collect();
        let has_nine_levels = nodes.last().is_some_and(|root| root[0] == 9);
        let cells: &[Step] =
            if has_nine_levels { &[NW, NE, SW, SE, N, W, E, S, C] } else { &[N, W, E, S, C] };
        Self { cells, content: Content::Tree(nodes) }
    }

    fn read_table<'a>(text: impl Iterator<Item = &'a str>) -> Self {
        let (mut cells, mut states, mut symmetries): (&[Step], _, _) = (&[], 0, String::new());
        let mut variables: HashMap<String, Vec<u8>> = HashMap::new();
        let mut lines = Vec::new();
        for line in text {
            let words = line.split(|mark: char| mark.is_whitespace() || ",={}[]".contains(mark));
            let mut words: Vec<String> = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
            let values = |word: &String| {
                variables.get(word).cloned().unwrap_or_else(|| word.parse().into_iter().collect())
            };
            let lower = line.to_lowercase();
            let (key, value) = lower.split_once([':', '=']).unwrap_or_default();
            match (key.trim(), value.trim()) {
                ("n_states", count) => states = count.parse().unwrap_or(0),
                ("symmetries", name) => symmetries = name.to_owned(),
                ("neighborhood" | "neighbourhood", "moore") => cells = &[C, N, NE, E, SE, S, SW, W, NW],
                ("neighborhood" | "neighbourhood", "vonneumann") => cells = &[C, N, E, S, W],
                ("neighborhood" | "neighbourhood", "hexagonal") => cells = &[C, N, E, SE, S, W, NW],
                ("neighborhood" | "neighbourhood", _) => cells = &[C, W, E],
                _ if words[0].eq_ignore_ascii_case("var") => {
                    let all = words[2..].iter().flat_map(values).collect();
                    variables.insert(words[1].clone(), all);
                }
                _ => {
                    let is_digits =
                        words[0].len() > 1 && words[0].chars().all(|digit| digit.is_ascii_digit());
                    if is_digits && states <= 10 && !line.contains(',') {
                        words = words[0].chars().map(String::from).collect();
                    }
                    words.truncate(cells.len() + 1);
                    lines.push(Line {
                        values: words.iter().map(|word| (word.clone(), values(word))).collect(),
                        words,
                    });
                }
            }
        }
        Self { cells, content: Content::Lines { symmetries, lines, answers: Mutex::default() } }
    }

    /// `state_at` takes a step from the cell.
    pub fn next(&self, state_at: impl Fn(isize, isize) -> u8) -> u8 {
        let states: Vec<u8> = self.cells.iter().map(|&(dx, dy)| state_at(dx, dy)).collect();
        match &self.content {
            Content::Tree(nodes) => {
                states.iter().fold(nodes.len() - 1, |node, &state| nodes[node][1 + usize::from(state)]) as u8
            }
            Content::Lines { symmetries, lines, answers } => {
                /// So that they take no more than some tens of megabytes.
                const MOST_ANSWERS: usize = 1 << 19;
                let mut answers = answers.lock();
                if answers.len() == MOST_ANSWERS {
                    answers.clear();
                }
                *answers.entry(states).or_insert_with_key(|states| {
                    lines.iter().find_map(|line| line.next(states, symmetries)).unwrap_or(states[0])
                })
            }
        }
    }
}

impl Line {
    fn next(&self, states: &[u8], symmetries: &str) -> Option<u8> {
        // A word that appears twice has one value, and the alphabetically first changes fastest.
        let is_bound = |word: &&String| self.words.iter().filter(|other| other == word).count() > 1;
        let bound: Vec<_> = self.values.keys().filter(is_bound).collect();
        self.values[&self.words[0]].contains(&states[0]).then_some(())?;
        self.first_match(&bound, &mut self.values.clone(), states, symmetries)
    }

    fn first_match(
        &self,
        unbound: &[&String],
        values: &mut BTreeMap<String, Vec<u8>>,
        states: &[u8],
        symmetries: &str,
    ) -> Option<u8> {
        let Some((&slowest, others)) = unbound.split_last() else {
            let allowed: Vec<&[u8]> = self.words.iter().map(|word| &values[word][..]).collect();
            let is_a_match =
                allowed[0].contains(&states[0]) && fits(&allowed[1..states.len()], &states[1..], symmetries);
            return is_a_match.then(|| allowed[states.len()][0]);
        };
        // A bound word stands for a cell at least once.
        self.values[slowest].iter().filter(|value| states.contains(value)).find_map(|&value| {
            values.insert(slowest.clone(), vec![value]);
            self.first_match(others, values, states, symmetries)
        })
    }
}

/// Whether the ring of neighbours, in one of the arrangements that the symmetries give it, is as allowed.
fn fits(allowed: &[&[u8]], ring: &[u8], symmetries: &str) -> bool {
    let count = ring.len();
    let (turns, mirrors) = match symmetries.strip_prefix("rotate") {
        _ if symmetries == "permute" => return fits_in_any_order(allowed, ring),
        Some(rest) => (rest[..1].parse().unwrap_or(1), rest.ends_with("reflect")),
        None if symmetries == "none" => (1, false),
        None if count == 2 => (2, false),
        None => (1, true),
    };
    (0..turns).map(|turn| turn * count / turns).any(|start| {
        let clockwise = (0..count).all(|index| allowed[index].contains(&ring[(start + index) % count]));
        let anticlockwise =
            (0..count).all(|index| allowed[index].contains(&ring[(start + count - index) % count]));
        clockwise || mirrors && anticlockwise
    })
}

/// By Hall's theorem: every group of cells has at least as many places that would take one of them.
fn fits_in_any_order(allowed: &[&[u8]], ring: &[u8]) -> bool {
    let takers =
        |state: &u8| allowed.iter().fold(0u32, |takers, set| takers << 1 | u32::from(set.contains(state)));
    let takers: Vec<_> = ring.iter().map(takers).collect();
    (1..1u32 << ring.len()).all(|group| {
        let members = takers.iter().enumerate().filter(|(cell, _)| group >> cell & 1 == 1);
        members.fold(0, |all, (_, takers)| all | takers).count_ones() >= group.count_ones()
    })
}
