//! Writes the table of device extensions.

use std::collections::BTreeSet;

use super::registry::{Registry, constant, extension_of, minor_version};
use super::wrap;

/// Those that no capability or SPIR-V extension leads to, but a rule in `requirements` does.
const FOR_RULES: &[&str] = &[
    "VK_EXT_mutable_descriptor_type",
    "VK_EXT_scalar_block_layout",
    "VK_EXT_shader_uniform_buffer_unsized_array",
    "VK_KHR_acceleration_structure",
    "VK_KHR_dynamic_rendering_local_read",
    "VK_KHR_maintenance4",
    "VK_KHR_maintenance5",
    "VK_KHR_maintenance8",
    "VK_KHR_maintenance9",
    "VK_KHR_portability_subset",
    "VK_KHR_relaxed_block_layout",
    "VK_KHR_shader_subgroup_extended_types",
    "VK_KHR_spirv_1_4",
    "VK_KHR_uniform_buffer_standard_layout",
    "VK_KHR_zero_initialize_workgroup_memory",
];

/// Vulkan 1.2 took over its function, but not its capability.
const NEVER_CORE: &str = "VK_EXT_shader_viewport_index_layer";

/// The extensions that a shader can need for themselves.
pub fn wanted<'a>(registry: &Registry<'a>) -> BTreeSet<&'a str> {
    let declarations = registry.list("spirvextensions").chain(registry.list("spirvcapabilities"));
    let enables = declarations.flat_map(|it| it.children());
    enables.filter_map(extension_of).chain(FOR_RULES.iter().copied()).collect()
}

pub fn table(registry: &Registry, wanted: &BTreeSet<&str>) -> String {
    let (mut all, mut open) = (wanted.clone(), Vec::from_iter(wanted.iter().copied()));
    while let Some(name) = open.pop() {
        open.extend(foundation(registry, name).extensions.into_iter().filter(|it| all.insert(it)));
    }
    let row = |name: &str| {
        let mut row = format!("    {} = c\"{name}\"", constant(name));
        let core = registry.core(name).filter(|_| name != NEVER_CORE);
        row.extend(core.map(|minor| format!(" in {minor}")));
        let needs = Vec::from_iter(foundation(registry, name).extensions.into_iter().map(constant));
        if !needs.is_empty() {
            let needs = wrap(needs, "\n         ");
            row += if row.len() + needs.len() < 97 { " " } else { "\n        " };
            row += &format!("[{needs}]");
        }
        row + ";\n"
    };
    format!("extensions! {{\n{}}}\n", String::from_iter(all.into_iter().map(row)))
}

/// One way to meet an extension's dependencies, from Vulkan 1.1 on.
#[derive(Clone)]
pub struct Foundation<'a> {
    pub minor: u32,
    extensions: Vec<&'a str>,
}

/// The way with the oldest Vulkan. A newer one makes its extensions core, so it is the only one
/// needed.
pub fn foundation<'a>(registry: &Registry<'a>, extension: &str) -> Foundation<'a> {
    let mut depends = registry.get(extension).attribute("depends").unwrap_or("VK_VERSION_1_1");
    let not_core =
        |way: &Foundation| way.extensions.iter().filter(|it| registry.core(it).is_none()).count();
    let ways = expression(registry, &mut depends).into_iter();
    ways.min_by_key(|way| (way.minor, not_core(way), way.extensions.len())).unwrap()
}

/// Reads terms with `+` for "and" and `,` for "or", which bind alike, from the left.
fn expression<'a>(registry: &Registry<'a>, text: &mut &'a str) -> Vec<Foundation<'a>> {
    let mut ways = term(registry, text);
    while let Some((sign @ ("+" | ","), rest)) = text.split_at_checked(1) {
        *text = rest;
        let others = term(registry, text);
        if sign == "," {
            ways.extend(others);
        } else {
            let both = |a: &Foundation<'a>, b: &Foundation<'a>| Foundation {
                minor: a.minor.max(b.minor),
                extensions: [&a.extensions[..], &b.extensions].concat(),
            };
            ways = ways.iter().flat_map(|a| others.iter().map(move |b| both(a, b))).collect();
        }
    }
    ways
}

fn term<'a>(registry: &Registry<'a>, text: &mut &'a str) -> Vec<Foundation<'a>> {
    if let Some(inner) = text.strip_prefix('(') {
        *text = inner;
        let ways = expression(registry, text);
        *text = text.strip_prefix(')').unwrap();
        return ways;
    }
    let (name, rest) = text.split_at(text.find(['+', ',', ')']).unwrap_or(text.len()));
    *text = rest;
    let minor = minor_version(name);
    let counts = minor.is_none() && registry.core(name) != Some(1);
    assert!(!counts || registry.get(name).attribute("type") == Some("device"), "{name}");
    let extensions = Vec::from_iter(counts.then_some(name));
    vec![Foundation { minor: minor.unwrap_or(1).max(1), extensions }]
}
