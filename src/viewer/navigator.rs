//! The window's camera: its limits, its smooth movement, and where it starts.

use super::session::Target;
use crate::cells::Extent;
use crate::render::Camera;
use crate::space::{Axis, Beyond, Rect, Surface};

/// Scales here are in points a cell, which a dense display multiplies.
const CLOSEST: f64 = 64.0;
const CLOSEST_FIT: f64 = 16.0;
const OPENING_SCALE: f64 = 4.0;
/// The share of the view that a fitted pattern takes.
const FIT_SHARE: f64 = 0.86;
/// Seconds in which a glide covers all but 1/e of the way that is left.
const GLIDE_TIME: f64 = 0.045;

/// The same, for a flight to somewhere out of sight, which should be seen to go there.
const FLIGHT_TIME: f64 = 0.07;
/// The scale that a flight ends at, unless what it goes to is too large for that.
const VISITING_SCALE: f64 = 8.0;

#[derive(Clone, Copy)]
pub(super) struct Navigator {
    pub camera: Camera,
    pub surface: Surface,
    pub pixels_per_point: f64,
    /// The scale being zoomed to, and the pixel that stays put.
    zoom: Option<(f64, [f64; 2])>,
    /// Pixels still to pan.
    pan: [f64; 2],
    /// What is being flown to, and the scale to end at.
    flight: Option<(Rect, f64)>,
}

impl Navigator {
    pub fn new(surface: Surface, size: [u32; 2]) -> Self {
        let camera = Camera::centred(Rect::new(0, 0, 0, 0), OPENING_SCALE, size);
        Self { camera, surface, pixels_per_point: 1.0, zoom: None, pan: [0.0; 2], flight: None }
    }

    pub fn middle(&self) -> [f64; 2] {
        self.camera.size().map(|pixels| f64::from(pixels) / 2.0)
    }

    /// Shows a new world: a small grid whole, a pattern whole, and a large soup close enough to see cells.
    pub fn arrive(&mut self, surface: Surface, extent: Extent) {
        self.surface = surface;
        let grid = surface.area;
        let opening = (OPENING_SCALE * self.pixels_per_point).round();
        match extent.bounding_box {
            _ if Camera::fitting(grid, self.camera.size()).scale() >= opening * 0.7 => self.fit_grid(),
            Some(live) if live.cells() < grid.cells() / 2 => self.fit(live),
            live => {
                let scale = if live.is_some() { opening } else { 3.0 * opening };
                self.jump(Camera::centred(grid, scale, self.camera.size()));
            }
        }
    }

    /// Shows every side that has an end. Along a tube or a strip the view stays where it is.
    pub fn fit_grid(&mut self) {
        let (x, y) = self.camera.cell_at(self.middle());
        let here = Rect::new(x, y, 1, 1);
        let [across, down] =
            Axis::BOTH.map(|axis| self.surface.side(axis).map_or(here, |_| self.surface.area));
        let mut camera = self.camera.fitted_to(Rect::new(across.x, down.y, across.width, down.height));
        // There is nothing to see beyond the edges of a torus or a plane, but the others must show what they are.
        if self.surface.beyond() == Beyond::Glued || self.surface.size().is_none() {
            camera = camera.zoomed(camera.scale() * FIT_SHARE, self.middle());
        }
        // Grid lines are evenly spaced only if cells are whole pixels wide.
        let scale = if camera.scale() >= 6.0 { camera.scale().floor() } else { camera.scale() };
        self.jump(camera.zoomed(scale, self.middle()));
    }

    pub fn fit(&mut self, area: Rect) {
        let size = self.camera.size();
        let grid = self.surface.area;
        let scale =
            (self.camera.fitted_to(area).scale() * FIT_SHARE).min(CLOSEST_FIT * self.pixels_per_point);
        if self.surface.size().is_some() && scale <= self.camera.fitted_to(grid).scale() {
            return self.fit_grid();
        }
        self.jump(Camera::centred(area, if scale >= 2.0 { scale.floor() } else { scale }, size));
    }

    /// Shows what another camera had in view, on a screen that may be of another size.
    pub fn frame(&mut self, view: Rect) {
        let size = self.camera.size();
        let scale = self.within_limits(Camera::fitting(view, size).scale());
        self.jump(Camera::centred(view, if scale >= 2.0 { scale.round() } else { scale }, size));
    }

    /// Shows the place that is `offset` cells from the middle of `area`, at `zoom` points a cell if that is given.
    pub fn aim(&mut self, area: Rect, offset: [f64; 2], zoom: Option<f64>) {
        let scale = zoom.map_or(self.camera.scale(), |zoom| self.within_limits(zoom * self.pixels_per_point));
        let scale = if scale >= 2.0 { scale.round() } else { scale };
        self.jump(Camera::centred(area, scale, self.camera.size()).moved_by_cells(offset));
    }

    /// Goes straight to a camera, ending any glide.
    pub fn jump(&mut self, camera: Camera) {
        self.camera = camera.confined(self.surface).on_hexagons(self.camera.is_hexagonal());
        self.zoom = None;
        self.pan = [0.0; 2];
        self.flight = None;
    }

