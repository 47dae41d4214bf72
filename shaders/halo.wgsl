// Gives a slab's outermost rows to the halo of the slab above or below. Follows layout.wgsl.

// The last rows go to the top halo of the slab below. Otherwise the first go to the one above.
override DOWNWARDS = true;

@group(0) @binding(2) var<uniform> receiver: Slab;
@group(0) @binding(3) var receiver_cells: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation_index(id, 64u);
    let column = index % slab.columns;
    let row = index / slab.columns;
    if row >= slab.halo {
        return;
    }
    let texel = texel_at(column, select(0u, slab.rows - slab.halo, DOWNWARDS) + row);
    let fold_top = column / receiver.fold * (receiver.rows + 2u * receiver.halo) + slab.plane * receiver.plane_rows;
    let halo_top = select(receiver.halo + receiver.rows, 0u, DOWNWARDS);
    textureStore(receiver_cells, vec2(column % receiver.fold, fold_top + halo_top + row), texel);
}
