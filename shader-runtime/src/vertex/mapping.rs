//! Maps a shader's inputs onto the fields of the user's structs, at compile time.

use super::can_read;
use crate::message::fail;
use crate::{
    Format, InputRate, Shader, Stage, Variable, VertexAttribute, VertexBuffer, VertexData,
    VertexLayout,
};

/// A constant [`VertexLayout`] that feeds a shader from your own structs, checked as it compiles.
///
/// After the shader comes one entry for each buffer, in the order of their bindings: `Vertex` or
/// `Instance`, the struct, and the inputs that it supplies.
///
/// - `input: field` takes an input from a field, and `input` alone from the field of that name. An
///   input goes by its name in any case style (`in_uv` for `inUV`), or by its location.
/// - The field must hold as many numbers as the input, and of its class: floats, signed or
///   unsigned integers, or the very same 64-bit type.
/// - `as FORMAT` names one of [`Format`]'s constants instead, for normalised and packed data. The
///   field may then be of any type that has the format's size.
///
/// ```ignore
/// const INPUT: VertexLayout = shader_runtime::vertex_layout!(
///     mesh_vert::SHADER,
///     Vertex(Corner) { position, in_uv: uv, colour as R8G8B8A8_UNORM },
///     Instance(Placement) { transform },
/// );
/// ```
#[macro_export]
macro_rules! vertex_layout {
    ($shader:expr $(, $rate:ident($type:ty) {
        $($input:tt $(: $field:tt)? $(as $format:ident)?),* $(,)?
    })* $(,)?) => {{
        const __MAPPING: &$crate::__private::Mapping = &{
            let mapping = $crate::__private::Mapping::new(&$shader);
            $(
                let mapping = mapping.buffer::<$type>($crate::InputRate::$rate);
                $(
                    let mapping =
                        $crate::__map_input!(mapping, $type, $input, [$($field)? $input] $($format)?);
                )*
            )*
            mapping.finish()
        };
        const { __MAPPING.layout() }
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __map_input {
    ($mapping:ident, $type:ty, $input:tt, [$field:tt $($unused:tt)?]) => {
        $mapping.field(
            ::core::stringify!($input),
            ::core::mem::offset_of!($type, $field),
            |element: &$type| element.$field,
        )
    };
    ($mapping:ident, $type:ty, $input:tt, [$field:tt $($unused:tt)?] $format:ident) => {
        $mapping.field_as(
            ::core::stringify!($input),
            ::core::mem::offset_of!($type, $field),
            |element: &$type| element.$field,
            $crate::Format::$format,
        )
    };
}

/// More buffers, attributes and inputs than any device takes.
const LIMIT: usize = 128;

#[doc(hidden)]
pub struct Mapping {
    inputs: &'static [Variable],
    supplied: [bool; LIMIT],
    buffers: [VertexBuffer; LIMIT],
    buffer_count: usize,
    attributes: [VertexAttribute; LIMIT],
    attribute_count: usize,
}

#[doc(hidden)]
impl Mapping {
    #[track_caller]
    pub const fn new(shader: &Shader) -> Self {
        if !matches!(shader.stage(), Stage::Vertex) {
            fail(&["`", shader.name(), "` is not a vertex shader"]);
        }
        assert!(shader.inputs().len() <= LIMIT, "the shader has too many inputs");
        Self {
            inputs: shader.inputs(),
            supplied: [false; LIMIT],
            buffers: [VertexBuffer::new(0, InputRate::Vertex); LIMIT],
            buffer_count: 0,
            attributes: [VertexAttribute::new(0, 0, Format::UNDEFINED, 0); LIMIT],
            attribute_count: 0,
        }
    }

    pub const fn buffer<T>(mut self, rate: InputRate) -> Self {
        self.buffers[self.buffer_count] = VertexBuffer::new(size_of::<T>() as u32, rate);
        self.buffer_count += 1;
        self
    }

    /// Feeds the input `name` from the field at offset `at`. The function only tells its type.
    #[track_caller]
    pub const fn field<T, F: VertexData>(mut self, name: &str, at: usize, _: fn(&T) -> F) -> Self {
        let input = self.take(name);
        let size = input.components() * F::SCALAR.size();
        if size_of::<F>() as u64 != size as u64 * input.vectors() as u64 {
            fail(&["the field for `", name, "` does not have as many components as that input"]);
        }
        // An attribute starts with component 0, so it must take in what lies before this input.
        let Some(offset) = (at as u32).checked_sub(input.skipped() * F::SCALAR.size()) else {
            fail(&["`", name, "` is not first in its location, so its field cannot be first"]);
        };
        let format = Format::of(F::SCALAR, input.skipped() + input.components());
        self.add(input, format, offset, size)
    }

    #[track_caller]
    pub const fn field_as<T, F>(
        mut self,
        name: &str,
        at: usize,
        _: fn(&T) -> F,
        format: Format,
    ) -> Self {
        let input = self.take(name);
        let shape = match format.shape() {
            Some(shape) if size_of::<F>() as u64 == shape.size as u64 * input.vectors() as u64 => {
                shape
            }
            _ => fail(&["the field for `", name, "` does not have the size of its format"]),
        };
        // A format starts with component 0, so the input would read only Vulkan's defaults.
        if shape.components <= input.skipped() {
            fail(&["`", name, "` is not first in its location, and its format ends before it"]);
        }
        self.add(input, format, at as u32, shape.size)
    }

    #[track_caller]
    pub const fn finish(self) -> Self {
        let mut index = 0;
        while index < self.inputs.len() {
            if !self.supplied[index] {
                fail(&["no field supplies the input `", self.inputs[index].name(), "`"]);
            }
            index += 1;
        }
        self
    }

    pub const fn layout(&self) -> VertexLayout<'_> {
        VertexLayout::new(
            self.buffers.split_at(self.buffer_count).0,
            self.attributes.split_at(self.attribute_count).0,
        )
    }

    /// Finds the input that `name` stands for, and marks it as supplied.
    #[track_caller]
    const fn take(&mut self, name: &str) -> Variable {
        let location = u32::from_str_radix(name, 10);
        let (mut found, mut matches, mut index) = (0, 0, 0);
        while index < self.inputs.len() {
            let input = self.inputs[index];
            let is_like = match location {
                Ok(location) => input.location() == location,
                Err(_) => same_name(name, input.name(), false),
            };
            if same_name(name, input.name(), true) {
                (found, matches) = (index, 1);
                break;
            } else if is_like {
                (found, matches) = (index, matches + 1);
            }
            index += 1;
        }
        match matches {
            0 => fail(&["the shader has no input `", name, "`"]),
            1 if self.supplied[found] => fail(&["the input `", name, "` is supplied twice"]),
            1 => self.supplied[found] = true,
            _ => fail(&["`", name, "` could be several inputs: spell it as the shader does"]),
        }
        self.inputs[found]
    }

    /// Adds an attribute for each vector of `input`, `step` bytes apart.
    #[track_caller]
    const fn add(mut self, input: Variable, format: Format, offset: u32, step: u32) -> Self {
        if !can_read(&input, format) {
            let format = if let Some(name) = format.name() { name } else { "" };
            let help = "; name a format that it can, as in `colour as R8G8B8A8_UNORM`";
            fail(&["the input `", input.name(), "` cannot read ", format, help]);
        }
        let buffer = self.buffer_count as u32 - 1;
        let mut vector = 0;
        while vector < input.vectors() {
            let location = input.location_of(vector);
            self.insert(
                &input,
                VertexAttribute::new(location, buffer, format, offset + vector * step),
            );
            vector += 1;
        }
        self
    }

    /// Adds `new`, or widens the attribute of another input at its location.
    #[track_caller]
    const fn insert(&mut self, input: &Variable, new: VertexAttribute) {
        let mut index = 0;
        while index < self.attribute_count && self.attributes[index].location != new.location {
            index += 1;
        }
        if index == self.attribute_count {
            assert!(index < LIMIT, "the shader has too many attributes");
            self.attributes[index] = new;
            self.attribute_count += 1;
            return;
        }
        let old = &mut self.attributes[index];
        let (was, now) = (old.format.shape().unwrap(), new.format.shape().unwrap());
        let same_width = was.size * now.components == now.size * was.components;
        if old.buffer != new.buffer || old.offset != new.offset || !same_width {
            let rule =
                "` shares a location, so its field must adjoin the other input's, and be like it";
            fail(&["`", input.name(), rule]);
        }
        if now.components > was.components {
            old.format = new.format;
        }
    }
}

/// Compares a Rust name with a shader's: exactly, or by letters and digits in either case.
const fn same_name(rust: &str, shader: &str, exactly: bool) -> bool {
    let (mut a, mut b) = (rust.as_bytes(), shader.as_bytes());
    if let [b'r', b'#', rest @ ..] = a {
        a = rest;
    }
    loop {
        (a, b) = match (a, b) {
            ([], []) => return true,
            ([x, a @ ..], [y, b @ ..]) if *x == *y => (a, b),
            _ if exactly => return false,
            ([x, a @ ..], [y, b @ ..]) if x.eq_ignore_ascii_case(y) => (a, b),
            ([x, a @ ..], b) if x.is_ascii_punctuation() => (a, b),
            (a, [y, b @ ..]) if y.is_ascii_punctuation() => (a, b),
            _ => return false,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scalar;
    use crate::shader::{Words, info, shader};
    use crate::variable::{variable, variable_part};

    /// Feeds `layout(location = 0, component = 2) in float depth` from four bytes.
    fn map_third_component(format: Format) -> VertexAttribute {
        static WORDS: &Words = &Words::from_le(b"");
        const DEPTH: Variable = variable_part(variable("depth", 0, Scalar::F32, 1), 1, 2, 0);
        const SHADER: Shader = shader(WORDS, &info("a.vert", Stage::Vertex).inputs(&[DEPTH]));
        let mapping = Mapping::new(&SHADER).buffer::<[u32; 4]>(InputRate::Vertex);
        mapping.field_as("depth", 8, |it: &[u32; 4]| it[2], format).layout().attributes()[0]
    }

    #[test]
    fn a_stated_format_starts_at_its_field() {
        let format = Format::R8G8B8A8_UNORM;
        assert_eq!(map_third_component(format), VertexAttribute::new(0, 0, format, 8));
    }

    #[test]
    #[should_panic = "`depth` is not first in its location, and its format ends before it"]
    fn a_stated_format_must_reach_its_input() {
        map_third_component(Format::R32_SFLOAT);
    }
}
