//! Going from one object of a census to the next.

use crate::space::Rect;
use crate::viewer::folder::Direction;
use crate::viewer::session::{Ash, ObjectKind};
use std::sync::Arc;

/// The object that was last flown to.
#[derive(Clone)]
pub(in crate::viewer) struct Stop {
    pub(super) ash: Arc<Ash>,
    /// Its kind's place in the census, and its own among those of that kind.
    pub kind: usize,
    pub place: usize,
}

impl Stop {
    pub(super) fn first_of(ash: &Arc<Ash>, kind: usize) -> Option<Self> {
        (kind < ash.kinds.len()).then(|| Self { ash: ash.clone(), kind, place: 0 })
    }

    fn of_its_kind(&self) -> &ObjectKind {
        &self.ash.kinds[self.kind]
    }

    pub(super) fn area(&self) -> Rect {
        self.of_its_kind().places[self.place]
    }

    /// The next of the same kind, going round the end.
    pub(super) fn another(self) -> Self {
        Self { place: (self.place + 1) % self.of_its_kind().places.len(), ..self }
    }

    /// After the last of one kind comes the first of the next.
    pub(super) fn beside(self, direction: Direction) -> Self {
        match direction {
            Direction::Next if self.place + 1 < self.of_its_kind().places.len() => self.another(),
            Direction::Previous if self.place > 0 => Self { place: self.place - 1, ..self },
            _ => self.of_another_kind(direction),
        }
    }

    pub(super) fn of_another_kind(self, direction: Direction) -> Self {
        Self { kind: direction.around(self.kind, self.ash.kinds.len()), place: 0, ..self }
    }

    /// Whether a world at this generation has the object where the census says.
    pub(super) fn is_in_place_at(&self, generation: u64) -> bool {
        let stays =
            self.of_its_kind().apgcode.starts_with("xs") || self.of_its_kind().apgcode.starts_with("xp");
        generation == self.ash.generation || stays && self.ash.has_settled && generation > self.ash.generation
    }
}
