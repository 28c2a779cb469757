//! Random blocks.

use fastrand::Rng;

pub const BLOCKS_PER_PROGRAM: usize = 10;
/// The block into which a portable compute shader copies its last one.
pub const COPY: usize = 10;
/// The block that takes every number that was read.
pub const RESULTS: usize = 11;
pub const LAYOUTS: [&str; 3] = ["std140", "std430", "scalar"];

/// The least `maxPushConstantsSize` of any device.
pub const PUSH_BYTES: u32 = 128;
/// Keeps the driver's compile time down.
const MAX_NUMBERS: u32 = 48;

pub struct Scalar {
    pub glsl: &'static str,
    /// What the names of its vectors and matrices start with.
    pub prefix: &'static str,
    pub rust: &'static str,
    size: u32,
}

const fn scalar(glsl: &'static str, prefix: &'static str, rust: &'static str, size: u32) -> Scalar {
    Scalar { glsl, prefix, rust, size }
}

/// The first three have matrices.
pub static SCALARS: [Scalar; 12] = [
    scalar("float", "", "f32", 4),
    scalar("double", "d", "f64", 8),
    scalar("float16_t", "f16", "F16", 2),
    scalar("bool", "b", "bool", 4),
    scalar("int", "i", "i32", 4),
    scalar("uint", "u", "u32", 4),
    scalar("int8_t", "i8", "i8", 1),
    scalar("uint8_t", "u8", "u8", 1),
    scalar("int16_t", "i16", "i16", 2),
    scalar("uint16_t", "u16", "u16", 2),
    scalar("int64_t", "i64", "i64", 8),
    scalar("uint64_t", "u64", "u64", 8),
];

/// Where a program must run, which limits what it has.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Vulkan,
    /// WebGPU, Metal and Direct3D: 32-bit numbers.
    Compute,
    /// OpenGL ES 3.0: a fragment shader with 32-bit numbers, and no storage or arrays of arrays.
    Fragment,
}

impl Reach {
    pub fn stage(self) -> &'static str {
        if self == Self::Fragment { "frag" } else { "comp" }
    }

    fn scalar(self, random: &mut Rng, among: usize) -> &'static Scalar {
        loop {
            let scalar = &SCALARS[random.usize(..among)];
            if self == Self::Vulkan || scalar.size == 4 {
                return scalar;
            }
        }
    }
}

#[derive(Clone)]
pub enum Base {
    /// With no length a scalar, with one a vector, with two a matrix's columns and rows.
    Numbers(&'static Scalar, Vec<u32>),
    /// The struct `S<index>` and its members.
    Struct(usize, Vec<Type>),
}

#[derive(Clone)]
pub struct Type {
    pub base: Base,
    /// Of its arrays, outermost first.
    pub lengths: Vec<u32>,
}

pub struct Member {
    pub name: String,
    pub ty: Type,
    pub majorness: Option<&'static str>,
    pub offset: Option<u32>,
    pub align: Option<u32>,
    /// Whether the shader leaves out its outermost length.
    pub runtime_sized: bool,
    /// How many bytes before its explicit offset are sure to be free.
    spare: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Uniform,
    Buffer,
    Push,
}

pub struct Block {
    pub storage: Storage,
    pub layout: &'static str,
    pub row_major: bool,
    pub members: Vec<Member>,
}

/// One shader. Its blocks share its structs, whatever their layouts.
pub struct Program {
    pub name: String,
    pub reach: Reach,
    pub is_wgsl: bool,
    pub structs: Vec<Vec<Type>>,
    pub blocks: Vec<Block>,
}

impl Type {
    fn random(random: &mut Rng, structs: &[Vec<Type>], reach: Reach) -> Self {
        loop {
            let any = reach.scalar(random, SCALARS.len());
            let base = match random.u32(..10) {
                0..3 if !structs.is_empty() => {
                    let index = random.usize(..structs.len());
                    Base::Struct(index, structs[index].clone())
                }
                0..5 => Base::Numbers(any, vec![]),
                5..8 => Base::Numbers(any, vec![random.u32(2..=4)]),
                _ => Base::Numbers(
                    reach.scalar(random, 3),
                    vec![random.u32(2..=4), random.u32(2..=4)],
                ),
            };
            let dimensions = [0, 0, 0, 0, 0, 1, 1, 1, 2, 3][random.usize(..10)];
            let dimensions = if reach == Reach::Fragment { dimensions.min(1) } else { dimensions };
            let ty = Self { base, lengths: (0..dimensions).map(|_| random.u32(1..=3)).collect() };
            if ty.numbers() <= MAX_NUMBERS / 2 {
                return ty;
            }
        }
    }

    fn sum(&self, of_numbers: fn(&[u32]) -> u32) -> u32 {
        let one = match &self.base {
            Base::Numbers(_, shape) => of_numbers(shape),
            Base::Struct(_, members) => members.iter().map(|it| it.sum(of_numbers)).sum(),
        };
        one * self.lengths.iter().product::<u32>()
    }

    fn numbers(&self) -> u32 {
        self.sum(|shape| shape.iter().product())
    }

    /// At least as many as it has scalars and vectors, in either majorness.
    pub fn slots(&self) -> u32 {
        self.sum(|shape| if let [columns, rows] = shape { *columns.max(rows) } else { 1 })
    }

