//! Specialization constants, and the sizes that follow from them.

use generated_cases::shaders::cases;
use shader_runtime::{LayoutError, OwnedLayout, SpecValue, Specialize};

#[test]
fn bool_members_and_constants() {
    use cases::bool_members_and_constants::shader_frag::{SHADER, Specialization};
    assert_eq!(Specialization::default(), Specialization { taps: -3, dither: true, bias: 0.25 });
    let entries =
        SHADER.spec_constants().iter().map(|it| (it.name(), it.id(), it.offset(), it.size()));
    assert_eq!(
        entries.collect::<Vec<_>>(),
        [("TAPS", 2, 0, 4), ("DITHER", 4, 4, 4), ("BIAS", 9, 8, 8)]
    );
    let values = Specialization { bias: 2.0, ..Default::default() };
    let data = [&(-3_i32).to_ne_bytes()[..], &1_u32.to_ne_bytes(), &2.0_f64.to_ne_bytes()].concat();
    assert_eq!(values.data()[..], data);
    assert_eq!([values.get(4), values.get(5)], [Some(SpecValue::Bool(true)), None]);
    assert!(Specialization::DEFAULT.is_default() && !values.is_default());
}

#[test]
fn spec_constant_array_length() {
    use cases::spec_constant_array_length::shader_frag::*;
    layout!(Blend, 128, base: 0, weights: 16);
    assert_eq!((bindings::SHEETS.count(), bindings::SHEETS.is_specialized()), (Some(3), true));
    let mut layout = OwnedLayout::from(SHADER.layout());
    layout.specialize(&Specialization { layers: 5 }).unwrap();
    assert_eq!(layout.layout().bindings()[0].count(), Some(5));
    let error = layout.specialize(&Specialization { layers: -1 }).unwrap_err();
    assert!(matches!(error, LayoutError::Count { binding: "sheets", .. }), "{error:?}");
    let set = Set0 { sheets: &[("a", "s"); 2], blend: crate::api::buffer("b") };
    assert_eq!(crate::api::writes(&set)[0], "0 combined_image_samplers a+s,a+s");
}

#[test]
fn a_count_may_be_an_expression() {
    use generated_cases::shaders::own::counted_frag::{Specialization, bindings::MAPS};
    let count = |taps, wide| MAPS.specialized(&Specialization { taps, wide })?.count();
    assert_eq!((MAPS.count(), MAPS.specialized(&()).unwrap().count()), (Some(5), Some(5)));
    assert_eq!([count(7, true), count(3, false), count(0, false)], [Some(15), Some(4), None]);
}

#[test]
fn workgroup_size_by_id() {
    use cases::workgroup_size_by_id::shader_comp::*;
    assert_eq!((WORKGROUP_SIZE, SHADER.workgroup_size()), ([32, 2, 1], Some([32, 2, 1])));
    assert_eq!(SHADER.dispatch_count([33, 2, 9]), [2, 1, 9]);
    let ids: Vec<u32> = Specialization::CONSTANTS.iter().map(|constant| constant.id()).collect();
    assert_eq!(ids, [7, 8]);
    let values = Specialization { workgroup_size_x: 8, workgroup_size_z: 4 };
    assert_eq!(SHADER.specialized_workgroup_size(&values), Some([8, 2, 4]));
    assert_eq!(SHADER.specialized_dispatch_count([33, 2, 9], &values), [5, 1, 3]);
}
