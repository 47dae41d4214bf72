// Colours each pixel by the density of the cells under it, and with more than two states by their tint.
// Follows tint.wgsl.
//
// Nothing here knows where the camera is. `table` says which blocks each column and each row of
// pixels covers, worked out on the CPU in integers, so the picture is exact at any distance from the
// origin. Its rows are:
//
//     0, 2   for a column, for a row: four 16-bit block indices, how many are used, and the marks,
//            whose highest byte says how far into its cell the pixel is
//     1, 3   for a column, for a row: the four weights
//     4      for a palette entry: its colour when hot, warm and cold

const PALETTE_ROW = 4u;
const FULL = 252.0;
const HALO_SHADE = 150u;
const GRID_LINE = 253u;
const ROW_HEIGHT = 0.8660254;
const MARK = 0xffu;
const SEAM = 0x100u;
const REPEAT = 0x200u;

// As `Exposure` in theme.rs, which explains the curve.
struct Exposure {
    cells_in_pixel: f32,
    strength: f32,
    floor: f32,
    knee: f32,
}

// As `Slant` in slant.rs. With hexagons, `table` is for the pixels of its upright camera.
struct Slant {
    origin: vec2f,
    pitch: f32,
    outline: f32,
}

struct Pane {
    exposure: Exposure,
    slant: Slant,
    corner: vec2u,
    // Colours to lay over a torus's seam and over its repeats, with their opacity. The second is the background.
    seam: u32,
    veil: u32,
    // The blocks of the textures that are in use.
    blocks: vec2u,
    // That of an icon, or 0 if none are drawn.
    icon_side: u32,
    padding: u32,
}

override HEAT: bool;
override TINTS: bool;
override HALO: bool;
override HEXAGONS: bool;

@group(0) @binding(0) var<uniform> pane: Pane;
@group(0) @binding(1) var table: texture_2d<u32>;
// These two hold the bits of an f32.
@group(0) @binding(2) var densities: texture_2d<u32>;
@group(0) @binding(3) var heat: texture_2d<u32>;
@group(0) @binding(4) var tints: texture_2d<u32>;
// Sixteen states in a row.
@group(0) @binding(5) var icons: texture_2d<u32>;

fn shade(density: f32) -> u32 {
    let curve = pane.exposure;
    let steep = density * (1.0 + curve.knee) / (density + curve.knee);
    let lifted = curve.floor * min(density * curve.cells_in_pixel, 1.0)
        + (1.0 - curve.floor) * (density + steep) / 2.0;
    return u32(min(mix(density, lifted, curve.strength), 1.0) * FULL + 0.5);
}

// The blocks and weights of a column or row that are still to be added, the next one first.
struct Taps {
    indices: vec2u,
    weights: vec4f,
}

fn rest(taps: Taps) -> Taps {
    let indices = vec2((taps.indices.x >> 16u) | (taps.indices.y << 16u), taps.indices.y >> 16u);
    return Taps(indices, taps.weights.yzwx);
}

// Whether there is life in a block or in any of the eight around it.
fn is_near_life(block: vec2u) -> bool {
    let first = max(block, vec2(1u)) - 1u;
    let last = min(block + 1u, pane.blocks - 1u);
    var bits = 0u;
    for (var y = first.y; y <= last.y; y++) {
        bits |= textureLoad(densities, vec2(first.x, y), 0).x;
        bits |= textureLoad(densities, vec2(block.x, y), 0).x;
        bits |= textureLoad(densities, vec2(last.x, y), 0).x;
    }
    return bits != 0u;
}

// A pixel of the icon of a cell, whose tint has its state in the lowest bits, as `Colouring::numbered` puts it.
fn icon_at(cell: vec2u, within: vec2u) -> u32 {
    let tint = textureLoad(tints, cell, 0).x;
    let state = (tint & 7u) | ((tint >> 5u) & 0x18u) | ((tint >> 11u) & 0xe0u);
    return textureLoad(icons, vec2(state % 16u, state / 16u) * pane.icon_side + within * pane.icon_side / 256u, 0).x;
}