    fn widest(&self) -> u32 {
        match &self.base {
            Base::Numbers(scalar, _) => scalar.size,
            Base::Struct(_, members) => members.iter().map(Self::widest).max().unwrap(),
        }
    }
}

impl Member {
    pub fn plain(name: String, ty: Type) -> Self {
        Self {
            name,
            ty,
            majorness: None,
            offset: None,
            align: None,
            runtime_sized: false,
            spare: 0,
        }
    }
}

impl Block {
    fn random(
        random: &mut Rng,
        structs: &[Vec<Type>],
        storage: Storage,
        layout: &'static str,
        reach: Reach,
    ) -> Self {
        let wanted = random.usize(1..=6);
        let mut types = Vec::new();
        // No vector takes more than one slot under any layout, and nothing is aligned to more.
        let slot = |types: &[Type]| {
            let least = if layout == "std140" { 16 } else { 4 };
            types.iter().map(|ty| 4 * ty.widest()).fold(least, u32::max)
        };
        let limit = if storage == Storage::Push { PUSH_BYTES } else { u32::MAX };
        let bound = |types: &[Type]| slot(types) * types.iter().map(Type::slots).sum::<u32>();
        for attempt in 0.. {
            types.push(Type::random(random, structs, reach));
            if types.iter().map(Type::numbers).sum::<u32>() > MAX_NUMBERS || bound(&types) > limit {
                types.pop();
            }
            if types.len() == wanted || (attempt > 20 && !types.is_empty()) {
                break;
            }
        }

        let is_open = storage == Storage::Buffer && random.bool();
        if let Some(last) = types.last_mut().filter(|last| is_open && last.lengths.is_empty()) {
            last.lengths.push(random.u32(1..=3));
        }

        // An explicit offset starts a slot that nothing before it can reach, or is a little after.
        let (slot, mut free) = (slot(&types), limit - bound(&types));
        let explicit_in_4 = [0, 0, 0, 1, 2, 4][random.usize(..6)];
        let (mut members, mut beyond) = (Vec::new(), 0);
        for (index, ty) in types.into_iter().enumerate() {
            let majorness =
                [Some("row_major"), Some("column_major"), None, None][random.usize(..4)];
            let (mut offset, mut align, mut spare) = (None, None, 0);
            if random.u32(..4) < explicit_in_4 && free >= 2 * slot {
                let is_lone = matches!(&ty.base, Base::Numbers(_, it) if it.is_empty());
                let is_loose = layout == "scalar" || (is_lone && ty.lengths.is_empty());
                let nudge = if is_loose { ty.widest() * random.u32(..4) } else { 0 };
                spare = slot * random.u32(..2);
                offset = Some(beyond + spare + nudge);
                let skipped = spare + nudge.next_multiple_of(slot);
                (beyond, free) = (beyond + skipped, free - skipped);
            } else if random.u32(..12) == 0 {
                align = Some(slot >> random.u32(..2));
            }
            beyond += slot * ty.slots();
            let name = format!("m{index}");
            members.push(Member {
                name,
                ty,
                majorness,
                offset,
                align,
                runtime_sized: false,
                spare,
            });
        }

        if is_open {
            members.last_mut().unwrap().runtime_sized = true;
        } else if members.iter().all(|member| member.offset.is_some()) {
            random.shuffle(&mut members);
        }
        Self { storage, layout, row_major: random.u32(..4) == 0, members }
    }
}

impl Program {
    pub fn random(random: &mut Rng, name: String, reach: Reach) -> Self {
        let mut structs: Vec<Vec<Type>> = Vec::new();
        while structs.len() < 5 {
            let members: Vec<_> =
                (0..random.u32(1..=4)).map(|_| Type::random(random, &structs, reach)).collect();
            if members.iter().map(Type::numbers).sum::<u32>() <= 4 + 4 * structs.len() as u32 {
                structs.push(members);
            }
        }
        // Some shaders keep to the stricter layouts, and so run without the features for the rest.
        let layouts = &LAYOUTS[..[1, 2, 3, 3, 3, 3, 3, 3][random.usize(..8)]];
        let block = |index| {
            let storage = match index {
                0 => Storage::Push,
                1..5 => Storage::Uniform,
                _ if reach == Reach::Fragment => Storage::Uniform,
                _ => Storage::Buffer,
            };
            let layout = layouts[random.usize(..layouts.len())];
            Block::random(random, &structs, storage, layout, reach)
        };
        let blocks = (0..BLOCKS_PER_PROGRAM).map(block).collect();
        Self { name, reach, is_wgsl: false, structs, blocks }
    }

    pub fn file(&self) -> String {
        format!("{}.{}{}", self.name, self.reach.stage(), if self.is_wgsl { ".wgsl" } else { "" })
    }

    /// Moves one member into the free bytes before it, and gives its name.
    pub fn shift(&mut self) -> Option<String> {
        // The push constants come first, and their range would move too.
        for (index, block) in self.blocks.iter_mut().enumerate().skip(1) {
            // A later member without an explicit offset would move along.
            for member in block.members.iter_mut().rev().take_while(|it| it.offset.is_some()) {
                let is_number = matches!(member.ty.base, Base::Numbers(it, _) if it.glsl != "bool");
                if is_number && member.spare > 0 && !member.runtime_sized {
                    member.offset = Some(member.offset? - member.spare);
                    return Some(format!("{}.b{index}.{}", self.name, member.name));
                }
            }
        }
        None
    }
}
