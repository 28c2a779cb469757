//! Which edits to an interface hot reload lets through, and how it names the others.

use shader_build::Stage;
use shader_build::internal::model::{
    DescriptorKind, Dimension, Length, Member, Reflection, Scalar, Type,
};
use shader_build::internal::reflect;
use shader_build::internal::reload::changes;

use crate::assembler::sample;

fn after(edit: impl FnOnce(&mut Reflection)) -> Vec<String> {
    let built = reflect(&sample()).unwrap();
    let mut edited = built.clone();
    edit(&mut edited);
    changes(&built, &edited)
}

fn members<'r>(reflection: &'r mut Reflection, name: &str) -> &'r mut Vec<Member> {
    &mut reflection.structs.iter_mut().find(|item| item.name == name).unwrap().members
}

#[test]
fn asking_for_less_is_compatible() {
    for changes in [
        after(|_| {}),
        after(|it| it.resources.clear()),
        after(|it| it.push_constants.clear()),
        after(|it| it.spec_constants.clear()),
        after(|it| it.resources[1].count = Length::Fixed(1)),
        after(|it| it.resources[1].name = "renamed".into()),
        after(|it| it.resources[0].access.write = false),
        after(|it| _ = members(it, "Camera").remove(1)),
        after(|it| members(it, "Camera")[1].name = "gain".into()),
    ] {
        assert_eq!(changes, [""; 0]);
    }
}

#[test]
fn what_the_program_relies_on_is_named() {
    let as_cube =
        |it: &mut Reflection| it.resources[1].image.as_mut().unwrap().dimension = Dimension::Cube;
    for (changes, expected) in [
        (
            after(|it| members(it, "Camera")[1].offset = 12),
            "Camera.exposure moved from offset 8 to 12",
        ),
        (
            after(|it| {
                let gain = &mut members(it, "Camera")[1];
                (gain.name, gain.offset) = ("gain".into(), 12);
            }),
            "Camera.gain was added at offset 12",
        ),
        (
            after(|it| members(it, "Node")[1].ty = Type::Scalar(Scalar::F32)),
            "Node.value changed from uint to float",
        ),
        (after(|it| members(it, "Push")[0].offset = 0), "Push.tint moved from offset 16 to 0"),
        (
            after(|it| it.resources[1].binding = 0),
            "maps moved from set 0, binding 1 to set 0, binding 0",
        ),
        (
            after(|it| it.resources[1].kind = DescriptorKind::StorageImage),
            "maps changed from sampled image to storage image",
        ),
        (
            after(|it| it.resources[1].count = Length::Fixed(3)),
            "the count of maps changed from 2 to 3",
        ),
        (after(as_cube), "maps changed from 2D of float to cube of float"),
        (after(|it| it.spec_constants[0].default = 4), "the default of TAPS changed from 3 to 4"),
        (after(|it| it.spec_constants[0].id = 6), "the id of TAPS changed from 5 to 6"),
        (
            after(|it| it.entry_points[0].outputs[0].location = 1),
            "the fragment output shade moved from location 0 to 1",
        ),
    ] {
        assert_eq!(changes, [expected]);
    }
}

#[test]
fn vertex_inputs_and_workgroups_are_relied_on() {
    let mut built = reflect(&sample()).unwrap();
    built.entry_points[0].stage = Stage::Vertex;
    built.entry_points[0].workgroup_size = Some([8, 8, 1].map(Length::Fixed));
    let mut edited = built.clone();
    let entry = &mut edited.entry_points[0];
    entry.inputs = std::mem::take(&mut entry.outputs);
    entry.workgroup_size = Some([16, 8, 1].map(Length::Fixed));
    assert_eq!(
        changes(&built, &edited),
        [
            "the workgroup size changed from 8 x 8 x 1 to 16 x 8 x 1",
            "the vertex input shade was added at location 0"
        ]
    );
}
