//! The GLSL cases in `tests/cases`, against the values in each one's `expect.md`.

use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn reflect(case: &str, file: &str) -> Value {
    report(run_case(case, file, &[]))
}

#[test]
fn aliased_bindings() {
    let report = reflect("aliased-bindings", "shader.comp");
    let expected = ["0 0 as_quads storage_buffer 1", "1 0 cube_maps combined_image_sampler null"];
    assert_eq!(bindings(&report), expected);
    let [buffer, images] = items(&report["bindings"]) else { unreachable!() };
    assert_eq!(buffer["access"], "read_write");
    assert_eq!(
        columns(&buffer["variables"], &["name", "access"]),
        ["as_quads read", "as_words read_write"]
    );
    assert_eq!(layout(&buffer["variables"][0]["block"]), "AsQuads 0: quads 0 [16]");
    assert_eq!(layout(&buffer["variables"][1]["block"]), "AsWords 0: words 0 [4]");
    assert_eq!(images["variables"][0]["image"]["dimension"], "cube");
    assert_eq!(images["variables"][1]["image"]["dimension"], "2d");
}

#[test]
fn anonymous_blocks() {
    let report = reflect("anonymous-blocks", "shader.frag");
    assert_eq!(bindings(&report), ["0 0 Clock uniform_buffer 1", "0 1 Palette storage_buffer 1"]);
    assert_eq!(layouts(&report), ["Clock 16: seconds 0", "Palette 0: swatches 0 [16]"]);
    assert_eq!(report["bindings"][1]["access"], "read");
    assert_eq!(columns(&report["push_constants"], &["name", "offset", "size"]), ["Pick 0 4"]);
}

#[test]
fn sources_as_people_save_them() {
    for (case, file) in [
        ("awkward-paths", "my shaders/été 2-pass.frag"),
        ("backslash-include", "shader.frag"),
        ("legacy-encoded-comments", "latin1.frag"),
        ("utf16-source", "big.frag"),
        ("utf16-source", "little.frag"),
        ("utf8-bom", "shader.frag"),
    ] {
        let report = reflect(case, file);
        assert_eq!(bindings(&report), ["0 0 tone uniform_buffer 1"], "{case}");
        assert_eq!(layouts(&report), ["Tone 16: tint 0, level 12"], "{case}");
    }
}

#[test]
fn bindless_through_address() {
    run_case("bindless-through-address", "shader.frag", &[]).failure();
    run_case("bindless-through-address", "shader.frag", &["--relaxed"]).failure().says("auto-bind");
    let flags = &["--relaxed", "--auto-bind"];
    let report = report(run_case("bindless-through-address", "shader.frag", flags));
    let expected = [
        "0 0 images sampled_image null",
        "0 1 DefaultUniformBlock uniform_buffer 1",
        "0 2 filters sampler 1",
        "1 0 World uniform_buffer 1",
    ];
    assert_eq!(bindings(&report), expected);
    assert_eq!(layouts(&report)[1], "World 16: roots 0 {surfaces 0}");
    assert_eq!(layout(&report["pointees"][0]), "SurfaceTable 0: rows 0 [16] {maps 0 [4]}");
    for capability in ["Int64", "RuntimeDescriptorArray", "PhysicalStorageBufferAddresses"] {
        assert!(items(&report["capabilities"]).contains(&capability.into()), "{capability}");
    }
}

#[test]
fn bool_members_and_constants() {
    let report = reflect("bool-members-and-constants", "shader.frag");
    assert_eq!(layouts(&report), ["Toggles 32: fog 0, channels 16, grid 28"]);
    assert_eq!(
        columns(&report["bindings"][0]["block"]["members"], &["type"]),
        ["uint", "uvec3", "uint"]
    );
    assert_eq!(
        columns(&report["spec_constants"], &["id", "name", "type", "default"]),
        ["2 TAPS int -3", "4 DITHER bool true", "9 BIAS double 0.25"]
    );
}

#[test]
fn conflicting_bindings() {
    run_case("conflicting-bindings", "shader.frag", &[])
        .failure()
        .says("`exposure` (uniform buffer) and `photo` (combined image sampler) share set 0, binding 1")
        .says("shader.frag:3");
}

#[test]
fn empty_first_set() {
    let report = reflect("empty-first-set", "shader.frag");
    assert_eq!(
        bindings(&report),
        [
            "1 0 Sun uniform_buffer 1",
            "2 0 Tick uniform_buffer 1",
            "3 0 uPicture combined_image_sampler 1"
        ]
    );
    assert_eq!(columns(&report["bindings"], &["used"]), ["false", "true", "true"]);
    assert_eq!(
        layouts(&report),
        ["sunBlock 16: uSunPlace 0", "tickBlock 16: uSeconds 0, uStyle 4"]
    );
    assert_eq!(locations(&report, "inputs"), ["0 vFacing", "1 vPaint", "2 vSpot"]);
    assert_eq!(locations(&report, "outputs"), ["0 fPixel"]);
}

