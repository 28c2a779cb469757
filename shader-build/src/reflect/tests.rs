//! Modules that no compiler writes: damaged ones, and tiny ones that declare enormous types.

use super::reflect;
use crate::model::{Length, Operator, Reflection, Step, Type};
use crate::spirv::{self, Decoration, Op, StorageClass};
use crate::{bind, compat, report};

const MAIN: u32 = 1;
const UINT: u32 = 2;

/// Writes a fragment shader, one declaration at a time.
struct Assembler {
    annotations: Vec<u32>,
    declarations: Vec<u32>,
    interface: Vec<u32>,
    bound: u32,
}

impl Assembler {
    fn new() -> Self {
        let declarations = spirv::encode(Op::TypeInt, &[UINT, 32, 0]);
        Self { annotations: Vec::new(), declarations, interface: Vec::new(), bound: 3 }
    }

    /// Adds an instruction whose new id stands between `before` and `after`.
    fn declare(&mut self, op: Op, before: &[u32], after: &[u32]) -> u32 {
        self.declarations.extend(spirv::encode(op, &[before, &[self.bound], after].concat()));
        self.bound += 1;
        self.bound - 1
    }

    fn decorate(&mut self, id: u32, decoration: Decoration, value: u32) -> u32 {
        self.annotations.extend(spirv::encode(Op::Decorate, &[id, decoration as u32, value]));
        id
    }

    fn name(&mut self, op: Op, target: &[u32], name: &str) {
        self.annotations.extend(spirv::encode(op, &[target, &spirv::string_words(name)].concat()));
    }

    fn constant(&mut self, value: u32) -> u32 {
        self.declare(Op::Constant, &[UINT], &[value])
    }

    fn array(&mut self, element: u32, length: u32, stride: u32) -> u32 {
        let id = self.declare(Op::TypeArray, &[], &[element, length]);
        self.decorate(id, Decoration::ArrayStride, stride)
    }

    /// A struct of members with a name, a type and an offset.
    fn structure(&mut self, name: &str, members: &[(&str, u32, u32)]) -> u32 {
        let types: Vec<u32> = members.iter().map(|member| member.1).collect();
        let id = self.declare(Op::TypeStruct, &[], &types);
        self.name(Op::Name, &[id], name);
        for (index, &(name, _, offset)) in (0..).zip(members) {
            self.name(Op::MemberName, &[id, index], name);
            let operands = [id, index, Decoration::Offset as u32, offset];
            self.annotations.extend(spirv::encode(Op::MemberDecorate, &operands));
        }
        id
    }

    fn variable(&mut self, class: StorageClass, ty: u32) -> u32 {
        let pointer = self.declare(Op::TypePointer, &[], &[class as u32, ty]);
        let id = self.declare(Op::Variable, &[pointer], &[class as u32]);
        self.interface.push(id);
        id
    }

    fn buffer(&mut self, block: u32, binding: u32) -> &mut Self {
        let id = self.variable(StorageClass::StorageBuffer, block);
        self.decorate(id, Decoration::Binding, binding);
        self
    }

    fn words(&self) -> Vec<u32> {
        let entry = [&[4, MAIN], &spirv::string_words("main")[..], &self.interface].concat();
        [
            &[0x0723_0203, 0x1_0500, 0, self.bound, 0],
            &spirv::encode(Op::Capability, &[1])[..],
            &spirv::encode(Op::EntryPoint, &entry),
            &self.annotations,
            &self.declarations,
            &spirv::encode(Op::Function, &[0, MAIN, 0, 0]),
            &spirv::encode(Op::FunctionEnd, &[]),
        ]
        .concat()
    }

    #[track_caller]
    fn refused(&self, why: &str) {
        let error = reflect(&self.words()).unwrap_err();
        assert!(error.message().contains(why), "{}", error.message());
    }
}

