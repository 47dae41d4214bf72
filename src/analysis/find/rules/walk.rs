//! Explores a range of rules, depth first.
//!
//! The pattern is run under the whole range. Where it meets a transition on which the rules differ, the range is cut
//! in two: those that lack it, and those that have it. So each evolution is followed once, for all its rules.

use super::board::{Board, bits_of};
use super::query::{Range, RuleQuery, RuleSolution};
use crate::analysis::objects::Shape;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::rule::{Block, Transitions};
use crate::space::Orientation;
use std::sync::LazyLock;

/// The number of each block's transition, and its bit. A board's blocks are mirrored, which makes no difference.
static TRANSITION_OF: LazyLock<[(u8, u128); 512]> = LazyLock::new(|| {
    std::array::from_fn(|block| {
        (Transitions::number_of(block as Block) as u8, Transitions::of_block(block as Block).0)
    })
});

#[derive(Clone, Copy)]
struct Phase<const WORDS: usize> {
    /// At the origin.
    cells: Board<WORDS>,
    width: u32,
    height: u32,
    generation: u64,
    /// Of its box, from that of the pattern.
    corner: (i64, i64),
}

/// The transitions that a phase meets, and for each the cells that do so. Those are one to the right and one down.
struct Survey<const WORDS: usize> {
    met: u128,
    cells: [Board<WORDS>; 128],
}

/// What has come of a walk: its solutions, and after them the ranges that it had no cuts left for.
#[derive(Default)]
pub(super) struct Walked {
    pub solutions: Vec<RuleSolution>,
    pub rest: Vec<Range>,
}

/// The box, with a cell on every side, must fit a board.
pub(super) fn walk<const WORDS: usize>(
    query: &RuleQuery,
    pattern: &Shape,
    range: Range,
    cuts: u32,
    watch: Watch,
) -> Result<Walked> {
    let mut cells = Board::<WORDS>::EMPTY;
    pattern.cells().iter().for_each(|cell| cells.set(cell.x as u32, cell.y as u32));
    let (width, height) = (pattern.bounds().width as u32, pattern.bounds().height as u32);
    let mut walk = Walk {
        query,
        pattern: cells,
        lacking_symmetries: Orientation::all()
            .filter(|&turn| !cells.is_symmetric(width, height, turn))
            .collect(),
        path: Vec::new(),
        spare_surveys: Vec::new(),
        cuts_left: cuts,
        walked: Walked::default(),
        watch,
    };
    walk.follow(Phase { cells, width, height, generation: 0, corner: (0, 0) }, range)?;
    Ok(walk.walked)
}

struct Walk<'a, const WORDS: usize> {
    query: &'a RuleQuery,
    pattern: Board<WORDS>,
    lacking_symmetries: Vec<Orientation>,
    /// The phases so far at which the range was cut.
    path: Vec<Board<WORDS>>,
    /// A survey is large, and is taken out and put back at every step.
    spare_surveys: Vec<Box<Survey<WORDS>>>,
    cuts_left: u32,
    walked: Walked,
    watch: Watch<'a>,
}