#[test]
fn block_layouts() {
    let cases: [(&str, &str, &[&str]); 11] = [
        (
            "long-array-member",
            "shader.comp",
            &["Census 4194448: total 0, bins 4 [4], grid 144 [8192]"],
        ),
        (
            "matrix-strides",
            "shader.comp",
            &[
                "Wide 208: spin 0 16c, basis 32 16c, strip 80 16c, bone 144 16r, last 192",
                "Tight 148: spin 0 8c, basis 16 16c, strip 64 8c, bone 96 16r, last 144",
            ],
        ),
        (
            "names-that-collide",
            "shader.frag",
            &[
                "fog_data 48: fogDepth 0, fog_depth 4, _pad0 8, colour 16, _pad1 32",
                "FogData 16: colour 0",
            ],
        ),
        (
            "one-struct-two-layouts",
            "shader.comp",
            &[
                "Source 48: curve 0 {knots 0 [16], tension 32}",
                "Target 12: curve 0 {knots 0 [4], tension 8}",
            ],
        ),
        (
            "runtime-array-element-stride",
            "shader.comp",
            &[
                "Sparks 16: alive 0, items 16 [48] {place 0, drift 16, age 28, span 32}",
                "Trail 0: points 0 [16]",
                "Totals 12: spawned 0, expired 4, oldest 8",
            ],
        ),
        (
            "rust-keyword-names",
            "shader.frag",
            &["Self 64: type 0, ref 4, move 8, match 12, self 16, crate 20, gen 24, _ 28, \
               impl 32 {Some 0, None 4}, fn 48 {value 0}"],
        ),
        (
            "same-block-name-across-stages",
            "shader.vert",
            &["Scene 32: lamp 0 {place 0, reach 12}, time 16", "Params 64: to_clip 0 16c"],
        ),
        (
            "same-block-name-across-stages",
            "shader.frag",
            &["Scene 32: lamp 0 {place 0, reach 12}, time 16", "Params 16: paint 0"],
        ),
        (
            "std140-small-element-arrays",
            "shader.frag",
            &["Ripple 128: heights 0 [16], centres 48 [16], tints 80 [16], rings 112"],
        ),
        ("transitive-includes", "shader.frag", &["Mist 64: bands 0 [16], fade 48"]),
        (
            "vec3-runs-and-tail-scalar",
            "shader.frag",
            &["Sky 64: zenith 0, horizon 16, ground 32, haze 44, sun 48"],
        ),
    ];
    for (case, file, expected) in cases {
        assert_eq!(layouts(&reflect(case, file)), expected, "{case}");
    }
}

#[test]
fn member_after_spec_sized_array() {
    run_case("member-after-spec-sized-array", "shader.frag", &[])
        .failure()
        .says("the members `taps` and `gain` of `Derived` overlap");
}

#[test]
fn optimiser_strips_interface() {
    let at = |level| {
        report(run_case("optimiser-strips-interface", "shader.frag", &["--optimize", level]))
    };
    let report = at("none");
    assert_eq!(
        bindings(&report),
        [
            "0 0 look uniform_buffer 1",
            "0 1 never_sampled combined_image_sampler 1",
            "1 0 overlay storage_buffer 1"
        ]
    );
    assert_eq!(
        layouts(&report),
        ["Look 48: idle 0, wash 16, also_idle 32", "Overlay 0: marks 0 [16]"]
    );
    assert_eq!(columns(&report["push_constants"], &["offset", "size"]), ["0 4"]);
    assert_eq!(columns(&report["spec_constants"], &["id", "type", "default"]), ["0 float 2.0"]);
    assert_eq!(at("size"), report);
    assert_eq!(at("performance"), report);
}

#[test]
fn push_constant_ranges() {
    for (file, range, block) in [
        ("shader.vert", "0 12", "Place 12: shift 0, zoom 8"),
        ("shader.frag", "12 32", "Paint 44: ink 32, opacity 12"),
    ] {
        let push = &reflect("push-constant-ranges", file)["push_constants"];
        assert_eq!(columns(push, &["offset", "size"]), [range]);
        assert_eq!(layout(&push[0]["block"]), block);
    }
}

#[test]
fn spec_constant_array_length() {
    let report = reflect("spec-constant-array-length", "shader.frag");
    assert_eq!(
        bindings(&report),
        ["0 0 sheets combined_image_sampler 3", "0 1 blend uniform_buffer 1"]
    );
    assert_eq!(report["bindings"][0]["count_id"], 3);
    assert_eq!(layouts(&report), ["Blend 128: base 0, weights 16 [16]"]);
}

#[test]
fn vertex_input_locations() {
    let report = reflect("vertex-input-locations", "shader.vert");
    assert_eq!(
        columns(&report["entry_points"][0]["vertex_attributes"], &["location", "type"]),
        [
            "0 vec3", "1 vec3", "2 vec3", "3 vec3", "4 dvec4", "6 vec2", "7 vec2", "8 vec3",
            "9 uvec2"
        ]
    );
    assert_eq!(locations(&report, "outputs"), ["0 handoff.uv", "1 handoff.tag"]);
    assert_eq!(report["bindings"], json!([]));
}

#[test]
fn workgroup_size_by_id() {
    for target in ["vulkan1.0", "vulkan1.3"] {
        let report = report(run_case("workgroup-size-by-id", "shader.comp", &["--target", target]));
        assert_eq!(report["entry_points"][0]["workgroup_size"], json!([32, 2, 1]));
        assert_eq!(report["entry_points"][0]["workgroup_size_ids"], json!([7, null, 8]));
        assert_eq!(
            columns(&report["spec_constants"], &["id", "name", "default"]),
            ["7 workgroup_size_x 32", "8 workgroup_size_z 1"]
        );
        assert_eq!(bindings(&report), ["0 0 lanes storage_buffer 1"]);
    }
}
