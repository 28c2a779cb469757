@group(0) @binding(0) var<storage, read_write> results: array<f32>;

@if(!NEVER) const EIGHTH = 0x1p-3;

fn half() -> f32 { return.5; }

@compute @workgroup_size(1)
fn main() {
    var count = 0x1e+2;
    count--;
    results[0] = EIGHTH;
    results[1] = f32(8388608u) * 0X1P-24f;
    results[2] = 0x1.8p+1 + 0x.8 + 1.e+1-half();
    results[3] = 0x1.fffffep127;
    results[4] = - -f32(count) - - - -1;
    results[5] = constants::TINY;
    results[6] = constants::ON * 2;
}