impl<const WORDS: usize> Walk<'_, WORDS> {
    /// Follows a phase for as long as all the rules of the range agree, and then each way in which they differ.
    fn follow(&mut self, mut phase: Phase<WORDS>, range: Range) -> Result<()> {
        let new_survey = || Box::new(Survey { met: 0, cells: [Board::EMPTY; 128] });
        let mut survey = self.spare_surveys.pop().unwrap_or_else(new_survey);
        // A cycle that `path` has no phase of is found by Brent's method.
        let mut landmark = phase.cells;
        for age in 1_u64.. {
            survey.take(&phase);
            let alive = bits_of(survey.met & range.had).fold(Board::EMPTY, |all, it| all | survey.cells[it]);
            if survey.met & range.open != 0 {
                if self.fits(&alive) && !self.has_gained_a_symmetry(&phase) {
                    self.path.push(phase.cells);
                    self.cut(&phase, &survey, range, alive)?;
                    self.path.pop();
                }
                break;
            }
            match self.step(&phase, range, &alive) {
                Some(next) if next.cells != landmark => phase = next,
                _ => break,
            }
            if age.is_power_of_two() {
                landmark = phase.cells;
            }
            if age.is_multiple_of(1 << 12) && !(self.watch)(phase.generation) {
                return Err(Error::cancelled());
            }
        }
        self.spare_surveys.push(survey);
        Ok(())
    }

    /// Decides the open transitions that a phase meets. `alive` has the cells of those that are decided.
    fn cut(
        &mut self,
        phase: &Phase<WORDS>,
        survey: &Survey<WORDS>,
        range: Range,
        alive: Board<WORDS>,
    ) -> Result<()> {
        if self.cuts_left == 0 {
            self.walked.rest.push(range);
            return Ok(());
        }
        let Some(transition) = bits_of(survey.met & range.open).next() else {
            return self.step(phase, range, &alive).map_or(Ok(()), |next| self.follow(next, range));
        };
        self.cuts_left -= 1;
        let without = Range { open: range.open & !(1 << transition), ..range };
        self.cut(phase, survey, without, alive)?;
        let more = alive | survey.cells[transition];
        if self.fits(&more) {
            self.cut(phase, survey, Range { had: range.had | 1 << transition, ..without }, more)?;
        }
        Ok(())
    }

    /// No isotropic rule takes a symmetry away again, so the pattern cannot come back after that.
    fn has_gained_a_symmetry(&self, phase: &Phase<WORDS>) -> bool {
        self.lacking_symmetries.iter().any(|&turn| phase.cells.is_symmetric(phase.width, phase.height, turn))
    }

    fn fits(&self, cells: &Board<WORDS>) -> bool {
        cells.span().is_none_or(|span| {
            u64::from(span.width()) <= self.query.width && u64::from(span.height()) <= self.query.height
        })
    }

    /// The next phase, unless the evolution ends there. If it ends with the pattern, that is noted.
    fn step(&mut self, phase: &Phase<WORDS>, range: Range, alive: &Board<WORDS>) -> Option<Phase<WORDS>> {
        let span = alive.span().filter(|_| self.fits(alive))?;
        let (cells, generation) = (alive.at_origin(span), phase.generation + 1);
        let (dx, dy) = (phase.corner.0 + i64::from(span.left) - 1, phase.corner.1 + i64::from(span.top) - 1);
        if cells != self.pattern {
            let goes_on = self.query.longest_period != Some(generation) && !self.path.contains(&cells);
            return goes_on.then(|| Phase {
                cells,
                width: span.width(),
                height: span.height(),
                generation,
                corner: (dx, dy),
            });
        }
        if self.query.moves.is_none_or(|moves| moves == ((dx, dy) != (0, 0))) {
            let ends = range.ends();
            self.walked.solutions.push(RuleSolution {
                min_rule: ends.min,
                max_rule: ends.max,
                period: generation,
                dx,
                dy,
            });
        }
        None
    }
}

impl<const WORDS: usize> Survey<WORDS> {
    fn take(&mut self, phase: &Phase<WORDS>) {
        bits_of(self.met).for_each(|transition| self.cells[transition] = Board::EMPTY);
        let transition_of = &*TRANSITION_OF;
        let mut met = 0;
        let (mut above, mut middle) = (0, 0);
        for y in 0..phase.height + 2 {
            let below = phase.cells.row(y) << 2;
            for x in 0..phase.width + 2 {
                let block = (above >> x & 7) << 6 | (middle >> x & 7) << 3 | below >> x & 7;
                let (transition, bit) = transition_of[block as usize];
                self.cells[usize::from(transition) % 128].set(x, y);
                met |= bit;
            }
            (above, middle) = (middle, below);
        }
        self.met = met;
    }
}
