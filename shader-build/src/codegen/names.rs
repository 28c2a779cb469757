//! Rust identifiers for any text.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::unicode;

const MAX_CHARACTERS: usize = 120;

/// Those of every edition, and the reserved words.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// The keywords that have no raw form.
const NEVER_RAW: [&str; 4] = ["crate", "self", "Self", "super"];

/// The root module that holds the pipelines.
pub(super) const PIPELINES: &str = "pipelines";

/// The module inside a pipeline's that holds its own copies of its stages.
pub(super) const OWN_STAGES: &str = "stages";

/// The root module that holds the shared sets. A folder of that name shares it.
pub(super) const SETS: &str = "sets";

/// A valid identifier, composed as rustc composes it. `Display` writes a keyword in its raw form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Ident(String);

impl Ident {
    /// The identifier without `r#`.
    pub fn plain(&self) -> &str {
        &self.0
    }

    /// The constants that go with `fields`, suffixes and all.
    pub fn uppercased(fields: &[Self]) -> Vec<Self> {
        let upper =
            |field: &Self| Self(unicode::compose(field.0.to_uppercase())).escaped(Case::Upper);
        let upper: Vec<String> = fields.iter().map(|field| upper(field).0).collect();
        // Two letters may have the same capital.
        separate(upper.iter().cloned().map(Self).collect(), &upper, |_| false)
    }

    /// Writes the number of each character of which rustc would warn, as in `u0e33`. Only the root
    /// of a crate can allow that warning.
    fn escaped(self, case: Case) -> Self {
        let escape = |character: char| match case {
            _ if unicode::is_common(character) => character.to_string(),
            Case::Snake => format!("u{:04x}", u32::from(character)),
            _ => format!("U{:04X}", u32::from(character)),
        };
        if self.0.is_ascii() { self } else { Self(self.0.chars().map(escape).collect()) }
    }
}

impl fmt::Display for Ident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.len() <= 8 && KEYWORDS.split(' ').any(|keyword| keyword == self.0) {
            f.write_str("r#")?;
        }
        f.write_str(&self.0)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Case {
    /// `fog_depth`, for fields and modules.
    Snake,
    /// `FOG_DEPTH`, for constants.
    Upper,
    /// `FogDepth`, for types. Capitals stay, so `UBO` does.
    Camel,
    /// `FogDepth`, also for `FOG_DEPTH`.
    Title,
}

impl Case {
    pub fn ident(self, text: &str) -> Ident {
        self.unescaped_ident(text).escaped(self)
    }

    fn unescaped_ident(self, text: &str) -> Ident {
        let is_snake = matches!(self, Self::Snake | Self::Upper);
        let mut name = String::new();
        for word in words(text) {
            if is_snake && (!name.is_empty() || text.starts_with('_')) {
                name.push('_');
            }
            for (index, character) in word.chars().enumerate() {
                match self {
                    Self::Camel | Self::Title if index == 0 => {
                        name.extend(character.to_uppercase())
                    }
                    Self::Upper => name.extend(character.to_uppercase()),
                    Self::Snake | Self::Title => name.extend(character.to_lowercase()),
                    Self::Camel => name.push(character),
                }
            }
        }
        match name.chars().next() {
            None => return self.ident("unnamed"),
            Some(first) if first != '_' && !unicode_ident::is_xid_start(first) => {
                name.insert(0, '_');
            }
            Some(_) if NEVER_RAW.contains(&name.as_str()) => name.push('_'),
            Some(_) => {}
        }
        Ident(unicode::compose(name))
    }

    /// A different identifier for each of `names`, none of them `reserved`.
    ///
    /// Of several that would be the same, the one that was written so keeps it, or else the first.
    /// The others end in `_`, `_2`, `_3` and so on.
    pub fn distinct(
        self,
        names: &[impl AsRef<str>],
        reserved: impl Fn(&str) -> bool,
    ) -> Vec<Ident> {
        separate(names.iter().map(|name| self.ident(name.as_ref())).collect(), names, reserved)
    }
}

fn separate(
    mut idents: Vec<Ident>,
    names: &[impl AsRef<str>],
    reserved: impl Fn(&str) -> bool,
) -> Vec<Ident> {
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&index| idents[index].0 != names[index].as_ref());
    let mut taken = HashSet::new();
    let mut claim = |name: &str| !reserved(name) && taken.insert(name.to_owned());
    order.retain(|&index| !claim(&idents[index].0));
    let mut tried: HashMap<Ident, u32> = HashMap::new();
    for index in order {
        let number = tried.entry(idents[index].clone()).or_default();
        idents[index].0 = loop {
            *number += 1;
            let suffix = if *number == 1 { String::new() } else { number.to_string() };
            let name = format!("{}_{suffix}", idents[index].0);
            if claim(&name) {
                break name;
            }
        };
    }
    idents
}

/// Whether it is a letter, a digit, or an accent on one.
pub(super) fn is_letter(character: char) -> bool {
    // Both tables must know it, since that of `unicode-ident` may be newer than the compiler's.
    let is_accent = matches!(character, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}');
    character.is_ascii_alphanumeric()
        || is_accent
        || (character.is_alphabetic() && unicode_ident::is_xid_continue(character))
}

