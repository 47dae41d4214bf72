// A dispatch is one long list of workgroups, wrapped into rows because one dimension holds too few.
// The width of a row is fixed, since DX12 cannot tell a shader the size of an indirect dispatch.

const GROUPS_ACROSS = 4096u;

fn invocation_index(id: vec3u, workgroup_size: u32) -> u32 {
    return id.y * GROUPS_ACROSS * workgroup_size + id.x;
}
