//! Layouts that are merged or changed at run time.

use alloc::vec::Vec;
use core::borrow::Borrow;

use crate::layout::{layout, push_range};
use crate::{
    Binding, Layout, LayoutError, PushConstantRange, SetLayout, Shader, Specialize, Stages,
};

/// A [`Layout`] that was merged or changed at run time.
///
/// ```
/// # use shader_runtime::{Binding, LayoutError, OwnedLayout, Shader};
/// fn layout(vertex: Shader, fragment: Shader, camera: Binding) -> Result<OwnedLayout, LayoutError> {
///     let mut layout = OwnedLayout::merge([vertex, fragment])?;
///     layout.change(camera, Binding::with_dynamic_offset)?;
///     Ok(layout)
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct OwnedLayout {
    bindings: Vec<Binding>,
    ranges: Vec<PushConstantRange>,
    pushes_to_wgsl: bool,
    pushed: Option<Vec<u64>>,
}

impl OwnedLayout {
    /// The layout that serves all of `shaders`, as the `pipelines` setting would give it.
    ///
    /// Unlike that setting, this does not compare the members of blocks, or outputs with inputs.
    /// Of arrays with different counts it keeps the longest, and [`Self::specialize`] sees only that.
    ///
    /// # Errors
    /// [`LayoutError::Conflict`].
    pub fn merge(shaders: impl IntoIterator<Item: Borrow<Shader>>) -> Result<Self, LayoutError> {
        let mut bindings: Vec<(Binding, &'static str)> = Vec::new();
        let mut per_stage: Vec<PushConstantRange> = Vec::new();
        let mut pushes_to_wgsl = false;
        let mut shared: Option<PushConstantRange> = None;
        let (mut pushed, mut has_unknown_struct) = (None::<Vec<u64>>, false);
        for shader in shaders {
            let shader: &Shader = shader.borrow();
            pushes_to_wgsl |= shader.layout().pushes_to_wgsl;
            for &binding in shader.bindings() {
                match bindings.binary_search_by_key(&place(&binding), |(known, _)| place(known)) {
                    Err(index) => bindings.insert(index, (binding, shader.name())),
                    Ok(index) => {
                        let (known, owner) = &mut bindings[index];
                        *known = known.merged_with(binding).ok_or(LayoutError::Conflict {
                            set: binding.set(),
                            binding: binding.binding(),
                            shaders: [owner, shader.name()],
                            kinds: [known.kind(), binding.kind()],
                        })?;
                    }
                }
            }
            if let Some(range) = shader.shared_push_range() {
                shared = Some(shared.map_or(range, |known| united(known, range)));
            }
            match shader.layout().pushed {
                Some(ids) => pushed.get_or_insert_default().extend(ids),
                None => has_unknown_struct |= shader.push_constant_range().is_some(),
            }
            let Some(range) = shader.push_constant_range() else { continue };
            match per_stage.iter_mut().find(|known| known.stages == range.stages) {
                Some(known) => *known = united(*known, range),
                None => per_stage.push(range),
            }
        }
        per_stage.sort_by_key(|range| (range.offset, range.size));
        per_stage.dedup_by(|range, kept| {
            let same = (range.offset, range.size) == (kept.offset, kept.size);
            if same {
                kept.stages |= range.stages;
            }
            same
        });
        let ranges = match shared {
            Some(shared) => alloc::vec![per_stage.into_iter().fold(shared, united)],
            None => per_stage,
        };
        pushed.take_if(|_| has_unknown_struct);
        if let Some(ids) = &mut pushed {
            ids.sort_unstable();
            ids.dedup();
        }
        let bindings = bindings.into_iter().map(|(binding, _)| binding).collect();
        Ok(Self { bindings, ranges, pushes_to_wgsl, pushed })
    }

    /// Adds a binding: one of another shader, or one from [`Binding::new`].
    ///
    /// # Errors
    /// [`LayoutError::Taken`].
    pub fn add(&mut self, binding: Binding) -> Result<&mut Self, LayoutError> {
        match self.bindings.binary_search_by_key(&place(&binding), place) {
            Ok(index) => {
                Err(LayoutError::Taken { binding: binding.name(), by: self.bindings[index].name() })
            }
            Err(index) => {
                self.bindings.insert(index, binding);
                Ok(self)
            }
        }
    }

    /// Puts `set` in the place of the set with its number. [`Layout::check`] says if that serves.
    pub fn replace_set(&mut self, set: SetLayout<'_>) -> &mut Self {
        self.bindings.retain(|binding| binding.set() != set.number());
        self.bindings.extend(set.bindings());
        self.bindings.sort_by_key(place);
        self
    }

    /// Replaces all push-constant ranges with one of `size` bytes, into which any struct that fits
    /// can be pushed. A size of 0 leaves none.
    ///
    /// # Panics
    /// If `size` is no multiple of 4.
    #[track_caller]
    pub fn set_push_range(&mut self, stages: Stages, size: u32) -> &mut Self {
        assert!(size.is_multiple_of(4), "the size of a push-constant range is a multiple of 4");
        self.ranges = Vec::from_iter((size > 0).then_some(push_range(stages, 0, size)));
        self.pushed = None;
        self
    }

    /// Applies `change`, such as [`Binding::with_dynamic_offset`], to the layout's own `binding`.
    ///
    /// # Errors
    /// [`LayoutError::NotInLayout`], also if `change` returns another binding altogether.
    pub fn change(
        &mut self,
        binding: Binding,
        change: impl FnOnce(Binding) -> Binding,
    ) -> Result<&mut Self, LayoutError> {
        let missing = || LayoutError::NotInLayout { binding: binding.name() };
        let serves = |known: &&mut Binding| {
            place(known) == place(&binding) && known.merged_with(binding).is_some()
        };
        let known = self.bindings.iter_mut().find(serves).ok_or_else(missing)?;
        *known =
            Some(change(*known)).filter(|new| place(new) == place(known)).ok_or_else(missing)?;
        Ok(self)
    }

    /// Gives each array whose length is a specialization constant the count that it then has.
    ///
    /// # Errors
    /// [`LayoutError::Count`], which leaves the layout as it was.
    pub fn specialize(&mut self, values: &impl Specialize) -> Result<&mut Self, LayoutError> {
        let specialized = |binding: &Binding| {
            binding.specialized(values).ok_or(LayoutError::Count { binding: binding.name() })
        };
        self.bindings = self.bindings.iter().map(specialized).collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// The layout, to read or to hand to a graphics API.
    pub fn layout(&self) -> Layout<'_> {
        let mut layout = layout(&self.bindings, &self.ranges);
        layout.pushes_to_wgsl = self.pushes_to_wgsl;
        layout.pushed = self.pushed.as_deref();
        layout
    }
}

/// The range that has the bytes and the stages of both.
fn united(a: PushConstantRange, b: PushConstantRange) -> PushConstantRange {
    let offset = a.offset.min(b.offset);
    push_range(a.stages | b.stages, offset, a.end().max(b.end()) - offset)
}

fn place(binding: &Binding) -> (u32, u32) {
    (binding.set(), binding.binding())
}

impl From<Layout<'_>> for OwnedLayout {
    fn from(layout: Layout<'_>) -> Self {
        Self {
            bindings: layout.bindings().into(),
            ranges: layout.push_constant_ranges().into(),
            pushes_to_wgsl: layout.pushes_to_wgsl,
            pushed: layout.pushed.map(Vec::from),
        }
    }
}

impl<'a> From<&'a OwnedLayout> for Layout<'a> {
    fn from(owned: &'a OwnedLayout) -> Self {
        owned.layout()
    }
}