/// Splits at whatever is not a letter or digit, and at the humps of `inUV` and `MVPMatrix`.
fn words(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().take(MAX_CHARACTERS).collect();
    let mut words = Vec::new();
    for run in characters.split(|&character| !is_letter(character)) {
        for (index, &character) in run.iter().enumerate() {
            let rest = &run[index + 1..];
            let leads_word = rest.first().is_some_and(|next| next.is_lowercase()) && rest != ['s'];
            if index == 0
                || character.is_uppercase() && (run[index - 1].is_lowercase() || leads_word)
            {
                words.push(String::new());
            }
            words.last_mut().into_iter().for_each(|word| word.push(character));
        }
    }
    words
}

/// The module of a file: `post/blur.comp.glsl` is `post::blur_comp`.
///
/// `name` replaces the last segment, or the whole path if it has `/` or `::` in it.
pub(crate) fn module_path(relative_file: &str, name: Option<&str>) -> Vec<String> {
    let mut segments: Vec<&str> = relative_file.split('/').collect();
    let file = segments.pop().unwrap_or_default();
    match name {
        Some(path) if path.contains(['/', ':']) => segments = path.split(['/', ':']).collect(),
        Some(name) => segments.push(name),
        None => segments.push(without_language(file)),
    }
    segments.retain(|segment| !matches!(*segment, "" | "." | ".."));
    if segments.is_empty() {
        segments.push("");
    }
    // What the user wrote as a name keeps every letter, whatever rustc says of it.
    let first_named = match name {
        Some(path) if path.contains(['/', ':']) => 0,
        Some(_) => segments.len() - 1,
        None => segments.len(),
    };
    let (found, named) = segments.split_at(first_named);
    let found = found.iter().map(|segment| Case::Snake.ident(segment));
    let named = named.iter().map(|segment| Case::Snake.unescaped_ident(segment));
    let mut path: Vec<String> = found.chain(named).map(|ident| ident.to_string()).collect();
    if path[0] == PIPELINES {
        path[0].push('_');
    }
    path
}

/// The module of the pipeline `name`.
pub(super) fn pipeline_path(name: &str) -> Vec<String> {
    vec![PIPELINES.into(), Case::Snake.ident(name).to_string()]
}

/// The module that holds the stages of the pipeline `name`, if that has defines of its own.
pub(crate) fn own_stages_path(name: &str) -> Vec<String> {
    [pipeline_path(name), vec![OWN_STAGES.into()]].concat()
}

fn without_language(file: &str) -> &str {
    let is_language = |extension: &str| {
        let languages = ["glsl", "hlsl", "hlsli", "slang", "spv", "wesl", "wgsl"];
        languages.iter().any(|language| extension.eq_ignore_ascii_case(language))
    };
    match file.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() && is_language(extension) => stem,
        _ => file,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases() {
        let snake = |text| Case::Snake.ident(text).to_string();
        let pairs = [
            ("inUV", "in_uv"),
            ("inUVs", "in_uvs"),
            ("MVPMatrix", "mvp_matrix"),
            ("sampler2DArray", "sampler2d_array"),
            ("__pad0", "_pad0"),
            ("_", "unnamed"),
            ("2d", "_2d"),
            ("gen", "r#gen"),
            ("Self", "self_"),
            ("a\"; fn b() {", "a_fn_b"),
        ];
        assert_eq!(pairs.map(|pair| snake(pair.0)), pairs.map(|pair| pair.1));
        let camel = ["sunBlock", "fog_data", "UBO", "self"].map(|text| Case::Camel.ident(text).0);
        assert_eq!(camel, ["SunBlock", "FogData", "UBO", "Self_"]);
        assert_eq!(Case::Title.ident("VERY_LOW").0, "VeryLow");
    }

    #[test]
    fn the_name_that_was_written_so_keeps_it() {
        let names = ["fogDepth", "fog_depth", "FogDepth", "taken"];
        let idents = Case::Snake.distinct(&names, |name| name == "taken");
        let idents: Vec<_> = idents.iter().map(Ident::plain).collect();
        assert_eq!(idents, ["fog_depth_", "fog_depth", "fog_depth_2", "taken_"]);
    }

    #[test]
    fn modules() {
        let path = |file, name| module_path(file, name).join("::");
        assert_eq!(path("post/blur.comp.glsl", None), "post::blur_comp");
        assert_eq!(path("my shaders/été 2-pass.frag", None), "my_shaders::été_2_pass_frag");
        assert_eq!(path("pipelines/mod/a.vert.spv", None), "pipelines_::r#mod::a_vert");
        assert_eq!(path("post/a.hlsl", Some("bloom")), "post::bloom");
        assert_eq!(path("post/a.hlsl", Some("fx::bloom")), "fx::bloom");
        assert_eq!(path("post/a.hlsl", Some("::")), "unnamed");
        assert_eq!(path("e\u{301}/\u{1112}\u{1161}\u{11ab}.frag", None), "é::한_frag");
        assert_eq!(path("น้ำ/น้ำ.comp", None), "น_u0e33::น_u0e33_comp");
        assert_eq!(path("น้ำ/a.comp", Some("น้ำ")), "น_u0e33::น_ำ");
    }
}
