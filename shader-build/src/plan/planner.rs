//! Makes a unit of each selected file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::{
    Job, Package, Plan, Profile, Selection, Unit, discover, identify, pipelines, variants,
};
use crate::options::CompileOptions;
use crate::settings::{Layer, Role};
use crate::source::{Content, Search, SearchPath, decode};
use crate::{Compiler, Diagnostic, Language, Stage, codegen, files, limits, vendor};

impl Plan {
    /// Plans the selected shaders of a package. Errors are kept for the build to report.
    pub fn new(package: &Package, selection: &Selection, profile: Profile) -> Self {
        let mut plan = Self::default();
        plan.add(package, selection, profile);
        plan
    }

    /// Adds more shaders.
    pub fn add(&mut self, package: &Package, selection: &Selection, profile: Profile) {
        if package.has_manifest {
            self.inputs.files.insert(package.root.join("Cargo.toml"));
        }
        let vendor_dir = package.settings.vendor_dir();
        let is_vendored = package.has_manifest && package.root.join(vendor_dir).is_dir();
        let mut planner = Planner {
            dir: String::new(),
            vendored: (is_vendored || self.vendoring).then(|| vendor_dir.to_owned()),
            plan: self,
            package,
            profile,
            units: Vec::new(),
            refused: BTreeSet::new(),
            used_rules: BTreeSet::new(),
        };
        planner.dir = planner.tidy(package.settings.dir());
        planner.select(selection);
    }
}

struct Planner<'a> {
    plan: &'a mut Plan,
    package: &'a Package,
    profile: Profile,
    /// The shader folder's name.
    dir: String,
    vendored: Option<String>,
    units: Vec<Unit>,
    /// Labels of files that have had an error.
    refused: BTreeSet<String>,
    used_rules: BTreeSet<usize>,
}

/// A file that may be a shader.
struct Candidate {
    name: String,
    label: String,
    output: String,
    inline: Option<Arc<Content>>,
    /// It was asked for by name, so it is an error if it is no shader.
    explicit: bool,
    wanted: bool,
}

