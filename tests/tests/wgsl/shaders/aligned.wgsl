const WIDE = 8;
struct Inner { @align(2 * WIDE,) x: f32 }
alias Pair = array<Inner, 1>;
struct Middle { pair: Pair }
struct Outer { a: f32, inner: Inner, b: f32, middle: Middle }

@group(0) @binding(0) var<storage, read_write> results: Outer;

@compute @workgroup_size(1)
fn main() {
    results.a = 1;
    results.inner.x = 2;
    results.b = 3;
    results.middle.pair[0].x = 4;
}
