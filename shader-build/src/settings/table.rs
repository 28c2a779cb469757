//! Every setting, declared once. A row is
//! `field: Type = ("key", tables that may hold it, reader, how two values combine[, vendored form])`.

use std::collections::BTreeMap;

use super::declare::*;
use super::layouts::{self, ListedPipeline, ListedSet};
use super::pattern::Glob;
use super::readers as read;
use super::readers::Role;
use super::value::Checked;
use super::value::Entry;
use crate::model::{
    BindingHint, DebugInfo, RegisterShifts, SharedPushRange, Variant, VariantValue, WgpuBackend,
};
use crate::{Compiler, Emit, Language, Math, Optimize, Stage, Target};

options! {
    /// Everything but the sources that decides what SPIR-V comes out.
    CompileOptions from CompileKeys {
        language: Language = ("language", NotProfiles, Entry::choice, replace, word);
        compiler: Compiler = ("compiler", NotProfiles, Entry::choice, replace, compiler);
        compiler_args: Vec<String> = ("compiler-args", All, |it| it.list(Entry::text), replace, json);
        target: Target = ("target", NotProfiles, Entry::choice, replace, word);
        /// Each once, in a fixed order. Empty if none is listed, and for any target but wgpu.
        backends: Vec<WgpuBackend> = ("backends", NotProfiles, read::choices, replace, words);
        /// The names are identifiers, and each value is one line.
        defines: BTreeMap<String, String> = ("defines", All, |it| it.named(read::define), add, each);
        auto_bind: bool = ("auto-bind", NotProfiles, Entry::flag, replace, shown);
        relaxed: bool = ("relaxed", NotProfiles, Entry::flag, replace, shown);
        hlsl_16bit_types: bool = ("hlsl-16bit-types", NotProfiles, Entry::flag, replace, shown);
        register_shifts: RegisterShifts = ("register-shifts", NotProfiles, read::register_shifts, replace, shifts);
        optimize: Optimize = ("optimize", All, Entry::choice, replace, word);
        validate: bool = ("validate", All, Entry::flag, replace, unrecorded);
        debug_info: DebugInfo = ("debug-info", All, read::debug_info, replace, shown);
    }
}

options! {
    /// The settings that shape the generated Rust and leave the SPIR-V alone.
    RustOptions from RustKeys {
        math: Math = ("math", NotProfiles, Entry::choice, replace, unrecorded);
        derives: Vec<String> = ("derives", NotProfiles, |it| it.list(read::rust_path), add, unrecorded);
        /// The path of the user's own Rust type, by the struct's name in the shader.
        types: BTreeMap<String, String> = ("types", NotProfiles, |it| it.named(read::rust_path), add, unrecorded);
        /// By the name of a resource or its block, or by a pattern for those.
        bindings: BTreeMap<String, BindingHint> = ("bindings", NotProfiles, read::binding_hints, add, unrecorded);
        push_range: Option<SharedPushRange> = ("push-range", NotProfiles, layouts::push_range, replace, unrecorded);
    }
}

// These decide which units and jobs there are, and reach keys and recipes as part of those.
keys! {
    PlanKeys {
        include: Vec<String> = ("include", NotProfiles, |it| it.list(Entry::path), search_first);
        role: Role = ("stage", NotProfiles, read::role, replace);
        name: String = ("name", Rules, Entry::text, replace);
        /// Without a stage where only the name was given.
        entry_points: Vec<(String, Option<Stage>)> = ("entry-points", NotProfiles, read::entry_points, replace);
        variants: Vec<(String, Vec<VariantValue>)> = ("variants", NotProfiles, |it| it.named(read::axis), by_axis);
        /// Each preset's name and defines.
        presets: Vec<(String, BTreeMap<String, String>)> = ("presets", NotProfiles, read::presets, by_axis);
        /// Each rules out the combinations that have all of its values.
        exclude_variants: Vec<Variant> = ("exclude-variants", NotProfiles, |it| it.list(read::exclusion), add);
        max_variants: u32 = ("max-variants", NotProfiles, |it| it.number(1), replace);
        emit: Vec<Emit> = ("emit", NotProfiles, read::choices, replace);
        time_limit: u32 = ("time-limit", NotProfiles, |it| it.number(1), replace);
    }
}

keys! {
    PackageKeys {
        constants: Vec<String> = ("constants", Package, |it| it.list(Entry::path), add);
        dir: String = ("dir", Package, Entry::path, replace);
        exclude: Vec<Glob> = ("exclude", Package, |it| it.list(Glob::read), add);
        export: String = ("export", Package, Entry::path, replace);
        pipelines: BTreeMap<String, ListedPipeline> = ("pipelines", Package, layouts::pipelines, add);
        sets: BTreeMap<String, ListedSet> = ("sets", Package, layouts::sets, add);
        vendor_dir: String = ("vendor-dir", Package, Entry::path, replace);
    }
}