impl Planner<'_> {
    fn select(&mut self, selection: &Selection) {
        let package = self.package;
        match selection {
            Selection::All => self.add_folder(&self.dir.clone()),
            Selection::Path(name) if package.root.join(name).is_dir() => self.add_folder(name),
            Selection::Path(name) | Selection::File { name, .. } => {
                let mut file = self.candidate(self.tidy(name));
                if matches!(selection, Selection::Path(_)) {
                    file.output = file_name(&file.name).to_owned();
                }
                self.add_file(file);
            }
            Selection::Inline(text) => match decode(text.clone().into_bytes()) {
                Ok(text) => {
                    let content = Content::from_text(text);
                    let name = format!("inline-{}", &content.hash.to_hex()[..12]);
                    self.add_file(Candidate {
                        inline: Some(Arc::new(content)),
                        ..self.candidate(name)
                    });
                }
                Err(error) => self.plan.diagnostics.push(error),
            },
        }

        let mut listed: Vec<_> = package.settings.pipelines.iter().collect();
        match selection {
            Selection::All => self.warn_of_unused_rules(),
            Selection::File { linked: false, .. } | Selection::Inline(_) => listed.clear(),
            Selection::File { .. } | Selection::Path(_) => {
                let labels: Vec<&str> = self.units.iter().map(|unit| unit.label.as_str()).collect();
                for label in pipelines::mates(package, &labels) {
                    self.add_file(Candidate {
                        wanted: false,
                        ..self.candidate(self.below_dir(label))
                    });
                }
                let is_planned = |stage: &String| {
                    self.units.iter().any(|unit| stage.split(':').next() == Some(&unit.label))
                };
                listed.retain(|(_, stages)| stages.iter().any(is_planned));
            }
        }
        // Hot reload compares constants, so they are planned beside any shader.
        for header in &package.settings.constants {
            let name = self.constants_name(header);
            if !self.units.iter().any(|unit| unit.name == name) {
                self.add_file(Candidate {
                    wanted: matches!(selection, Selection::All),
                    ..self.candidate(name)
                });
            }
        }
        // The order decides automatic bindings, so it must not depend on which file was asked for.
        self.units.sort_by(|a, b| a.label.cmp(&b.label));
        let units = std::mem::take(&mut self.units);
        self.plan.groups.extend(pipelines::group(
            package,
            units,
            &listed,
            &self.refused,
            &mut self.plan.diagnostics,
        ));
    }

    fn add_folder(&mut self, folder: &str) {
        let path = self.package.root.join(folder);
        if !path.is_dir() {
            if self.package.settings.export.is_none() || self.package.settings.dir.is_some() {
                let error =
                    Diagnostic::error(format!("there is no shader folder `{}`", path.display()));
                self.plan.diagnostics.push(error.with_help(
                    "create it, or name another with `dir` under [package.metadata.shaders]",
                ));
            }
            self.plan.inputs.absent.insert(path);
            return;
        }
        let name_of = |below: &str| {
            if folder.is_empty() { below.to_owned() } else { format!("{folder}/{below}") }
        };
        let vendor_dir = self.package.settings.vendor_dir();
        let mut errors = Vec::new();
        let enter = |below: &str| {
            name_of(below) != vendor_dir && !self.is_excluded(&self.label_of(&name_of(below)))
        };
        for below in discover::files_below(&path, &enter, &mut errors) {
            let file = self.candidate(name_of(&below));
            if !self.is_excluded(&file.label) {
                self.add_file(Candidate { output: below, explicit: false, ..file });
            }
        }
        self.plan.diagnostics.extend(errors);
        self.plan.inputs.folders.insert(path);
    }

    fn add_file(&mut self, file: Candidate) {
        let (label, name) = (file.label.clone(), file.name.clone());
        match self.unit(file) {
            Ok(unit) => self.units.extend(unit),
            Err(mut error) => {
                error
                    .0
                    .file
                    .get_or_insert_with(|| self.package.root.join(name).to_string_lossy().into());
                self.plan.diagnostics.push(error);
                self.refused.insert(label);
            }
        }
    }

    fn unit(&mut self, file: Candidate) -> Result<Option<Unit>, Diagnostic> {
        let settings = &self.package.settings;
        let matching = settings.rules_for(&file.label);
        self.used_rules.extend(&matching);
        let rules = || matching.iter().map(|index| &settings.rules[*index]);
        let (extension_language, extension_stage) = identify::from_name(&file.name);
        let is_constants = settings.constants.iter().any(|header| {
            file.name.ends_with(file_name(header)) && self.constants_name(header) == file.name
        });
        let is_named_by_rule = || match extension_language {
            // Old `.spv` files lie beside their sources, where `post/*` must not pick them up.
            Some(Language::Spirv) => rules().flat_map(|rule| &rule.patterns).any(|pattern| {
                pattern.as_str().to_ascii_lowercase().ends_with(".spv")
                    && pattern.matches(&file.label)
            }),
            _ => rules().any(|rule| {
                rule.layer.role.is_some()
                    || rule.layer.entry_points.is_some()
                    || rule.layer.language.is_some()
            }),
        };
        if !(file.explicit || is_constants || identify::is_source(&file.name) || is_named_by_rule())
        {
            return Ok(None);
        }

        let mut layer = settings.resolve(&matching, self.profile == Profile::Release);
        let language = match extension_language {
            Some(Language::Spirv) => Language::Spirv,
            Some(language) if rules().all(|rule| rule.layer.language.is_none()) => language,
            None if is_constants && file.name.ends_with(".hlsli") => Language::Hlsl,
            _ => layer.language.unwrap_or_default(),
        };
        let entries = if language == Language::Spirv || (is_constants && extension_stage.is_none())
        {
            vec![(None, None)]
        } else {
            self.entry_points(&file, &layer, language, extension_stage)?
        };
        if entries.is_empty() {
            return Ok(None);
        }
        if is_constants && extension_stage.is_some() {
            let error = Diagnostic::error("`constants` lists a shader, and it takes only headers");
            return Err(error.with_help("move the constants into a file that the shader includes"));
        }
        if language == Language::Spirv || is_constants {
            layer.variants.clear();
        }

        let mut explicit = BTreeMap::new();
        if self.vendored.is_some() {
            let release = settings.resolve(&matching, true);
            let finished_as_release = Layer {
                optimize: release.optimize,
                debug_info: release.debug_info,
                validate: release.validate,
                ..layer.clone()
            };
            explicit = vendor::explicit_options(&finished_as_release);
            if self.profile == Profile::VendoredDebug {
                layer = finished_as_release;
            }
        }
        let template = Job {
            entry: None,
            stage: None,
            variant: Vec::new(),
            variant_words: variants::words(&layer),
            options: compile_options(&layer, language),
            time_limit_seconds: layer.time_limit.map_or(limits::COMPILE_SECONDS, u64::from),
            explicit,
        };
        let variants = variants::expand(&layer)?;
        let mut jobs = Vec::new();
        for (entry, stage) in entries {
            jobs.extend(variants.iter().map(|variant| Job {
                entry: entry.clone(),
                stage,
                variant: variant.clone(),
                ..template.clone()
            }));
        }
        let folders = layer
            .include
            .iter()
            .map(|folder| self.tidy(folder))
            .chain([self.dir.clone()])
            .collect();
        Ok(Some(Unit {
            module: codegen::module_path(&file.output, layer.name.as_deref()),
            search: SearchPath {
                folders,
                libraries: self.package.libraries.clone(),
                vendored: self.vendored.clone(),
            },
            inline: file.inline.map(|content| content.text.clone()),
            name: file.name,
            label: file.label,
            output: file.output,
            is_constants,
            wanted: file.wanted,
            rust: layer.rust_options(),
            jobs,
        }))
    }

    /// Each entry point with its stage, or none for a header.
    fn entry_points(
        &mut self,
        file: &Candidate,
        layer: &Layer,
        language: Language,
        extension_stage: Option<Stage>,
    ) -> Result<Vec<(Option<String>, Option<Stage>)>, Diagnostic> {
        let mut stage = match layer.role {
            Some(Role::Header) if !file.explicit => return Ok(Vec::new()),
            Some(Role::Shader(stage)) => Some(stage),
            _ => extension_stage,
        };
        if let (Language::Glsl, Some(_), None) = (language, stage, &layer.entry_points) {
            return Ok(vec![(None, stage)]);
        }
        let path = self.package.root.join(&file.name);
        let content = match &file.inline {
            Some(content) => Arc::clone(content),
            None => {
                self.plan.inputs.files.insert(path.clone());
                self.plan
                    .loader
                    .text(&path)?
                    .ok_or_else(|| Diagnostic::error("there is no such file"))?
            }
        };
        // Blanking comments is slow unoptimised, and most headers can be passed over without it.
        let mentions = |words: &[&str]| words.iter().any(|word| content.text.contains(word));
        if stage.is_none() && mentions(&["shader_stage"]) {
            stage = identify::pragma_stage(content.code())?;
        }
        let is_marked = language != Language::Glsl && mentions(&["shader", "hreads"]);
        let marked =
            if is_marked { identify::marked_entry_points(content.code()) } else { Vec::new() };
        let stage_of = |name: &str| {
            let mark = marked.iter().find(|(marked, _)| marked == name);
            mark.map_or(stage, |(_, marked)| marked.or(stage).or(Some(Stage::Compute)))
        };

        let mut entries: Vec<(String, Option<Stage>)> = match &layer.entry_points {
            Some(listed) => listed
                .iter()
                .map(|(name, stage)| (name.clone(), stage.or_else(|| stage_of(name))))
                .collect(),
            None => marked.iter().map(|(name, _)| (name.clone(), stage_of(name))).collect(),
        };
        if stage.is_some() && layer.entry_points.is_none() {
            entries.retain(|entry| entry.1 == stage);
            // A stray `[numthreads]` on a helper does not make `a.comp` a file of several shaders.
            if entries.is_empty() || entries.iter().any(|(name, _)| name == "main") {
                entries = vec![("main".into(), stage)];
            }
        }
        if entries.iter().any(|(_, stage)| stage.is_none()) || (entries.is_empty() && file.explicit)
        {
            return Err(Diagnostic::error("cannot tell the shader's stage").with_help(STAGE_HELP));
        }
        if entries.is_empty() && mentions(&["main"]) && identify::defines_main(content.code()) {
            self.plan.stageless.push(path);
        }
        let is_plain = matches!(&entries[..], [(name, _)] if name == "main");
        Ok(entries.into_iter().map(|(name, stage)| ((!is_plain).then_some(name), stage)).collect())
    }

    fn warn_of_unused_rules(&mut self) {
        let rules = self.package.settings.rules.iter().enumerate();
        for (_, rule) in rules.filter(|(index, _)| !self.used_rules.contains(index)) {
            let patterns: Vec<_> = rule.patterns.iter().map(|pattern| pattern.as_str()).collect();
            let warning = Diagnostic::warning(format!(
                "the rule for `{}` matches no file",
                patterns.join("`, `")
            ));
            self.plan.diagnostics.push(
                warning.with_note(format!(
                    "a rule's paths start at the shader folder, `{}`",
                    self.dir
                )),
            );
        }
    }

    fn candidate(&self, name: String) -> Candidate {
        let label = self.label_of(&name);
        Candidate { name, output: label.clone(), label, inline: None, explicit: true, wanted: true }
    }

    /// A label ends up in the program, so it never holds a folder of this machine.
    fn label_of(&self, name: &str) -> String {
        let below_dir = name
            .strip_prefix(&self.dir)
            .and_then(|rest| rest.strip_prefix('/'))
            .filter(|_| !self.dir.is_empty());
        below_dir
            .unwrap_or_else(|| if Path::new(name).has_root() { file_name(name) } else { name })
            .to_owned()
    }

    fn below_dir(&self, label: &str) -> String {
        self.tidy(&if self.dir.is_empty() {
            label.to_owned()
        } else {
            format!("{}/{label}", self.dir)
        })
    }

    /// `constants` paths start at the shader folder, or failing that at the package.
    fn constants_name(&self, header: &str) -> String {
        let below_dir = self.below_dir(header);
        let exists = |name: &str| self.package.root.join(name).exists();
        if !exists(&below_dir) && exists(header) { self.tidy(header) } else { below_dir }
    }

    fn is_excluded(&self, label: &str) -> bool {
        self.package.settings.exclude.iter().any(|pattern| pattern.matches(label))
    }

    /// One spelling for a path: relative if it is in the package, and without `.` or needless `..`.
    fn tidy(&self, path: &str) -> String {
        let inside =
            Path::new(path).strip_prefix(&self.package.root).ok().and_then(files::with_slashes);
        match inside {
            None if Path::new(path).has_root() => path.to_owned(),
            _ => Search::new(&self.package.root, &SearchPath::default(), None)
                .join("", inside.as_deref().unwrap_or(path)),
        }
    }
}

