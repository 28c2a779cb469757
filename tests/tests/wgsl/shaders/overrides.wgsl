override gain = 0.5;
@id(0) override flip: bool = false;
override side: i32 = 2;
// It comes before the one that it follows.
override later = twice + 1.0;
override twice = gain * 2.0;
override cells = max(u32(side) * 2, select(1u, 12u, flip));

struct Pair { gain: f32, side: u32 }

@group(0) @binding(0) var<storage, read_write> results: array<f32>;
var<private> start = vec2(gain, twice);
var<workgroup> tile: array<u32, cells>;
var<workgroup> arrivals: atomic<u32>;

@compute @workgroup_size(side, side + 1)
fn main(@builtin(local_invocation_index) index: u32) {
    atomicAdd(&arrivals, 1);
    if index == 0 {
        for (var at = 0u; at < cells; at++) { tile[at] = at; }
    }
    if side > 0 { workgroupBarrier(); }
    if index != 0 { return; }
    var scaled = gain * 3;
    let pair = Pair(gain, u32(side));
    {
        let gain = 100.0;
        scaled += gain;
    }
    results[0] = scaled;
    results[1] = later;
    results[2] = start.x + start.y;
    results[3] = f32(atomicLoad(&arrivals));
    results[4] = f32(tile[cells - 1] + 100 * tile[3]);
    results[5] = select(1.0, -1.0, flip) * pair.gain * f32(pair.side);
}
