//! What becomes of cells when they come under a rule whose states mean something else.

use crate::cells::grid::Grid;
use crate::error::Result;
use crate::rule::Rule;
use crate::units::with_commas;

/// A state stays if the new rule has it with the same meaning, which a table is taken to do. Otherwise the cell is
/// only alive or dead.
fn state_under(state: u8, from: &Rule, to: &Rule) -> u8 {
    let [has_marks, keeps_marks] = [from, to].map(Rule::has_marks);
    match state {
        _ if (has_marks == keeps_marks || is_a_table(from) || is_a_table(to))
            && u16::from(state) < to.states() =>
        {
            state
        }
        _ if has_marks => state % 2,
        _ => (state == 1).into(),
    }
}

fn is_a_table(rule: &Rule) -> bool {
    rule.file().is_some() && rule.states() > 2
}

pub(super) fn keeps_every_state(from: &Rule, to: &Rule) -> bool {
    (0..from.states()).all(|state| u16::from(state_under(state as u8, from, to)) == state)
}

/// The cells as `to` can run them, and a warning if any had to change.
pub(crate) fn recast(cells: Grid, from: &Rule, to: &Rule) -> Result<(Grid, Option<String>)> {
    if keeps_every_state(from, to) {
        return Ok((cells, None));
    }
    let mut recast = Grid::with_states(cells.area(), to.states())?;
    let mut changed = 0;
    for (run, old) in cells.runs_with_states() {
        let new = state_under(old, from, to);
        changed += if new == old { 0 } else { run.length };
        (run.x..).take(run.length as usize).for_each(|x| recast.put_state(x, run.y, new));
    }
    let cells = if changed == 1 { "1 cell".to_owned() } else { format!("{} cells", with_commas(changed)) };
    let loss = match from {
        _ if from.has_marks() => "lost marks or trails",
        _ if is_a_table(from) => "went to state 0, from states",
        _ => "died, from dying states",
    };
    Ok((recast, (changed > 0).then(|| format!("{cells} {loss} that {to:.60} does not have"))))
}
