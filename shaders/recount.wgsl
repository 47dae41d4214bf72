// Counts the live cells of the planned jobs again, and moves the population by the difference, so
// that a count costs nothing where the grid has settled. Follows jobs.wgsl.

@group(0) @binding(3) var<storage, read_write> job_populations: array<u32>;
// The sum of every slab's `job_populations`, low word first.
@group(0) @binding(4) var<storage, read_write> population: array<atomic<u32>, 2>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let job = planned_job(invocation_index(id, 64u));
    if job.rows == 0u {
        return;
    }
    let origin = texel_address(job.column, job.first_row);
    var counts = vec4(0u);
    for (var row = 0u; row < job.rows; row++) {
        counts += countOneBits(occupied_at(origin + vec2(0u, row)));
    }
    let now = counts.x + counts.y + counts.z + counts.w;
    let before = job_populations[job.number];
    if now == before {
        return;
    }
    job_populations[job.number] = now;

    let change = now - before;
    let carries = atomicAdd(&population[0], change) > ~change;
    let borrows = now < before;
    if carries != borrows {
        atomicAdd(&population[1], u32(carries) - u32(borrows));
    }
}
