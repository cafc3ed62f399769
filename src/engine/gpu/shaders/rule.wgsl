// A rule network's step, with one thread for each pixel of each sample. Every buffer is a stack of
// planes, and a thread keeps to its own place in each. The offsets are the first words of `tables`.

struct Op {
    rows: u32,
    columns: u32,
    lanes: u32,
    channels: u32,
    taps: u32,
    // How many planes of `seen` lie between one tap's and the next: none if it is symmetric.
    tap_stride: u32,
    first_input: u32,
    seen_count: u32,
    hidden_count: u32,
    activation: u32,
    memory: u32,
    hidden_weight: u32,
    hidden_bias: u32,
    output_weight: u32,
    output_bias: u32,
    before: u32,
    after: u32,
    inputs: u32,
    // Scratch.
    seen: u32,
    hidden: u32,
    // The answer channels' sums, or on the way back more gradient at them; and how many there are.
    sums: u32,
    sum_count: u32,
    // The step's number in a head start, or NONE.
    turn: u32,
    // The gradients at the output and at the step before, and scratch for those between.
    at_output: u32,
    at_before: u32,
    at_sums: u32,
    at_hidden: u32,
    at_seen: u32,
}
@group(0) @binding(2) var<uniform> op: Op;

fn plane_len() -> u32 {
    return op.rows * op.columns * op.lanes;
}

fn at(buffer: u32, plane: u32, i: u32) -> u32 {
    return buffer + plane * plane_len() + i;
}

// The place that `i` reads through a tap, or with `way` −1 the place that reads `i`; or NONE.
fn neighbour(i: u32, tap: u32, way: i32) -> u32 {
    let pixel = i / op.lanes;
    let row = i32(pixel / op.columns) + way * bitcast<i32>(tables[2u * tap]);
    let column = i32(pixel % op.columns) + way * bitcast<i32>(tables[2u * tap + 1u]);
    if row < 0 || column < 0 || row >= i32(op.rows) || column >= i32(op.columns) { return NONE; }
    return (u32(row) * op.columns + u32(column)) * op.lanes + i % op.lanes;
}

// The sum over `count` planes of `source`, with weights that lie `stride` apart.
fn weighted(weights: u32, stride: u32, source: u32, count: u32, i: u32) -> f32 {
    var sum = 0.0;
    for (var k = 0u; k < count; k++) { sum += arena[weights + k * stride] * arena[at(source, k, i)]; }
    return sum;
}

fn find_seen_and_hidden(i: u32) {
    for (var k = 0u; k < op.seen_count; k++) {
        var value = 0.0;
        if k < op.channels { value = arena[at(op.before, k, i)]; }
        if k >= op.first_input { value = arena[at(op.inputs, k - op.first_input, i)]; }
        arena[at(op.seen, k, i)] = value;
    }
    for (var tap = 0u; tap < op.taps; tap++) {
        let other = neighbour(i, tap, 1);
        if other == NONE { continue; }
        for (var c = 0u; c < op.channels; c++) {
            arena[at(op.seen, op.channels + tap * op.tap_stride + c, i)] += arena[at(op.before, c, other)];
        }
    }
    for (var h = 0u; h < op.hidden_count; h++) {
        let sum = weighted(op.hidden_weight + h * op.seen_count, 1u, op.seen, op.seen_count, i);
        arena[at(op.hidden, h, i)] = activated(op.activation, arena[op.hidden_bias + h] + sum);
    }
}

@compute @workgroup_size(THREADS)
fn rule_step(place: Place) {
    let i = index_of(place);
    if i >= plane_len() { return; }
    if op.turn != NONE && f32(op.turn) >= arena[HEAD_START] {
        for (var c = 0u; c < op.channels; c++) { arena[at(op.after, c, i)] = arena[at(op.before, c, i)]; }
        return;
    }
    find_seen_and_hidden(i);
    let below = select(op.seen, op.hidden, op.hidden_count > 0u);
    let count = select(op.seen_count, op.hidden_count, op.hidden_count > 0u);
    let inside = arena[at(op.inputs, op.seen_count - op.first_input, i)];
    for (var c = 0u; c < op.channels; c++) {
        var sum = arena[op.output_bias + c] + weighted(op.output_weight + c * count, 1u, below, count, i);
        sum += arena[op.memory] * (2.0 * arena[at(op.before, c, i)] - 1.0);
        if c < op.sum_count { arena[at(op.sums, c, i)] = sum; }
        arena[at(op.after, c, i)] = inside * activated(SIGMOID, RULE_GAIN * sum);
    }
}

// Leaves the gradient at every unit, from which matrix products give the weights'.
@compute @workgroup_size(THREADS)
fn rule_back(place: Place) {
    let i = index_of(place);
    if i >= plane_len() { return; }
    find_seen_and_hidden(i);
    for (var c = 0u; c < op.channels; c++) {
        var delta = arena[at(op.at_output, c, i)] * slope_at(SIGMOID, arena[at(op.after, c, i)]);
        if c < op.sum_count { delta += arena[at(op.sums, c, i)]; }
        arena[at(op.at_sums, c, i)] = RULE_GAIN * flush(delta, SMALLEST_DELTA);
    }
    for (var h = 0u; h < op.hidden_count; h++) {
        let delta = weighted(op.output_weight + h, op.hidden_count, op.at_sums, op.channels, i);
        arena[at(op.at_hidden, h, i)] = delta * slope_at(op.activation, arena[at(op.hidden, h, i)]);
    }
    for (var k = 0u; k < op.first_input; k++) {
        var delta: f32;
        if op.hidden_count > 0u {
            delta = weighted(op.hidden_weight + k, op.seen_count, op.at_hidden, op.hidden_count, i);
        } else {
            delta = weighted(op.output_weight + k, op.seen_count, op.at_sums, op.channels, i);
        }
        if k < op.channels { delta += 2.0 * arena[op.memory] * arena[at(op.at_sums, k, i)]; }
        arena[at(op.at_seen, k, i)] = delta;
    }
}

// Each channel takes the gradient of all that read it.
@compute @workgroup_size(THREADS)
fn rule_gather(place: Place) {
    let i = index_of(place);
    if i >= plane_len() { return; }
    for (var c = 0u; c < op.channels; c++) {
        var sum = arena[at(op.at_seen, c, i)];
        for (var tap = 0u; tap < op.taps; tap++) {
            let reader = neighbour(i, tap, -1);
            if reader != NONE { sum += arena[at(op.at_seen, op.channels + tap * op.tap_stride + c, reader)]; }
        }
        arena[at(op.at_before, c, i)] = sum;
    }
}
