//! What must be looked at again.

use crate::space::Rect;

/// What has happened to the cells since they were last looked at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    /// Nothing has changed outside these parts of the grid.
    Edited(Vec<Rect>),
    Advanced,
    /// They are unrelated to the last ones, as after opening a file, and may be on another grid.
    Replaced,
}

impl Default for Damage {
    fn default() -> Self {
        Self::Edited(Vec::new())
    }
}

impl Damage {
    const MOST_AREAS: usize = 16;

    pub fn add(&mut self, more: &Self) {
        match (&mut *self, more) {
            (Self::Edited(areas), Self::Edited(more)) => {
                areas.extend(more);
                if areas.len() > Self::MOST_AREAS {
                    *areas = areas.iter().copied().reduce(Rect::union).into_iter().collect();
                }
            }
            (Self::Replaced, _) | (Self::Advanced, Self::Edited(_)) => {}
            _ => *self = more.clone(),
        }
    }

    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }
}
