// Adds the population that recount.wgsl keeps to a series, which is read back when it is full.

struct Series {
    count: u32,
    samples: array<vec2u>,
}

@group(0) @binding(0) var<storage, read> population: vec2u;
@group(0) @binding(1) var<storage, read_write> series: Series;

@compute @workgroup_size(1)
fn main() {
    series.samples[series.count] = population;
    series.count++;
}
