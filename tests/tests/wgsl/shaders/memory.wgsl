struct Particle { place: vec3f, turn: mat2x2f, tags: array<u32, 2> }

@group(0) @binding(0) var<storage, read_write> results: array<f32>;
var<workgroup> particles: array<Particle, 2>;
var<workgroup> untouched: array<vec2f, 20000 / 100>;

@compute @workgroup_size(1)
fn main() {
    let zero = u32(results[15]);
    particles[1] = Particle(vec3(1, 2, 3), mat2x2(4, 5, 6, 7), array(8, 9));
    let all = workgroupUniformLoad(&particles);
    let one = particles[1 + zero];
    results[0] = all[1].place.z;
    results[1] = one.turn[1].x;
    results[2] = f32(one.tags[1]);
    results[3] = untouched[199].y + 1;
    // WGSL defines these, where SPIR-V does not.
    results[4] = f32(7 / zero);
    results[5] = f32((i32(zero) - 7) % 4);
}
