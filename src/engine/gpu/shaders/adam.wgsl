struct Op {
    weights: u32,
    gradients: u32,
    means: u32,
    squares: u32,
    len: u32,
    weight_decay: f32,
    keep_mean: f32,
    keep_square: f32,
    take_mean: f32,
    take_square: f32,
}
@group(0) @binding(2) var<uniform> op: Op;

@compute @workgroup_size(THREADS)
fn adam(place: Place) {
    let i = index_of(place);
    if i >= op.len || halted() { return; }
    let weight = arena[op.weights + i];
    let gradient = arena[op.gradients + i] + op.weight_decay * weight;
    let mean = op.keep_mean * arena[op.means + i] + op.take_mean * gradient;
    let square = op.keep_square * arena[op.squares + i] + op.take_square * gradient * gradient;
    arena[op.means + i] = flush(mean, SMALLEST_MOMENT);
    arena[op.squares + i] = flush(square, SMALLEST_MOMENT);
    let step = arena[ADAM_STEP] * mean / (sqrt(square) * arena[ADAM_ROOT] + ADAM_EPSILON);
    arena[op.weights + i] = weight - step;
}