/// A module with a little of everything.
pub fn sample() -> Vec<u32> {
    let mut module = Assembler::new();
    let taps = module.declare(Op::SpecConstant, &[UINT], &[3]);
    module.decorate(taps, Decoration::SpecId, 5);
    module.name(Op::Name, &[taps], "TAPS");
    let two = module.constant(2);
    let doubled = module.declare(Op::SpecConstantOp, &[UINT], &[Op::IMul as u32, taps, two]);
    let float = module.declare(Op::TypeFloat, &[], &[32]);
    let vector = module.declare(Op::TypeVector, &[], &[float, 4]);
    let weights = module.array(vector, doubled, 16);

    let address = StorageClass::PhysicalStorageBuffer as u32;
    let pointer = module.declare(Op::TypePointer, &[], &[address, module.bound + 1]);
    module.decorate(pointer, Decoration::ArrayStride, 32);
    module.structure("Node", &[("next", pointer, 0), ("value", UINT, 8)]);
    let members = [("root", pointer, 0), ("exposure", float, 8), ("weights", weights, 16)];
    let camera = module.structure("Camera", &members);
    module.buffer(camera, 0);

    let image = module.declare(Op::TypeImage, &[], &[float, 1, 0, 0, 0, 1, 0]);
    let images = module.declare(Op::TypeArray, &[], &[image, two]);
    let maps = module.variable(StorageClass::UniformConstant, images);
    module.decorate(maps, Decoration::Binding, 1);
    module.name(Op::Name, &[maps], "maps");
    let push = module.structure("Push", &[("tint", vector, 16)]);
    module.variable(StorageClass::PushConstant, push);
    let output = module.variable(StorageClass::Output, vector);
    module.decorate(output, Decoration::Location, 0);
    module.name(Op::Name, &[output], "shade");
    module.words()
}

/// Runs everything that reads a model.
fn digest(reflection: &Reflection) {
    assert_eq!(report::json(reflection)["schema"], 1);
    assert!(report::table(reflection).starts_with("entry point"));
    assert_eq!(reflection.fingerprints().len(), reflection.structs.len());
    let _ = (compat::changes(reflection, reflection), bind::check(reflection, &Default::default()));
}

#[test]
fn a_length_keeps_its_expression() {
    let reflection = reflect(&sample()).unwrap();
    let camera = &reflection[reflection.resources[0].block.unwrap()];
    let Type::Array { length, .. } = &camera.members[2].ty else { panic!("no array") };
    let Length::Specialized { default: 6, expression: Some(expression) } = length else {
        panic!("{length:?}")
    };
    let constant = Step::Constant { id: 5, default: 3 };
    assert_eq!(
        expression.steps,
        [constant, Step::Literal(2), Step::Binary(Operator::Multiply, 0, 1)]
    );
}

#[test]
fn a_fingerprint_covers_what_pointers_lead_to() {
    let original = reflect(&sample()).unwrap();
    let camera = original.resources[0].block.unwrap().0;
    let mut moved = original.clone();
    moved.structs[original.pointees[0].0].members[1].offset = 12;
    assert_ne!(original.fingerprints()[camera], moved.fingerprints()[camera]);

    let mut renumbered = original.clone();
    renumbered.push_constants.clear();
    renumbered.drop_unreached_structs();
    assert_ne!(original.pointees, renumbered.pointees);
    assert_eq!(original.fingerprints()[camera], renumbered.fingerprints()[camera]);
}

#[test]
fn a_pointee_has_its_pointers_stride() {
    let reflection = reflect(&sample()).unwrap();
    let node = &reflection[reflection.pointees[0]];
    assert_eq!((node.size, node.pointer_stride), (12, Some(32)));
}

#[test]
fn qualcomms_images_have_kinds_of_their_own() {
    let mut module = Assembler::new();
    let image = module.declare(Op::TypeImage, &[], &[UINT, 1, 0, 0, 0, 1, 0]);
    let marks = [Decoration::WeightTextureQCOM, Decoration::BlockMatchTextureQCOM];
    for (binding, mark) in (0..).zip(marks) {
        let id = module.variable(StorageClass::UniformConstant, image);
        module.decorate(id, Decoration::Binding, binding);
        module.annotations.extend(spirv::encode(Op::Decorate, &[id, mark as u32]));
    }
    let reflection = reflect(&module.words()).unwrap();
    let kinds: Vec<_> = reflection.resources.iter().map(|it| it.kind.name()).collect();
    assert_eq!(kinds, ["sample_weight_image", "block_match_image"]);
}

#[test]
fn both_byte_orders_give_the_same_words() {
    let words = sample();
    for order in [u32::to_le_bytes, u32::to_be_bytes] {
        let bytes: Vec<u8> = words.iter().copied().flat_map(order).collect();
        assert_eq!(spirv::words_from_bytes(&bytes).unwrap(), words);
    }
}

#[test]
fn every_truncation_is_an_error() {
    let bytes: Vec<u8> = sample().into_iter().flat_map(u32::to_le_bytes).collect();
    for length in 0..bytes.len() {
        let result = spirv::words_from_bytes(&bytes[..length]).and_then(|words| reflect(&words));
        assert!(result.is_err(), "{length} of {} bytes", bytes.len());
    }
}

