// Each thread writes its share of the loss to `to`, and the gradient of its terms to `delta`.

struct Op {
    to: u32,
    threads: u32,
    delta: u32,
    output: u32,
    sum: u32,
    wanted: u32,
    lane_shares: u32,
    len: u32,
    lanes: u32,
    gain_at: u32,
    gain: f32,
    // NONE for the squared error.
    activation: u32,
    // One row of lanes, or with a mask one for each pixel.
    shares_len: u32,
}
@group(0) @binding(2) var<uniform> op: Op;

// For logit `2u`, with `y = tanh(u)` and a target in ±1.
fn binary_cross_entropy(u: f32, y: f32, wanted: f32) -> f32 {
    return abs(u) - wanted * u - log(0.5 + 0.5 * abs(y));
}

@compute @workgroup_size(THREADS)
fn unit_loss(place: Place) {
    let thread = index_of(place);
    if thread >= op.threads { return; }
    let gain = scalar(op.gain_at, op.gain);
    let per_unit = f32(op.shares_len) / f32(op.len);
    var total = 0.0;
    for (var i = thread; i < op.len; i += op.threads) {
        let y = arena[op.output + i];
        let u = gain * arena[op.sum + i];
        let t = arena[op.wanted + i];
        var loss = (y - t) * (y - t);
        var slope = y - t;
        switch op.activation {
            case TANH: { loss = binary_cross_entropy(u, y, t); }
            case SIGMOID: { loss = binary_cross_entropy(0.5 * u, 2.0 * y - 1.0, 2.0 * t - 1.0); }
            default: { slope *= 2.0; }
        }
        let share = arena[op.lane_shares + i % op.shares_len] * per_unit;
        total += loss * share;
        arena[op.delta + i] = slope * share;
    }
    arena[op.to + thread] = total;
}

// One thread for each lane.
@compute @workgroup_size(THREADS)
fn softmax_loss(place: Place) {
    let lane = index_of(place);
    if lane >= op.lanes { return; }
    let gain = scalar(op.gain_at, op.gain);
    var largest = gain * arena[op.sum + lane];
    for (var i = lane; i < op.len; i += op.lanes) { largest = max(largest, gain * arena[op.sum + i]); }
    var normaliser = 0.0;
    for (var i = lane; i < op.len; i += op.lanes) { normaliser += exp(gain * arena[op.sum + i] - largest); }
    let share = arena[op.lane_shares + lane];
    var total = 0.0;
    for (var i = lane; i < op.len; i += op.lanes) {
        let logit = gain * arena[op.sum + i] - largest;
        total += arena[op.wanted + i] * (log(normaliser) - logit);
        arena[op.delta + i] = share * (exp(logit) / normaliser - arena[op.wanted + i]);
    }
    arena[op.to + lane] = share * total;
}
