// Where edges are glued, the cells just outside the grid are gathered into a buffer before each pass
// (gather.wgsl), and from there put in the outer halos and the seam (spread.wgsl). Follows layout.wgsl.
//
// The buffer holds plain words. First come four for each texel of the GHOSTS rows above the grid and then of
// those below it. Then come two for each row from GHOSTS above the grid to GHOSTS below it: the cells past
// its right end, and those before its left.

const QUARTER = OWN_CELLS / 4u;

fn halo_words() -> u32 {
    return 2u * GHOSTS * slab.columns * 4u;
}
