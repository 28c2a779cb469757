//! Writes what each SPIR-V capability and extension needs.

use std::collections::BTreeMap;

use serde_json::Value;

use super::extensions::foundation;
use super::registry::{Element, Registry, constant, elements, extension_of, minor_version, name};

/// The registry asks only for the extension, but it does nothing without this feature.
const FEATURE_OF_EXTENSION: &[(&str, &str)] = &[
    ("VK_AMD_shader_early_and_late_fragment_tests", "shaderEarlyAndLateFragmentTests"),
    ("VK_EXT_opacity_micromap", "micromap"),
    ("VK_EXT_ray_tracing_invocation_reorder", "rayTracingInvocationReorder"),
    ("VK_HUAWEI_cluster_culling_shader", "clustercullingShader"),
    ("VK_HUAWEI_subpass_shading", "subpassShading"),
    ("VK_KHR_shader_maximal_reconvergence", "shaderMaximalReconvergence"),
    ("VK_KHR_shader_relaxed_extended_instruction", "shaderRelaxedExtendedInstruction"),
    ("VK_KHR_shader_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"),
    ("VK_KHR_shader_terminate_invocation", "shaderTerminateInvocation"),
    ("VK_NV_ray_tracing_invocation_reorder", "rayTracingInvocationReorder"),
];

/// Ways to allow a capability that would turn on a second extension for every shader with it.
const ONLY_IF_DECLARED: &[(&str, &str)] = &[
    ("Float16", "VK_AMD_gpu_shader_half_float"),
    ("FragmentShaderShadingRateInterlockEXT", "VK_NV_shading_rate_image"),
    ("PhysicalStorageBufferAddresses", "VK_EXT_buffer_device_address"),
    ("ShaderViewportIndexLayerEXT", "VK_NV_viewport_array2"),
];

/// Shaders with these run on devices that lack the capabilities which they declare implicitly.
const STAND_ALONE: &[&str] = &[
    "MultiViewport",
    "RayTraversalPrimitiveCullingKHR",
    "ShaderViewportIndexLayerEXT",
    "ShaderViewportMaskNV",
];

/// SPIR-V's grammar has no number for it. Its SPIR-V extension asks for the same.
const UNNUMBERED: &str = "ClusterCullingShadingHUAWEI";

/// One way to allow a declaration.
#[derive(Clone, PartialEq)]
struct Choice<'a> {
    extension: Option<&'a str>,
    rust: String,
}

struct Capability<'a> {
    name: &'a str,
    /// The `<enable>`s of all its names.
    enables: Vec<Element<'a>>,
    grammar: &'a Value,
}

pub fn tables<'a>(registry: &Registry<'a>, grammar: &'a Value) -> String {
    let kinds = grammar["operand_kinds"].as_array().unwrap();
    let known = &kinds.iter().find(|it| it["kind"] == "Capability").unwrap()["enumerants"];
    let mut capabilities = BTreeMap::new();
    for entry in registry.list("spirvcapabilities").filter(|&it| name(it) != UNNUMBERED) {
        let name = name(entry);
        let grammar = known.as_array().unwrap().iter().find(|it| is_called(it, name)).expect(name);
        let number = grammar["value"].as_u64().unwrap();
        let new = Capability { name, enables: Vec::new(), grammar };
        capabilities.entry(number).or_insert(new).enables.extend(elements(entry, "enable"));
    }

    let (mut usual, mut vendors) = (String::new(), String::new());
    for (number, capability) in &capabilities {
        let default = needs(registry, &capabilities, capability, None);
        usual += &row(&number.to_string(), &default, &format!(" // {}", capability.name));
        for declared in strings(&capability.grammar["extensions"]) {
            let own = needs(registry, &capabilities, capability, Some(declared));
            if own != default {
                vendors += &row(&format!("{number}, {declared:?}"), &own, "");
            }
        }
    }
    let extensions = BTreeMap::from_iter(registry.list("spirvextensions").map(|it| (name(it), it)));
    let extensions = String::from_iter(extensions.into_iter().map(|(name, entry)| {
        let choices = choices(&Vec::from_iter(elements(entry, "enable")));
        let minor =
            choices.iter().map(|it| foundation(registry, it.extension.unwrap()).minor).min();
        let version = minor.filter(|&minor| minor > 1).map(|minor| format!("Version(1, {minor})"));
        row(&format!("{name:?}"), &Vec::from_iter(any_of(&choices).into_iter().chain(version)), "")
    }));
    format!(
        "#[rustfmt::skip]\npub static CAPABILITIES: &[(u32, &[Requirement])] = &[\n{usual}];\n\n\
         #[rustfmt::skip]\n\
         pub static VENDOR_CAPABILITIES: &[(u32, &str, &[Requirement])] = &[\n{vendors}];\n\n\
         #[rustfmt::skip]\n\
         pub static SPIRV_EXTENSIONS: &[(&str, &[Requirement])] = &[\n{extensions}];\n"
    )
}

