// Lists the jobs that touch an active tile, and sizes the dispatches that will do them. The head of
// the plan has been cleared. Follows jobs.wgsl.

// Jobs in one workgroup of the step kernel.
override JOBS_A_GROUP = 64u;

// An invocation looks at this many jobs and lists them together, so that neighbours stay neighbours.
const RUN = 32u;

// `Plan` again, for many invocations to write at once.
struct NewPlan {
    step_groups: array<atomic<u32>, 3>,
    job_groups: array<atomic<u32>, 3>,
    is_list: u32,
    count: atomic<u32>,
    jobs: array<u32>,
}

@group(0) @binding(3) var<storage, read> active_tiles: array<u32>;
@group(0) @binding(4) var<storage, read_write> new_plan: NewPlan;

fn is_active(job: Job) -> bool {
    if job.rows == 0u {
        return false;
    }
    let first = tile_of(job.column, job.first_row);
    let last = tile_of(job.column, job.first_row + job.rows - 1u);
    let is_on_an_edge = is_on_a_glued_edge(first) || is_on_a_glued_edge(last);
    var found = select(0u, active_tiles[slab.tiles_across * slab.tiles_down], is_on_an_edge);
    for (var tile_row = first.y; tile_row <= last.y; tile_row++) {
        found |= active_tiles[tile_row * slab.tiles_across + first.x];
    }
    return found != 0u;
}

// Never less than one workgroup, which counts the pass.
fn groups_for(jobs: u32, jobs_a_group: u32) -> vec3u {
    let groups = max((jobs + jobs_a_group - 1u) / jobs_a_group, 1u);
    return vec3(min(groups, GROUPS_ACROSS), (groups + GROUPS_ACROSS - 1u) / GROUPS_ACROSS, 1u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = invocation_index(id, 64u) * RUN;
    var chosen = 0u;
    for (var offset = 0u; offset < RUN; offset++) {
        chosen |= u32(is_active(job_numbered(first + offset))) << offset;
    }
    if first == 0u {
        new_plan.is_list = 1u;
    } else if chosen == 0u {
        return;
    }

    var end = atomicAdd(&new_plan.count, countOneBits(chosen));
    for (; chosen != 0u; chosen &= chosen - 1u) {
        new_plan.jobs[end] = first + firstTrailingBit(chosen);
        end++;
    }
    let step_groups = groups_for(end, JOBS_A_GROUP);
    let job_groups = groups_for(end, 64u);
    for (var axis = 0; axis < 3; axis++) {
        atomicMax(&new_plan.step_groups[axis], step_groups[axis]);
        atomicMax(&new_plan.job_groups[axis], job_groups[axis]);
    }
}