#[test]
fn mutations_never_panic() {
    let (sample, mut random) = (sample(), fastrand::Rng::with_seed(1));
    let mut reflected = 0;
    for _ in 0..5000 {
        let mut words = sample.clone();
        for _ in 0..random.usize(1..4) {
            let word = &mut words[random.usize(..sample.len())];
            *word = match random.u8(..4) {
                0 => *word ^ 1 << random.u32(..32),
                1 => random.u32(..sample[3]),
                2 => [0, u32::MAX, i32::MAX as u32, 1 << 31][random.usize(..4)],
                _ => sample[random.usize(..sample.len())],
            };
        }
        if let Ok(reflection) = reflect(&words) {
            digest(&reflection);
            reflected += 1;
        }
    }
    assert!(reflected > 250, "only {reflected} mutations got past the checks");
}

/// Structs that each hold the one before twice. The innermost has `size` bytes.
fn doubling(module: &mut Assembler, levels: u32, size: u32) -> u32 {
    let first = module.structure("S", &[("a", UINT, 0)][..size as usize / 4]);
    (0..levels).fold(first, |inner, level| {
        module.structure("S", &[("a", inner, 0), ("b", inner, size.wrapping_shl(level))])
    })
}

#[test]
fn an_exponential_type_stays_cheap() {
    for (levels, size) in [(28, 4), (60, 0)] {
        let mut module = Assembler::new();
        let top = doubling(&mut module, levels, size);
        let reflection = reflect(&module.buffer(top, 0).words()).unwrap();
        assert_eq!(reflection.structs.len() as u32, levels + 1);
        assert!(report::json(&reflection).to_string().contains("\"truncated\":true"));
        digest(&reflection);
    }
    let mut module = Assembler::new();
    let top = doubling(&mut module, 60, 0);
    module.variable(StorageClass::Input, top);
    module.refused("past the limit");
}

#[test]
fn limits_are_errors() {
    let mut module = Assembler::new();
    let top = doubling(&mut module, 30, 4);
    module.buffer(top, 0).refused("bytes in one type");

    let mut module = Assembler::new();
    let top = (0..10_000).fold(UINT, |inner, _| module.structure("S", &[("a", inner, 0)]));
    module.buffer(top, 0).refused("levels of nested structs");

    let mut module = Assembler::new();
    let one = module.constant(1);
    let deep = (0..10_000).fold(UINT, |inner, _| module.array(inner, one, 4));
    let top = module.structure("S", &[("a", deep, 0)]);
    module.buffer(top, 0).refused("levels of arrays");

    let mut module = Assembler::new();
    let circle = module.declare(Op::SpecConstantOp, &[UINT], &[Op::Not as u32, module.bound]);
    let array = module.array(UINT, circle, 4);
    let top = module.structure("S", &[("a", array, 0)]);
    module.buffer(top, 0).refused("constant expression");

    let mut module = Assembler::new();
    let billion = module.constant(1_000_000_000);
    let array = module.array(UINT, billion, 4);
    module.variable(StorageClass::Input, array);
    module.refused("locations");
}

#[test]
fn a_member_may_lie_in_padding_but_not_in_data() {
    let with_last_at = |offset| {
        let mut module = Assembler::new();
        let three = module.constant(3);
        let array = module.array(UINT, three, 16);
        let top = module.structure("S", &[("first", array, 0), ("last", UINT, offset)]);
        module.buffer(top, 0);
        module
    };
    let reflection = reflect(&with_last_at(36).words()).unwrap();
    assert_eq!((reflection.structs[0].size, reflection.structs[0].extent), (48, 40));
    with_last_at(32).refused("`first` and `last` of `S` overlap");
}

#[test]
fn each_entry_point_sees_what_it_uses() {
    let mut reflection = reflect(&sample()).unwrap();
    let mut other = reflection.entry_points[0].clone();
    other.name = "other".into();
    reflection.entry_points.push(other);
    reflection.resources[0].used_by = vec![0];
    reflection.resources[1].used_by = vec![1];
    let view = reflection.for_entry("other");
    assert_eq!(view.entry_points.len(), 1);
    assert_eq!(view.resources.len(), 1);
    assert_eq!(
        (view.resources[0].name.as_str(), &view.resources[0].used_by[..]),
        ("maps", &[0][..])
    );
    assert!(view.structs.iter().all(|item| item.name != "Camera"));
    assert_eq!(view[view.push_constants[0].block].name, "Push");
}
