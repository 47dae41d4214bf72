//! A diagram flattened for a kernel, so that one read takes it down several levels.

use super::{Diagram, Place};

/// Levels are joined while their table has no more entries than this, which suits a second-level cache.
const MOST_JOINED_ENTRIES: usize = 1 << 16;

/// Start with a key of 0. For each group, shift in the state of each of its places, and replace the key by the entry
/// that it numbers. The last key is the next state. Any digits at all give a key that is inside the table.
pub struct LookUp {
    /// The bits that a state takes in a key.
    pub digits: usize,
    pub groups: Vec<Group>,
    pub entries: Vec<u32>,
    pub fills_empty_space: bool,
}

pub struct Group {
    pub places: Vec<Place>,
    /// Where its table starts in `entries`.
    pub start: usize,
}

impl LookUp {
    pub fn of(diagram: &Diagram) -> Self {
        let radix = diagram.states.next_power_of_two();
        let (digits, fills_empty_space) = (radix.ilog2() as usize, diagram.next([0; 9]) != 0);
        let mut look_up = Self { digits, groups: Vec::new(), entries: Vec::new(), fills_empty_space };
        let mut levels = diagram.levels.iter().peekable();
        while let Some(first) = levels.peek() {
            let mut table: Vec<u32> = (0..diagram.nodes(first).len() as u32).collect();
            let mut places = Vec::new();
            while let Some(level) =
                levels.next_if(|_| places.is_empty() || table.len() * radix <= MOST_JOINED_ENTRIES)
            {
                let children = |&node: &u32| {
                    let own = &level.children[node as usize * diagram.states..][..diagram.states];
                    (0..radix).map(|state| *own.get(state).unwrap_or(&0))
                };
                table = table.iter().flat_map(children).collect();
                places.push(level.place);
            }
            look_up.groups.push(Group { places, start: look_up.entries.len() });
            look_up.entries.extend(table);
        }
        look_up
    }
}
