// What every kernel shares. The constants in capitals that are not declared here come from Rust.

// The plan's one buffer. Every `u32` that names a buffer is an index into it.
@group(0) @binding(0) var<storage, read_write> arena: array<f32>;
// The stencils' wires; see tables.rs.
@group(0) @binding(1) var<storage, read> tables: array<u32>;

const NONE = 0xffffffffu;

struct Place {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) thread: u32,
}

// A dispatch has rows of workgroups, since one row is too short for a large buffer. Their length
// is fixed, since on Direct3D `num_workgroups` is wrong outside an entry point.
fn group_of(group: vec3u) -> u32 {
    return group.y * ROW + group.x;
}

fn index_of(place: Place) -> u32 {
    return group_of(place.group) * THREADS + place.thread;
}

fn scalar(at: u32, constant: f32) -> f32 {
    if at == NONE { return constant; }
    return arena[at];
}

// After a step diverges, those queued behind it must leave the weights and moments alone.
fn halted() -> bool {
    return arena[HEALTH] == HALTED;
}

fn flush(value: f32, smallest: f32) -> f32 {
    return select(value, 0.0, abs(value) < smallest);
}

fn polynomial(c: vec4f, s: f32) -> f32 {
    return (((c.x * s + c.y) * s + c.z) * s + c.w) * s + 1.0;
}

// The simd engine's fit. WGSL's own tanh gives NaN for large arguments on some devices.
fn fitted_tanh(x: f32) -> f32 {
    if abs(x) >= TANH_SATURATED { return sign(x); }
    let y = x * polynomial(TANH_ABOVE, x * x) / polynomial(TANH_BELOW, x * x);
    return select(y, sign(x), abs(y) > 1.0);
}

fn activated(activation: u32, x: f32) -> f32 {
    switch activation {
        case TANH: { return fitted_tanh(x); }
        case SIGMOID: { return 0.5 + 0.5 * fitted_tanh(0.5 * x); }
        case RELU: { return select(x, 0.0, x < 0.0); }
        default: { return x; }
    }
}

// The slope at which an activation gave `y`.
fn slope_at(activation: u32, y: f32) -> f32 {
    switch activation {
        case TANH: { return 1.0 - y * y; }
        case SIGMOID: { return y * (1.0 - y); }
        case RELU: { return select(0.0, 1.0, y > 0.0); }
        default: { return 1.0; }
    }
}
