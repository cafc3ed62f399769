// One thread for each float.

struct Op {
    to: u32,
    source: u32,
    len: u32,
    activation: u32,
    scale_at: u32,
    scale: f32,
    keep: f32,
}
@group(0) @binding(2) var<uniform> op: Op;

@compute @workgroup_size(THREADS)
fn fill(place: Place) {
    let i = index_of(place);
    if i < op.len { arena[op.to + i] = op.scale; }
}

@compute @workgroup_size(THREADS)
fn copy(place: Place) {
    let i = index_of(place);
    if i < op.len && !halted() { arena[op.to + i] = arena[op.source + i]; }
}

@compute @workgroup_size(THREADS)
fn restore(place: Place) {
    let i = index_of(place);
    if i < op.len && halted() { arena[op.to + i] = arena[op.source + i]; }
}

@compute @workgroup_size(THREADS)
fn guard(place: Place) {
    let i = index_of(place);
    if i >= op.len { return; }
    // By its bits, since a shader compiler may assume that no float is NaN.
    let exponent = 0x7f800000u;
    if (bitcast<u32>(arena[op.source + i]) & exponent) == exponent { arena[HEALTH] = HALTED; }
}

@compute @workgroup_size(THREADS)
fn blend(place: Place) {
    let i = index_of(place);
    if i >= op.len || halted() { return; }
    let scale = scalar(op.scale_at, op.scale);
    arena[op.to + i] = op.keep * arena[op.to + i] + scale * arena[op.source + i];
}

@compute @workgroup_size(THREADS)
fn activate(place: Place) {
    let i = index_of(place);
    if i >= op.len { return; }
    let x = scalar(op.scale_at, op.scale) * arena[op.source + i];
    arena[op.to + i] = activated(op.activation, x);
}

// `to` is the gradient, and `source` the activation's output.
@compute @workgroup_size(THREADS)
fn activate_gradient(place: Place) {
    let i = index_of(place);
    if i >= op.len { return; }
    let slope = slope_at(op.activation, arena[op.source + i]);
    let gain = scalar(op.scale_at, op.scale);
    arena[op.to + i] = gain * flush(arena[op.to + i] * slope, SMALLEST_DELTA);
}

@compute @workgroup_size(THREADS)
fn sum_lanes(place: Place) {
    let i = index_of(place);
    if i >= op.len { return; }
    var sum = 0.0;
    for (var lane = 0u; lane < LANES; lane++) { sum += arena[op.source + i * LANES + lane]; }
    arena[op.to + i] = sum;
}
