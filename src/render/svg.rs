//! A picture as SVG, with a shape for every cell.

use super::hexagons::CORNERS;
use super::sampling::GRID_LINE_SCALE;
use super::theme::{GRID_LINE, OUTSIDE, hex};
use super::{Camera, Caption, Colouring, Theme};
use crate::cells::CellSource;
use crate::cells::grid::Run;
use crate::cells::orient::read_across;
use crate::cells::pattern::Notes;
use crate::error::{Error, Result};
use crate::format::atomic;
use crate::space::{Rect, Surface};
use crate::units::with_commas;
use crate::world::World;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

const MOST_CELLS_IN_VIEW: u128 = 1 << 28;
/// Few programs could open more.
const MOST_SHAPES: u128 = 1 << 20;

pub(crate) struct Drawing<'a> {
    pub camera: Camera,
    pub surface: Surface,
    pub theme: Theme,
    pub grid_lines: bool,
    /// With the size of the whole picture, which has it in a strip below the cells.
    pub caption: Option<(&'a Caption, [u32; 2])>,
}

impl Drawing<'_> {
    pub fn save(&self, world: &World, notes: &Notes, path: &Path) -> Result<()> {
        let text = self.text(world, notes).map_err(|error| error.at(path.display()))?;
        atomic::replace(path, |file| file.write_all(text.as_bytes()).map_err(Error::writing))
    }

    fn text(&self, world: &World, notes: &Notes) -> Result<String> {
        let palette = self.theme.palette();
        let colour = |entry: u8| hex(palette[usize::from(entry)]);
        let [across, down] = self.camera.size();
        let [width, height] = self.caption.map_or([across, down], |(_, size)| size);
        let mut lines = vec![format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )];
        lines.extend(notes.name.iter().map(|name| format!("<title>{}</title>", escaped(name))));
        lines.extend(notes.author.iter().map(|author| format!("<desc>{}</desc>", escaped(author))));
        lines.push(format!(r##"<rect width="{width}" height="{height}" fill="#{}"/>"##, colour(0)));
        lines.push(format!(r#"<svg x="{}" width="{across}" height="{down}">"#, (width - across) / 2));

        let shown = self.camera.view().intersection(self.surface.reach());
        if shown != Some(self.camera.view()) {
            lines.push(format!(r##"<rect width="{across}" height="{down}" fill="#{}"/>"##, colour(OUTSIDE)));
            lines.extend(
                shown.map(|area| format!(r##"<path fill="#{}" d="{}"/>"##, colour(0), self.shape(area))),
            );
        }
        if let Some(area) = shown {
            let colours = Colouring::of(&world.rule(), self.theme).map(Colouring::colours);
            for (state, shapes) in self.shapes_by_state(world, area)? {
                let fill = colours
                    .map_or_else(|| hex(self.theme.live()), |colours| hex(colours[usize::from(state)]));
                lines.push(format!(r##"<path fill="#{fill}" d="{shapes}"/>"##));
            }
            if self.grid_lines && self.camera.scale() >= GRID_LINE_SCALE {
                let (stroke, outlines) = (colour(GRID_LINE), self.outlines(area)?);
                lines.push(format!(r##"<path fill="none" stroke="#{stroke}" d="{outlines}"/>"##));
            }
        }
        lines.push("</svg>".to_owned());
        if let Some((caption, _)) = self.caption {
            let text = caption.text_for(world)?;
            let strip = f64::from(height - down);
            // A letter of a monospaced font is about 0.6 of its size wide.
            let size = (0.56 * strip).min((f64::from(width) - strip) / (0.6 * text.chars().count() as f64));
            let (x, y) = (strip / 3.0, f64::from(down) + strip * 0.7);
            lines.push(format!(
                r##"<text x="{x:.1}" y="{y:.1}" font-family="monospace" font-size="{:.1}" fill="#{}" xml:space="preserve">{}</text>"##,
                size.max(1.0),
                hex(self.theme.live()),
                escaped(&text)
            ));
        }
        Ok(lines.join("\n") + "\n</svg>\n")
    }

    fn shapes_by_state(&self, world: &World, area: Rect) -> Result<BTreeMap<u8, String>> {
        check(area.cells(), MOST_CELLS_IN_VIEW, "cells in view")?;
        let cells = read_across(world.cells(), self.surface, area)?;
        check(cells.population()?, MOST_SHAPES, "live cells")?;
        let mut shapes = BTreeMap::<u8, String>::new();
        for (Run { x, y, length }, state) in cells.runs_with_states() {
            let path = shapes.entry(state).or_default();
            if self.camera.is_hexagonal() {
                path.extend((x..).take(length as usize).map(|x| self.hexagon(x, y)));
            } else {
                path.push_str(&self.shape(Rect::new(x, y, length, 1)));
            }
        }
        Ok(shapes)
    }

    fn outlines(&self, area: Rect) -> Result<String> {
        if self.camera.is_hexagonal() {
            check(area.cells(), MOST_SHAPES, "hexagons")?;
            return Ok(area.positions().map(|(x, y)| self.hexagon(x, y)).collect());
        }
        let columns = area.transposed().slices(1).map(Rect::transposed);
        Ok(area.slices(1).chain(columns).map(|strip| self.shape(strip)).collect())
    }

    fn shape(&self, area: Rect) -> String {
        let [[left, top], [right, bottom]] = self.camera.corners(area);
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        polygon(&corners.map(|corner| self.camera.slanted(corner)))
    }

    fn hexagon(&self, x: i64, y: i64) -> String {
        let [near, far] = self.camera.corners(Rect::new(x, y, 1, 1));
        let centre = self.camera.slanted([0, 1].map(|axis| near[axis].midpoint(far[axis])));
        polygon(&CORNERS.map(|corner| [0, 1].map(|axis| centre[axis] + corner[axis] * self.camera.scale())))
    }
}

fn polygon(corners: &[[f64; 2]]) -> String {
    let mut path = String::new();
    for (corner, verb) in corners.iter().zip("MLLLLL".chars()) {
        // Adding 0 turns -0 into 0.
        let [x, y] = corner.map(|at| (at * 1e3).round() / 1e3 + 0.0);
        _ = write!(path, "{verb}{x} {y}");
    }
    path + "Z"
}

fn check(count: u128, limit: u128, things: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let [count, limit] = [count, limit].map(with_commas);
    Err(Error::input(format_args!(
        "an SVG has at most {limit} {things}, and this would have {count}: show less, or save a PNG"
    )))
}

/// Notes and captions have no control characters, which leaves only two that XML has no way to hold.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_become_shapes_and_text_stays_text() {
        let file = "#N </title><script>&\nx = 3, y = 2, rule = LifeHistory\n2A$2.D!";
        let world = World::builder().pattern(file.parse().unwrap()).build().unwrap();
        let caption = Caption::new("<b>{population}").unwrap();
        let drawing = Drawing {
            camera: Camera::fitting(Rect::new(0, 0, 3, 2), [30, 20]),
            surface: Surface::UNBOUNDED,
            theme: Theme::Midnight,
            grid_lines: false,
            caption: Some((&caption, [30, 44])),
        };
        let text = drawing.text(&world, world.document().notes).unwrap();
        for part in [
            "<title>&lt;/title&gt;&lt;script&gt;&amp;</title>",
            r##"<path fill="#00ff00" d="M0 0L20 0L20 10L0 10Z"/>"##,
            r##"<path fill="#ff0000" d="M20 10L30 10L30 20L20 20Z"/>"##,
            ">&lt;b&gt;3</text>",
        ] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }
}
