//! Settings from code.

use std::path::Path;

use crate::model::{
    Choice, Compiler, Diagnostic, Emit, Language, Math, Optimize, Stage, Target, WgpuBackend,
};
use crate::settings::{Entry, Settings, Value};

/// Builds a package's shaders with settings from code.
///
/// Each method sets the key of that name in `[package.metadata.shaders]`, on top of the manifest.
/// These settings reach the build script and hot reload, but not the macro or `cargo shader`.
///
/// ```no_run
/// use shader_build::{Builder, Optimize, Target};
///
/// let mut shaders = Builder::new();
/// shaders.target(Target::Vulkan1_3).define("MAX_LIGHTS", 16);
/// shaders.release().optimize(Optimize::Performance);
/// shaders.rule("mesh.*").variants("SKINNED", [false, true]);
/// shaders.build();
/// ```
#[derive(Clone, Debug, Default)]
pub struct Builder {
    settings: Overrides,
    texts: Vec<String>,
    file_name: Option<String>,
}

/// Settings for some files or for one profile. See [`Builder::rule`] and [`Builder::release`].
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    entries: Vec<Entry>,
    /// Rules and profiles, by their key.
    tables: Vec<(&'static str, Overrides)>,
}

/// The value of a define or a variant: a `bool`, a number or a string.
#[derive(Clone, Debug)]
pub struct SettingValue(Value);

macro_rules! values {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for SettingValue {
            fn from(value: $type) -> Self {
                Self($convert(value))
            }
        }
    )*};
}

values! {
    bool => Value::Bool,
    i32 => |number| Value::Integer(i64::from(number)),
    u32 => |number| Value::Integer(i64::from(number)),
    i64 => Value::Integer,
    u64 => unsigned,
    usize => |number| unsigned(number as u64),
    f32 => |number| Value::Float(f64::from(number)),
    f64 => Value::Float,
    &str => Value::from,
    String => Value::Text,
}

fn unsigned(number: u64) -> Value {
    i64::try_from(number).map_or_else(|_| Value::Text(number.to_string()), Value::Integer)
}

fn path_value(path: impl AsRef<Path>) -> Value {
    Value::Text(path.as_ref().to_string_lossy().into())
}

fn list<T>(items: impl IntoIterator<Item = T>, convert: impl Fn(T) -> Value) -> Value {
    Value::List(items.into_iter().map(convert).collect())
}

fn one_key(key: &str, value: Value) -> Value {
    Value::Table(vec![Entry::new(key, value)])
}

/// The setters that `Builder` and `Overrides` share.
macro_rules! shared_setters {
    () => {
        /// Adds a folder in which includes are looked for, relative to the package.
        pub fn include(&mut self, folder: impl AsRef<Path>) -> &mut Self {
            self.set("include", path_value(folder))
        }

        /// Defines a macro. A `bool` is 1 or 0.
        pub fn define(&mut self, name: &str, value: impl Into<SettingValue>) -> &mut Self {
            self.set("defines", one_key(name, value.into().0))
        }

        /// Sets the API that the SPIR-V is for.
        pub fn target(&mut self, target: Target) -> &mut Self {
            self.set("target", target.word().into())
        }

        /// Lists where a program on wgpu runs. What one of them cannot run is an error.
        pub fn backends(&mut self, backends: impl IntoIterator<Item = WgpuBackend>) -> &mut Self {
            self.set("backends", list(backends, |backend| backend.word().into()))
        }

        /// Sets the languages that shaders are translated into, beside their SPIR-V.
        pub fn emit(&mut self, languages: impl IntoIterator<Item = Emit>) -> &mut Self {
            self.set("emit", list(languages, |language| language.word().into()))
        }

        /// Sets the language of files whose extension does not give one.
        pub fn language(&mut self, language: Language) -> &mut Self {
            self.set("language", language.word().into())
        }

        /// Sets the compiler.
        pub fn compiler(&mut self, compiler: Compiler) -> &mut Self {
            self.set("compiler", compiler.word().into())
        }

        /// Sets extra arguments for an installed compiler.
        pub fn compiler_args(
            &mut self,
            arguments: impl IntoIterator<Item = impl AsRef<str>>,
        ) -> &mut Self {
            self.set("compiler-args", list(arguments, |argument| argument.as_ref().into()))
        }

        /// Sets the optimisation level. Needs the `optimize` feature.
        pub fn optimize(&mut self, level: Optimize) -> &mut Self {
            self.set("optimize", level.word().into())
        }

        /// Validates each module with SPIRV-Tools. Needs the `optimize` feature.
        pub fn validate(&mut self, on: bool) -> &mut Self {
            self.set("validate", Value::Bool(on))
        }

        /// Puts sources and line numbers into the modules.
        pub fn debug_info(&mut self, on: bool) -> &mut Self {
            self.set("debug-info", Value::Bool(on))
        }

        /// Sets `debug-info = "full"`: a debugger can then step through the source with its variables.
        pub fn full_debug_info(&mut self) -> &mut Self {
            self.set("debug-info", "full".into())
        }

        /// Gives free bindings and locations to whatever has none.
        pub fn auto_bind(&mut self, on: bool) -> &mut Self {
            self.set("auto-bind", Value::Bool(on))
        }

        /// Turns on glslang's relaxed Vulkan rules.
        pub fn relaxed(&mut self, on: bool) -> &mut Self {
            self.set("relaxed", Value::Bool(on))
        }

        /// Sets the Rust types of vectors and matrices.
        pub fn math(&mut self, math: Math) -> &mut Self {
            self.set("math", math.word().into())
        }

        /// Adds a derive, such as `serde::Serialize`, to the generated structs.
        pub fn derive(&mut self, path: &str) -> &mut Self {
            self.set("derives", path.into())
        }

        /// Uses the Rust type at `path` for the shader struct `name`: an entry of `types`.
        pub fn substitute(&mut self, name: &str, path: &str) -> &mut Self {
            self.set("types", one_key(name, path.into()))
        }

        /// Adds an axis of variants.
        pub fn variants(
            &mut self,
            name: &str,
            values: impl IntoIterator<Item = impl Into<SettingValue>>,
        ) -> &mut Self {
            self.set("variants", one_key(name, list(values, |value| value.into().0)))
        }

        /// The settings for builds with debug assertions.
        pub fn debug(&mut self) -> &mut Overrides {
            self.table("debug")
        }

        /// The settings for builds without debug assertions.
        pub fn release(&mut self) -> &mut Overrides {
            self.table("release")
        }
    };
}

