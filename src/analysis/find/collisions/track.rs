//! The generations of some ships, and all the ways in which two such groups can first meet.

use super::fleet::{Fleet, Ship};
use crate::analysis::objects::Shape;
use crate::error::Result;
use crate::rule::{Block, Table};
use crate::space::Rect;

/// A reaction that has grown past this is exploding, and no more ships are sent at it.
const MOST_CELLS: usize = 1024;

/// The generations from time 0 until some end, or until the cells have died.
pub(super) struct Track {
    pub shapes: Vec<Shape>,
    /// For each of those, every block that has a live cell, with the place of its centre.
    blocks: Vec<Vec<((i64, i64), Block)>>,
    /// It holds all those places.
    area: Rect,
}

/// When two tracks first meet, if the second is moved by `offset`.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub time: i32,
    pub offset: (i32, i32),
}

impl Track {
    pub fn of(fleet: &Fleet, ships: &[Ship], end: i32) -> Result<Self> {
        let mut shape = fleet.picture(ships);
        let mut track = Self { shapes: Vec::new(), blocks: Vec::new(), area: shape.bounds() };
        while track.shapes.len() < end as usize && (1..=MOST_CELLS).contains(&shape.len()) {
            let mut blocks = Vec::new();
            fleet.stepper.for_each_block(&shape, 0, |place, block| blocks.push((place, block)))?;
            track.blocks.push(blocks);
            track.area = track.area.union(shape.bounds().grown(1, 1));
            let next = fleet.stepper.next(&shape, 0)?;
            track.shapes.push(std::mem::replace(&mut shape, next));
        }
        Ok(track)
    }

    /// Every offset at which one comes to have an effect on the other, earliest first.
    pub fn meetings(&self, other: &Self, table: &Table) -> Vec<Meeting> {
        self.first_clashes(other, |ours, theirs| {
            ours & theirs != 0 || table.get(ours | theirs) != (table.get(ours) | table.get(theirs))
        })
    }

    /// Every offset at which they come to have a neighbour in common, earliest first.
    pub fn approaches(&self, other: &Self) -> Vec<Meeting> {
        self.first_clashes(other, |_, _| true)
    }

    /// `clash` is asked of the parts that the two have in one block.
    fn first_clashes(&self, other: &Self, clash: impl Fn(Block, Block) -> bool) -> Vec<Meeting> {
        let (left, top) = (self.area.x - other.area.right(), self.area.y - other.area.bottom());
        let width = (self.area.width + other.area.width) as i64;
        let mut has_met = vec![false; width as usize * (self.area.height + other.area.height) as usize];
        let mut meetings = Vec::new();
        for (time, (our_blocks, their_blocks)) in (0..).zip(self.blocks.iter().zip(&other.blocks)) {
            for &((x, y), ours) in our_blocks {
                for &((their_x, their_y), theirs) in their_blocks {
                    let (dx, dy) = (x - their_x, y - their_y);
                    let has_met = &mut has_met[((dy - top) * width + dx - left) as usize];
                    if !*has_met && clash(ours, theirs) {
                        *has_met = true;
                        meetings.push(Meeting { time, offset: (dx as i32, dy as i32) });
                    }
                }
            }
        }
        meetings
    }
}

impl Meeting {
    /// A ship of the second track, on its way to this.
    pub fn of(self, ship: Ship) -> Ship {
        Ship { x: ship.x + self.offset.0, y: ship.y + self.offset.1, arrival: self.time, ..ship }
    }
}