pub(crate) const STAGE_HELP: &str = "name the file like `a.frag`, add `#pragma shader_stage(fragment)`, or set `stage` or `entry-points` for it";

fn compile_options(layer: &Layer, language: Language) -> CompileOptions {
    let is_hlsl_like = matches!(language, Language::Hlsl | Language::Slang);
    let compiler = match language {
        Language::Slang => Compiler::Slangc,
        Language::Spirv => Compiler::Bundled,
        _ => layer.compiler.unwrap_or_default(),
    };
    // What cannot affect this file stays at its default, so that changing it compiles nothing.
    CompileOptions {
        language,
        compiler,
        compiler_args: layer
            .compiler_args
            .clone()
            .filter(|_| compiler != Compiler::Bundled)
            .unwrap_or_default(),
        target: layer.target.unwrap_or_default(),
        defines: layer.defines.clone(),
        auto_bind: layer.auto_bind.unwrap_or_default(),
        relaxed: language == Language::Glsl && layer.relaxed.unwrap_or_default(),
        hlsl_16bit_types: is_hlsl_like && layer.hlsl_16bit_types.unwrap_or_default(),
        register_shifts: layer.register_shifts.filter(|_| is_hlsl_like).unwrap_or_default(),
        optimize: layer.optimize.unwrap_or_default(),
        validate: layer.validate.unwrap_or_default(),
        debug_info: layer.debug_info.unwrap_or_default(),
    }
}

fn file_name(name: &str) -> &str {
    name.rfind('/').map_or(name, |slash| &name[slash + 1..])
}
