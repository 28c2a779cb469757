import package::lib::tones::{bright, Tone};
import super::lib::shapes::area as size;

@group(0) @binding(0) var<storage, read_write> results: array<f32>;

// A module that calls the built-in must not get this one.
fn max(a: f32, b: f32) -> f32 { return -1; }
fn scale() -> f32 { return 3; }

@compute @workgroup_size(1)
fn main() {
    let area = 100.0;
    results[0] = size(2) + area;
    results[1] = bright(Tone(scale())).level;
    results[2] = package::lib::shapes::scale() + max(1, 2);
    @if(FANCY && !PLAIN) { results[3] = 1; } @elif(QUALITY_LOW) { results[3] = 2; } @else { results[3] = 3; }
    results[4] = constants::COUNT;
}