impl Builder {
    /// Starts with the settings of the package's manifest.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the folder that is searched for shaders, relative to the package.
    pub fn dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.set("dir", path_value(folder))
    }

    /// Leaves out the files that match a pattern.
    pub fn exclude(&mut self, pattern: &str) -> &mut Self {
        self.set("exclude", pattern.into())
    }

    /// Makes Rust constants of those in a header, whose path starts at the shader folder.
    pub fn constants(&mut self, header: impl AsRef<Path>) -> &mut Self {
        self.set("constants", path_value(header))
    }

    /// Adds a pipeline of stages such as `mesh.vert` or `bloom.hlsl:ps_main`.
    pub fn pipeline(
        &mut self,
        name: &str,
        stages: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> &mut Self {
        self.set("pipelines", one_key(name, list(stages, |stage| stage.as_ref().into())))
    }

    /// Adds a rule for the files that match a pattern. It wins over all earlier rules.
    pub fn rule(&mut self, pattern: &str) -> &mut Overrides {
        self.table("rules").set("match", pattern.into())
    }

    shared_setters!();

    /// Adds any settings, written as under `[package.metadata.shaders]`. The other methods win over them.
    pub fn toml(&mut self, settings: &str) -> &mut Self {
        self.texts.push(settings.to_owned());
        self
    }

    /// Names the generated file in `OUT_DIR`, so that one script can build several sets of shaders.
    /// The default is `shaders.rs`; give any other to `include_generated!`.
    pub fn output(&mut self, file_name: &str) -> &mut Self {
        self.file_name = Some(file_name.to_owned());
        self
    }

    pub(super) fn file_name(&self) -> &str {
        self.file_name.as_deref().unwrap_or("shaders.rs")
    }

    pub(super) fn has_own_output(&self) -> bool {
        self.file_name.is_some()
    }

    pub(super) fn apply_to(&self, settings: &mut Settings) -> Result<(), Vec<Diagnostic>> {
        self.texts.iter().try_for_each(|text| settings.add_toml("Builder::toml", text))?;
        settings.add(&self.settings.to_entries())
    }

    fn set(&mut self, key: &str, value: Value) -> &mut Self {
        self.settings.set(key, value);
        self
    }

    fn table(&mut self, key: &'static str) -> &mut Overrides {
        self.settings.table(key)
    }
}

impl Overrides {
    shared_setters!();

    /// Sets the stage.
    pub fn stage(&mut self, stage: Stage) -> &mut Self {
        self.set("stage", stage.name().into())
    }

    /// Makes the files headers, whatever their names say.
    pub fn header(&mut self) -> &mut Self {
        self.set("stage", "header".into())
    }

    /// Names the generated module.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.set("name", name.into())
    }

    /// Lists the entry points and their stages.
    pub fn entry_points<'a>(
        &mut self,
        entries: impl IntoIterator<Item = (&'a str, Stage)>,
    ) -> &mut Self {
        let entries =
            entries.into_iter().map(|(name, stage)| Entry::new(name, stage.name().into()));
        self.set("entry-points", Value::Table(entries.collect()))
    }

    fn set(&mut self, key: &str, value: Value) -> &mut Self {
        self.entries.push(Entry::new(key, value));
        self
    }

    fn table(&mut self, key: &'static str) -> &mut Self {
        &mut self.tables.push_mut((key, Self::default())).1
    }

    fn to_entries(&self) -> Vec<Entry> {
        let tables = self
            .tables
            .iter()
            .map(|(key, table)| Entry::new(*key, Value::Table(table.to_entries())));
        self.entries.iter().cloned().chain(tables).collect()
    }
}