// As `hexagon_at` in hexagons.rs, with how far out in it that is last.
fn hexagon_at(position: vec2f) -> vec3f {
    let exact = vec3(0.5 - position.x, position.y - 0.5, position.x - position.y);
    var whole = round(exact);
    let error = abs(exact - whole);
    let is_furthest = vec3(error.x > max(error.y, error.z), error.y >= error.x && error.y > error.z, error.z >= max(error.x, error.y));
    whole -= vec3f(is_furthest) * (whole.x + whole.y + whole.z);
    let spread = abs((exact - whole) - (exact - whole).yzx);
    return vec3(-whole.x, whole.y, max(spread.x, max(spread.y, spread.z)));
}

fn overlay(colour: vec3f, packed: u32, present: bool) -> vec3f {
    let over = unpack4x8unorm(packed);
    return mix(colour, over.rgb, over.a * f32(present));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var pixel = vec2u(position.xy) - pane.corner;
    var is_outline = false;
    if HEXAGONS {
        let offset = (vec2f(pixel) + 0.5) * pane.slant.pitch;
        let upright = pane.slant.origin + vec2(offset.x + offset.y / ROW_HEIGHT / 2.0, offset.y / ROW_HEIGHT);
        let hexagon = select(vec3(upright, 0.0), hexagon_at(upright), pane.slant.outline > 0.0);
        pixel = vec2u(hexagon.xy);
        is_outline = hexagon.z > pane.slant.outline;
    }
    let column = textureLoad(table, vec2(pixel.x, 0u), 0);
    let row = textureLoad(table, vec2(pixel.y, 2u), 0);
    let columns = Taps(column.xy, bitcast<vec4f>(textureLoad(table, vec2(pixel.x, 1u), 0)));
    var down = Taps(row.xy, bitcast<vec4f>(textureLoad(table, vec2(pixel.y, 3u), 0)));

    var density = 0.0;
    var warmth = 0.0;
    var tint = vec4(0.0);
    for (var j = 0u; j < row.z; j++) {
        var across = columns;
        for (var i = 0u; i < column.z; i++) {
            let block = vec2(across.indices.x, down.indices.x) & vec2(0xffffu);
            let weight = across.weights.x * down.weights.x;
            let share = weight * bitcast<f32>(textureLoad(densities, block, 0).x);
            density += share;
            if TINTS {
                tint += weighted(textureLoad(tints, block, 0).x, share);
            }
            if HEAT {
                warmth += weight * bitcast<f32>(textureLoad(heat, block, 0).x);
            }
            across = rest(across);
        }
        down = rest(down);
    }

    let mark = max(max(column.w & MARK, row.w & MARK), select(0u, GRID_LINE, is_outline));
    var entry = select(mark, shade(density), mark == 0u);
    if HALO && entry < HALO_SHADE && column.z > 0u && row.z > 0u {
        entry = select(entry, HALO_SHADE, is_near_life(vec2(column.x, row.x) & vec2(0xffffu)));
    }
    let colours = textureLoad(table, vec2(entry, PALETTE_ROW), 0);
    var colour = unpack4x8unorm(colours.x).rgb;
    if HEAT {
        let cooled = mix(unpack4x8unorm(colours.z), unpack4x8unorm(colours.y), saturate(2.0 * warmth));
        colour = mix(cooled.rgb, colour, saturate(2.0 * warmth - 1.0));
    }
    if TINTS && mark == 0u && tint.a > 0.0 {
        colour = mix(unpack4x8unorm(pane.veil).rgb, tint.rgb / tint.a, f32(entry) / FULL);
        if pane.icon_side > 0u {
            let icon = icon_at(vec2(column.x, row.x) & vec2(0xffffu), vec2(column.w, row.w) >> vec2(24u));
            colour = overlay(unpack4x8unorm(pane.veil).rgb, icon, true);
        }
    }
    let flags = column.w | row.w;
    // Among large hexagons a seam is a whole row of them, and only their outlines show it.
    let hides_seam = HEXAGONS && pane.slant.outline > 0.0 && !is_outline;
    colour = overlay(colour, pane.seam, (flags & SEAM) != 0u && !hides_seam);
    return vec4(overlay(colour, pane.veil, (flags & REPEAT) != 0u), 1.0);
}
