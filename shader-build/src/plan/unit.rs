//! Makes a unit of one file: its language, its options and where its includes are looked for.

use std::collections::BTreeMap;

use super::planner::{Candidate, Planner, Purpose, file_name};
use super::{Job, Profile, Unit, UnitKind, identify, own_defines, variants, wgsl_files};
use crate::model::{Compiler, Diagnostic, Language, PRESET_AXIS, Target};
use crate::settings::{CompileOptions, Layer, Role};
use crate::source::SearchPath;
use crate::support::limits;

impl Planner<'_> {
    /// `None` for a file that is no shader.
    pub(super) fn unit(&mut self, file: Candidate) -> Result<Option<Unit>, Diagnostic> {
        let settings = &self.package.settings;
        let matching = settings.rules_for(&file.label);
        matching.iter().for_each(|index| self.used_rules[*index] = true);
        let rules = || matching.iter().map(|index| &settings.rules[*index]);
        let (extension_language, extension_stage) = identify::from_name(&file.name);
        let is_constants = settings.package.constants.iter().flatten().any(|header| {
            file.name.ends_with(file_name(header)) && self.header_name(header) == file.name
        });
        let is_wgsl = extension_language == Some(Language::Wgsl);
        // WGSL has no includes, so its constants often stand beside its entry points.
        let is_also_shader = is_wgsl && is_constants && self.has_entry_points(&file);
        let (kind, setting) = match file.purpose {
            Purpose::Sets(_) => (UnitKind::Sets, "sets"),
            Purpose::Constants => (UnitKind::Constants, "constants"),
            _ if is_constants && !is_also_shader => (UnitKind::Constants, "constants"),
            _ => (UnitKind::Shader, ""),
        };
        let is_header = kind != UnitKind::Shader;
        let is_named_by_rule = || match extension_language {
            Some(Language::Wgsl) => {
                let is_named = is_constants
                    || rules().any(|rule| rule.layer.compile.language.is_some())
                    || settings.resolve(&matching, false).compile.language == Some(Language::Wgsl);
                (is_named || self.is_asked_for(&file.label)) && !self.is_translation(&file)
            }
            // Old `.spv` files lie beside their sources, where `post/*` must not pick them up.
            Some(Language::Spirv) => rules().flat_map(|rule| &rule.patterns).any(|pattern| {
                pattern.as_str().to_ascii_lowercase().ends_with(".spv")
                    && pattern.matches(&file.label)
            }),
            // A rule for a whole folder may also match its pictures.
            _ => {
                rules().any(|rule| {
                    rule.layer.plan.role.is_some()
                        || rule.layer.plan.entry_points.is_some()
                        || rule.layer.compile.language.is_some()
                }) && self.plan.loader.text(&self.package.root.join(&file.name)).is_ok()
            }
        };
        if !(file.explicit || is_header || identify::is_source(&file.name) || is_named_by_rule()) {
            let role = is_wgsl.then(|| settings.resolve(&matching, false).plan.role);
            if role.is_some_and(|it| !matches!(it, Some(Role::Header))) {
                self.warn_of_unasked_wgsl(&file);
            }
            return Ok(None);
        }

        let mut layer = settings.resolve(&matching, self.profile == Profile::Release);
        let language = match extension_language {
            Some(Language::Spirv) => Language::Spirv,
            Some(language) if rules().all(|rule| rule.layer.compile.language.is_none()) => language,
            None if is_header && file.name.ends_with(".hlsli") => Language::Hlsl,
            _ => layer.compile.language.unwrap_or_default(),
        };
        let stage = match layer.plan.role {
            _ if language == Language::Spirv || (is_header && extension_stage.is_none()) => None,
            Some(Role::Header) if !file.explicit => return Ok(None),
            Some(Role::Shader(stage)) => Some(stage),
            _ => extension_stage,
        };
        if is_header && extension_stage.is_some() {
            let error =
                Diagnostic::error(format!("`{setting}` lists a shader, and it takes only headers"));
            return Err(
                error.with_help(format!("move the {setting} into a file that the shader includes"))
            );
        }
        if language == Language::Spirv || is_header {
            (layer.plan.variants, layer.plan.presets) = (None, None);
        }
        let own_folder =
            if language == Language::Wgsl { self.wesl_root(&file) } else { self.dir.clone() };
        let (pipeline, picked, sets) = match file.purpose {
            Purpose::Itself | Purpose::Constants => Default::default(),
            Purpose::Pipeline(name, defines) => {
                (Some(name), add_defines(&mut layer, defines), Vec::new())
            }
            Purpose::Sets(sets) => (None, BTreeMap::new(), sets),
        };

        let mut explicit = BTreeMap::new();
        if self.vendored.is_some() {
            let release = settings.resolve(&matching, true).compile;
            let mut finished_as_release = layer.clone();
            let keys = &mut finished_as_release.compile;
            (keys.optimize, keys.debug_info, keys.validate) =
                (release.optimize, release.debug_info, release.validate);
            explicit = finished_as_release.recorded();
            if self.profile == Profile::VendoredDebug {
                layer = finished_as_release;
            }
        }
        if kind == UnitKind::Sets {
            // A header may be in `constants` too, and its results are kept in one file.
            explicit.insert("declares".into(), "sets".into());
        }
        let is_shared = match layer.compile.compiler.unwrap_or_default() {
            Compiler::Shared => true,
            Compiler::Bundled => false,
            // What a rule gives to an installed compiler may still need SPIRV-Tools.
            _ => settings.shares_compilers(),
        };
        let template = Job {
            entry: None,
            stage,
            is_section: false,
            variant: Vec::new(),
            variant_words: variants::words(&layer),
            options: compile_options(&layer, language),
            is_shared,
            time_limit_seconds: layer.plan.time_limit.map_or(limits::COMPILE_SECONDS, u64::from),
            explicit,
        };
        let folders = layer
            .plan
            .include
            .iter()
            .flatten()
            .map(|folder| self.tidy(folder))
            .chain([own_folder])
            .collect();
        let module_name = match is_also_shader && kind == UnitKind::Constants {
            true => Some(wgsl_files::constants_module(&file.label, layer.plan.name.as_deref())),
            false => layer.plan.name.clone(),
        };
        let mut unit = Unit {
            module_name,
            search: SearchPath {
                folders,
                libraries: self.package.libraries.clone(),
                vendored: self.vendored.clone(),
                vendoring: self.plan.vendoring,
            },
            inline: file.inline.as_ref().map(|content| content.text.clone()),
            name: file.name,
            label: file.label,
            output: file.output,
            kind,
            pipeline,
            sets,
            wanted: file.wanted,
            rust: layer.rust_options(),
            emit: if is_header { Vec::new() } else { layer.emitted() },
            marked: None,
            jobs: Vec::new(),
        };
        unit.jobs = if language == Language::Spirv || is_header {
            vec![template]
        } else {
            self.jobs(&mut unit, file.inline, file.explicit, &layer, template)?
        };
        if let Some(pipeline) = &unit.pipeline {
            own_defines::pick_variants(&mut unit.jobs, pipeline, &picked)?;
        }
        Ok((!unit.jobs.is_empty()).then_some(unit))
    }
}