    /// Starts a flight that ends close enough to see the cells of `area`.
    pub fn fly_to(&mut self, area: Rect) {
        self.jump(self.camera);
        let whole = self.camera.fitted_to(area).scale() * FIT_SHARE;
        let close = self.camera.scale().max((VISITING_SCALE * self.pixels_per_point).round());
        self.flight = Some((area, close.min(whole)));
    }

    /// For a movement of the user's own.
    pub fn end_flight(&mut self) {
        self.flight = None;
    }

    fn fly(&mut self, seconds: f64) {
        let Some((area, scale)) = self.flight else { return };
        let share = 1.0 - (-seconds / FLIGHT_TIME).exp();
        let next_scale = self.camera.scale() * (scale / self.camera.scale()).powf(share);
        // The goal must come nearer in pixels even while they are getting smaller.
        let left = (1.0 - share) * (self.camera.scale() / next_scale).min(1.0);
        self.camera = self.camera.approaching(area, 1.0 - left).zoomed(next_scale, self.middle());
        let [near, far] = self.camera.corners(area);
        let distance = |axis: usize| (near[axis].midpoint(far[axis]) - self.middle()[axis]).abs();
        // From very far away, easing would take seconds and show nothing.
        let is_there =
            (next_scale / scale).ln().abs() < 0.01 && !(1.0..1e6).contains(&(distance(0) + distance(1)));
        if is_there {
            self.jump(Camera::centred(area, scale, self.camera.size()));
        }
    }

    /// Pans at once, as a drag does.
    pub fn drag(&mut self, pixels: [f64; 2]) {
        self.camera = self.camera.panned(pixels).confined(self.surface);
    }

    /// Starts a glide of a share of the view's width and height.
    pub fn scroll(&mut self, shares: [f64; 2]) {
        self.pan = [0, 1].map(|axis| self.pan[axis] + (shares[axis] * 2.0 * self.middle()[axis]).round());
    }

    /// Starts a glide of so many doublings. Whole and half ones end on a scale that draws crisply.
    pub fn zoom_by(&mut self, doublings: f64, anchor: [f64; 2]) {
        let level = self.destination().scale().log2() + doublings;
        let scale = if (2.0 * doublings).fract() == 0.0 {
            let rung = if doublings.fract() == 0.0 { 1.0 } else { 0.5 };
            let scale = ((level / rung).round() * rung).exp2();
            if scale > 2.0 { scale.round() } else { scale }
        } else {
            level.exp2()
        };
        self.zoom_to(scale, anchor);
    }

    pub fn zoom_to(&mut self, scale: f64, anchor: [f64; 2]) {
        self.zoom = Some((self.within_limits(scale), anchor));
    }

    fn within_limits(&self, scale: f64) -> f64 {
        let whole = Camera::fitting(self.surface.area, self.camera.size()).scale();
        let furthest = (whole / 3.0).min(1.0);
        let closest = whole.max(CLOSEST * self.pixels_per_point);
        scale.clamp(furthest, closest)
    }

    /// Moves on by so many seconds, and says whether there is further to go.
    pub fn glide(&mut self, seconds: f64) -> bool {
        let share = 1.0 - (-seconds / GLIDE_TIME).exp();
        if let Some((target, anchor)) = self.zoom {
            let left = (target / self.camera.scale()).powf(1.0 - share);
            self.zoom = self.zoom.filter(|_| left.ln().abs() > 0.01);
            self.camera =
                self.camera.zoomed(if self.zoom.is_some() { target / left } else { target }, anchor);
        }
        let step = self.pan.map(|pixels| (pixels.abs() * share).ceil().copysign(pixels));
        self.pan = [0, 1].map(|axis| self.pan[axis] - step[axis]);
        self.drag(step);
        self.fly(seconds);
        self.flight.is_some() || self.zoom.is_some() || self.pan != [0.0; 2]
    }

    fn destination(&self) -> Camera {
        self.zoom.map_or(self.camera, |(scale, anchor)| self.camera.zoomed(scale, anchor))
    }

    /// The camera to sample cells for. Zooming out, that is the one that will be needed at the end.
    pub fn widest(&self) -> Camera {
        let destination = self.destination();
        let near = (0.25..1.0).contains(&(destination.scale() / self.camera.scale()));
        if near { destination } else { self.camera }
    }
}

/// The camera's next place when it is following.
pub(super) fn follow(camera: Camera, target: Target) -> Camera {
    match target {
        Target::Pattern(live) => follow_pattern(camera, live),
        Target::Ship(area, cells) => camera.moved_to(area).moved_by_cells(cells),
    }
}

/// It eases, so that a flickering edge does not shake the picture, but it never lets a live cell out of view.
fn follow_pattern(camera: Camera, live: Rect) -> Camera {
    let size = camera.size();
    let tight = camera.fitted_to(live).scale();
    let now = camera.scale();
    let roomy = (tight * 0.75).min(now.max(CLOSEST_FIT));
    let settled = (0.5 * tight..0.9 * tight).contains(&now);
    let scale = if settled { now } else { now * (roomy / now).powf(0.15) };
    let eased = camera.approaching(live, 0.1).zoomed(scale, size.map(|pixels| f64::from(pixels) / 2.0));
    if eased.view().encloses(live) {
        eased
    } else {
        Camera::centred(live, roomy.min(scale), size).on_hexagons(camera.is_hexagonal())
    }
}
