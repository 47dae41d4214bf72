//! `--print`: the grid as text, animated in place on a terminal and as plaintext patterns in a pipe.

use crate::cells::grid::Grid;
use crate::cli::output::{to_stdout, warn};
use crate::error::{Error, Result};
use crate::space::Rect;
use crate::world::World;
use console::Term;
use std::time::{Duration, Instant};

const MAX_SIDE: u64 = 1024;

fn check_fits(area: Rect) -> Result<()> {
    if area.width.max(area.height) > MAX_SIDE {
        return Err(Error::input(format_args!(
            "--print shows up to {MAX_SIDE}x{MAX_SIDE} cells, and this is {}x{}: \
             give a smaller --size or a --region",
            area.width, area.height
        )));
    }
    Ok(())
}

pub(super) struct Printer {
    /// `None` on the unbounded plane, where the window grows to hold every cell that has lived.
    fixed: Option<Rect>,
    window: Option<Rect>,
    interval: Duration,
    /// When the last frame was shown, and how many lines of the terminal the next may overwrite.
    shown: Option<(Instant, usize)>,
}

impl Printer {
    pub fn new(fixed: Option<Rect>, fps: u8) -> Result<Self> {
        fixed.map_or(Ok(()), check_fits)?;
        Ok(Self { fixed, window: fixed, interval: Duration::from_secs(1) / fps.into(), shown: None })
    }

    pub fn show(&mut self, world: &World) -> Result<()> {
        let census = world.cells().census()?;
        let mut title = format!("generation {}, population {}", world.generation(), census.population);
        if self.fixed.is_none() {
            self.window = self.window.into_iter().chain(census.bounding_box).reduce(Rect::union);
            title.extend(self.window.map(|window| format!(", corner {},{}", window.x, window.y)));
        }
        let window = self.window.unwrap_or(Rect::new(0, 0, 1, 1));
        check_fits(window).map_err(|error| error.at(format_args!("generation {}", world.generation())))?;
        let cells = world.read(window)?;

        let terminal = Term::stdout();
        let size = terminal.size_checked().filter(|_| obeys_escapes(&terminal));
        let in_place = size.and_then(|(rows, columns)| fitted(&title, &cells, rows.into(), columns.into()));
        if size.is_some() && in_place.is_none() && self.shown.is_none() {
            warn("the terminal is too small to animate this many cells: --region picks fewer");
        }
        let height = in_place.as_ref().map_or(0, Vec::len);
        let text = match (in_place, self.shown) {
            (Some(lines), Some((then, height @ 1..))) => {
                std::thread::sleep(self.interval.saturating_sub(then.elapsed()));
                // Back to the first line, then each line erases what is left of the old one.
                format!("\x1b[{height}F{}\x1b[K\n\x1b[J", lines.join("\x1b[K\n"))
            }
            (Some(lines), _) => lines.join("\n") + "\n",
            (None, shown) => {
                let rows = rows(&cells, 1, |alive, _| if alive { "O" } else { "." });
                format!("{}!{title}\n{}\n", if shown.is_some() { "\n" } else { "" }, rows.join("\n"))
            }
        };
        self.shown = Some((Instant::now(), height));
        to_stdout(|stdout| stdout.write_all(text.as_bytes()).map_err(Error::writing))
    }
}

fn obeys_escapes(terminal: &Term) -> bool {
    if cfg!(windows) {
        // A Windows console prints escape sequences until it is told to obey them, which asking this does.
        terminal.features().colors_supported()
    } else {
        terminal.is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }
}

/// Square cells, as large as fit on the terminal with their title and the cursor's line.
fn fitted(title: &str, cells: &Grid, lines: u64, columns: u64) -> Option<Vec<String>> {
    let Rect { width, height, .. } = cells.area();
    let mut picture = if 2 * width < columns && height + 2 <= lines {
        rows(cells, 1, |alive, _| if alive { "██" } else { "· " })
    } else if width < columns && height.div_ceil(2) + 2 <= lines {
        rows(cells, 2, |upper, lower| [" ", "▀", "▄", "█"][usize::from(upper) + 2 * usize::from(lower)])
    } else {
        return None;
    };
    picture.insert(0, title.chars().take(columns as usize - 1).collect());
    Some(picture)
}

/// A line for each `step` rows. `glyph` is given a cell and the one below it.
fn rows(cells: &Grid, step: usize, glyph: impl Fn(bool, bool) -> &'static str) -> Vec<String> {
    let area = cells.area();
    let line = |y| (area.x..area.right()).map(|x| glyph(cells.get(x, y), cells.get(x, y + 1))).collect();
    (area.y..area.bottom()).step_by(step).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_shrink_to_fit_a_terminal() {
        let glider = Grid::from_cells(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
        assert_eq!(fitted("title", &glider, 5, 7).unwrap(), ["title", "· ██· ", "· · ██", "██████"]);
        assert_eq!(fitted("title", &glider, 4, 4).unwrap(), ["tit", " ▀▄", "▀▀▀"]);
        assert_eq!(fitted("title", &glider, 3, 80), None);
    }
}
