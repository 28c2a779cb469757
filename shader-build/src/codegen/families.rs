//! The Rust that ties the structs of all groups together: conversions between the forms of one
//! struct, its one name under a header, and the stages that push it.

use std::collections::{BTreeMap, BTreeSet};

use super::fragment::{Fragment, StructForm};
use super::shared::{SharedPath, shape_name, struct_id};
use super::slots::stage_mask;
use super::writer::USE_RUNTIME;

/// Each pair of forms takes an `impl`. Past this many, they convert only by way of the header's struct.
const MAX_PAIRED_FORMS: usize = 16;

/// A module of a header, and the path in the private module of each struct that it declares.
pub(super) type HeaderStructs<'a> = BTreeMap<&'a [String], Vec<SharedPath>>;

pub(super) struct Families<'a> {
    forms: BTreeMap<&'a str, &'a StructForm>,
    /// The paths of the forms of each family.
    members: BTreeMap<&'a str, Vec<&'a str>>,
    /// The families that need a module, and the forms that need a shape.
    named: BTreeSet<&'a str>,
    shaped: BTreeSet<&'a str>,
}

impl<'a> Families<'a> {
    pub fn new(fragments: &[&'a Fragment]) -> Self {
        let all = fragments.iter().flat_map(|fragment| &fragment.structs.forms);
        let forms: BTreeMap<&str, &StructForm> =
            all.map(|(path, form)| (path.as_str(), form)).collect();
        let mut members: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        forms.iter().for_each(|(path, form)| members.entry(&form.family).or_default().push(path));
        Self { forms, members, named: BTreeSet::new(), shaped: BTreeSet::new() }
    }

    /// The forms of the family of `path`, if there are several that we define.
    fn several(&self, path: &str) -> Option<&[&'a str]> {
        let form = self.forms[path];
        Some(&self.members[&*form.family][..]).filter(|all| all.len() > 1 && form.plain.is_some())
    }

    /// A struct with one form is that form. One with several is a struct without a layout, since bytes
    /// of any one form would be wrong for the others. A name with several meanings is left out.
    pub fn of_headers(&mut self, fragments: &[&'a Fragment]) -> HeaderStructs<'a> {
        let mut by_name: BTreeMap<(&[String], &str), BTreeMap<&str, &str>> = BTreeMap::new();
        for (home, path) in fragments.iter().flat_map(|fragment| &fragment.structs.homes) {
            by_name
                .entry((home, name_of(path)))
                .or_default()
                .insert(&self.forms[&**path].family, path);
        }
        let mut headers = HeaderStructs::new();
        for ((home, name), meanings) in by_name.into_iter().filter(|(_, it)| it.len() == 1) {
            for (family, path) in meanings {
                let has_several = self.several(path).is_some();
                if has_several {
                    self.name_family(path);
                }
                let path = if has_several { [family, name].join("::") } else { path.into() };
                headers.entry(home).or_default().push(path);
            }
        }
        headers
    }

    fn name_family(&mut self, path: &'a str) {
        let form = self.forms[path];
        if self.named.insert(&form.family) && self.several(path).is_some() {
            form.held.iter().for_each(|held| self.name_family(held));
        }
    }

    fn shape(&mut self, path: &'a str) -> SharedPath {
        if self.shaped.insert(path) {
            self.forms[path].held.iter().for_each(|held| _ = self.shape(held));
        }
        shape_name(path)
    }

    /// Writes items of the private module.
    pub fn write(mut self, out: &mut String) {
        for (family, paths) in self.members.clone() {
            let (first, has_several) = (paths[0], self.several(paths[0]).is_some());
            if self.named.contains(family) {
                self.write_module(out, family, first);
            }
            for &to in paths.iter().filter(|_| has_several) {
                let shape = self.shape(to);
                for &from in
                    paths.iter().filter(|from| **from != to && paths.len() <= MAX_PAIRED_FORMS)
                {
                    write_from(
                        out,
                        from,
                        to,
                        &format!("convert(&value, &{}, &{shape})", shape_name(from)),
                    );
                }
                if self.named.contains(family) {
                    let plain = [family, name_of(to)].join("::");
                    write_from(out, &plain, to, &format!("from_plain(&value, &{shape})"));
                    write_from(out, to, &plain, &format!("to_plain(&value, &{shape})"));
                }
            }
        }
        for path in &self.shaped {
            out.extend([
                "    const ",
                &shape_name(path),
                ": rt::Shape = ",
                &self.forms[path].shape,
                ";\n",
            ]);
        }
    }

    fn write_module(&mut self, out: &mut String, family: &str, form: &'a str) {
        let (body, shape) =
            match self.forms[form].plain.clone().filter(|_| self.several(form).is_some()) {
                Some(plain) => (plain, format!("<{} as rt::Plain>::SHAPE", name_of(form))),
                None => (
                    format!("        pub use super::{form};\n"),
                    format!("super::{}", self.shape(form)),
                ),
            };
        out.extend(["    pub mod ", family, " {\n        ", USE_RUNTIME, "\n\n", &body]);
        out.extend(["        pub const __SHAPE: rt::Shape = ", &shape, ";\n    }\n\n"]);
    }
}

fn name_of(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

fn write_from(out: &mut String, from: &str, to: &str, call: &str) {
    out.extend(["    impl ::core::convert::From<", from, "> for ", to, " {\n"]);
    out.extend(["        fn from(value: ", from, ") -> Self { rt::", call, " }\n    }\n\n"]);
}

/// Implements `PushConstants`, apart from each struct, which other shaders may use for a buffer.
pub(super) fn write_pushes(out: &mut String, fragments: &[&Fragment]) {
    let all = BTreeSet::from_iter(fragments.iter().flat_map(|fragment| &fragment.structs.pushes));
    for users in Vec::from_iter(all).chunk_by(|a, b| a.0 == b.0) {
        let ((path, offset, _), stages) = (users[0], Vec::from_iter(users.iter().map(|it| it.2)));
        out.extend(["    impl rt::PushConstants for ", path, " {\n"]);
        out.extend(["        const OFFSET: u32 = ", &offset.to_string(), ";\n"]);
        out.extend([
            "        const ORIGIN: ::core::option::Option<(u64, rt::Stages)> = Some((0x",
            struct_id(path),
        ]);
        out.extend([", ", &stage_mask(Some(&stages)), "));\n    }\n\n"]);
    }
}