/// What `capability` needs in a module that has the SPIR-V extension `declared`.
fn needs(
    registry: &Registry,
    all: &BTreeMap<u64, Capability>,
    capability: &Capability,
    declared: Option<&str>,
) -> Vec<String> {
    let homes = |spirv: &str| -> Vec<_> {
        let entries = registry.list("spirvextensions").filter(|&it| name(it) == spirv);
        entries.flat_map(|it| it.children()).filter_map(extension_of).collect()
    };
    let mut choices = choices(&capability.enables);
    let is_in =
        |choice: &Choice, homes: &[&str]| choice.extension.is_some_and(|it| homes.contains(&it));
    match declared.map(homes).filter(|homes| choices.iter().any(|it| is_in(it, homes))) {
        Some(homes) => choices.retain(|it| is_in(it, &homes)),
        None => choices.retain(|it| {
            !ONLY_IF_DECLARED.contains(&(capability.name, it.extension.unwrap_or_default()))
        }),
    }
    let mut needs = Vec::from_iter(any_of(&choices));
    for enable in &capability.enables {
        if enable.attribute("member") == Some("subgroupSupportedOperations") {
            let bits = registry.value(enable.attribute("value").unwrap());
            needs.push(format!("SubgroupOperations({bits:#x})"));
        }
    }
    if !STAND_ALONE.contains(&capability.name) {
        for implied in strings(&capability.grammar["capabilities"]) {
            let implied = all.values().find(|it| is_called(it.grammar, implied)).expect(implied);
            for need in self::needs(registry, all, implied, None) {
                if !needs.contains(&need) {
                    needs.push(need);
                }
            }
        }
    }
    needs
}

/// An entry's ways. A version of Vulkan is not one of its own, since it stands in for an extension.
fn choices<'a>(enables: &[Element<'a>]) -> Vec<Choice<'a>> {
    let mut choices = Vec::new();
    for &enable in enables {
        let minor = enable.attribute("requires").and_then(minor_version);
        let extension = match (extension_of(enable), minor) {
            // A feature of a later version, which another line traces to its extension.
            (None, Some(1..)) => enables.iter().find_map(|&it| extension_of(it)),
            (extension, _) => extension,
        };
        let feature = enable.attribute("feature").or_else(|| {
            let beside =
                enables.iter().filter(|it| it.attribute("requires") != Some("VK_VERSION_1_0"));
            let of_the_same =
                |it: &&Element| extension_of(**it).is_none_or(|it| Some(it) == extension);
            let listed = FEATURE_OF_EXTENSION.iter().find(|it| Some(it.0) == extension);
            let named = beside.filter(of_the_same).find_map(|it| it.attribute("feature"));
            extension.and(named.or(listed.map(|it| it.1)))
        });
        let rust = match (feature, extension) {
            (Some(feature), Some(home)) => format!("feature({feature:?}, &{})", constant(home)),
            (Some(feature), None) => format!("core({feature:?}, {})", minor.unwrap()),
            (None, Some(extension)) => format!("Extension(&{})", constant(extension)),
            (None, None) => continue,
        };
        let choice = Choice { extension, rust };
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    let needs_nothing = enables.iter().all(|it| {
        it.attribute("version") == Some("VK_VERSION_1_0")
            || it.attribute("member") == Some("subgroupSupportedOperations")
    });
    assert!(needs_nothing || !choices.is_empty(), "{enables:?} have a new form");
    choices
}

fn any_of(choices: &[Choice]) -> Option<String> {
    let lines = String::from_iter(choices.iter().map(|it| format!("            {},\n", it.rust)));
    match choices {
        [] => None,
        [only] => Some(only.rust.clone()),
        _ => Some(format!("AnyOf(&[\n{lines}        ])")),
    }
}

fn row(key: &str, needs: &[String], comment: &str) -> String {
    let line = format!("    ({key}, &[{}]),{comment}", needs.join(", "));
    if line.len() <= 100 && !line.contains('\n') {
        return line + "\n";
    }
    let lines = String::from_iter(needs.iter().map(|need| format!("        {need},\n")));
    format!("    ({key}, &[{comment}\n{lines}    ]),\n")
}

fn is_called(enumerant: &Value, name: &str) -> bool {
    enumerant["enumerant"] == name || strings(&enumerant["aliases"]).any(|alias| alias == name)
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