/// Lays a pipeline's `defines` over all others. Gives back those that name an axis, and are no macros yet.
fn add_defines(layer: &mut Layer, defines: BTreeMap<String, String>) -> BTreeMap<String, String> {
    let (axes, presets) =
        (layer.plan.variants.iter().flatten(), layer.plan.presets.iter().flatten());
    let axes = Vec::from_iter(axes.map(|it| &*it.0).chain(presets.map(|_| PRESET_AXIS)));
    let (picked, macros): (BTreeMap<_, _>, BTreeMap<_, _>) =
        defines.into_iter().partition(|(name, _)| axes.contains(&&**name));
    for (_, preset) in layer.plan.presets.iter_mut().flatten() {
        preset.retain(|name, _| !macros.contains_key(name));
    }
    layer.compile.defines.get_or_insert_default().extend(macros);
    picked
}

/// What cannot affect this file goes back to its default, so that changing it compiles nothing.
fn compile_options(layer: &Layer, language: Language) -> CompileOptions {
    let mut options = CompileOptions { language, ..layer.compile.options() };
    match language {
        Language::Glsl | Language::Hlsl => {}
        Language::Slang => options.compiler = Compiler::Slangc,
        Language::Spirv | Language::Wgsl => options.compiler = Compiler::Bundled,
    }
    if language == Language::Wgsl {
        options.auto_bind = false;
    }
    // wgpu gets the text, which nothing optimises.
    if (language, options.target) == (Language::Wgsl, Target::Wgpu) {
        (options.optimize, options.validate, options.debug_info) = Default::default();
    }
    if matches!(options.compiler, Compiler::Bundled | Compiler::Shared) {
        options.compiler = Compiler::Bundled;
        options.compiler_args.clear();
    }
    if !matches!(language, Language::Hlsl | Language::Slang) {
        (options.hlsl_16bit_types, options.register_shifts) = Default::default();
    }
    if options.target != Target::Wgpu {
        options.backends.clear();
    }
    options.relaxed &= language == Language::Glsl;
    options
}
