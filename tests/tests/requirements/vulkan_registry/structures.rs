//! Writes where each feature and property lies in its structure.

use std::collections::BTreeSet;

use super::registry::{Element, Registry, constant, elements, name};
use super::wrap;

/// Provisional, and its structure has grown between revisions, so no size is safe to hand a driver.
const UNSTABLE: &str = "VK_AMDX_shader_enqueue";

/// The structures with the properties that rules ask about, and their extensions.
const PROPERTIES: &[(&str, Option<&str>)] = &[
    ("VkPhysicalDeviceSubgroupProperties", None),
    ("VkPhysicalDeviceFloatControlsProperties", Some("VK_KHR_shader_float_controls")),
    ("VkPhysicalDeviceTransformFeedbackPropertiesEXT", Some("VK_EXT_transform_feedback")),
    ("VkPhysicalDeviceCooperativeMatrixPropertiesKHR", Some("VK_KHR_cooperative_matrix")),
    ("VkPhysicalDeviceCooperativeMatrixPropertiesNV", Some("VK_NV_cooperative_matrix")),
    ("VkPhysicalDeviceCooperativeVectorPropertiesNV", Some("VK_NV_cooperative_vector")),
    (
        "VkPhysicalDeviceComputeShaderDerivativesPropertiesKHR",
        Some("VK_KHR_compute_shader_derivatives"),
    ),
];

pub fn tables(registry: &Registry, wanted: &BTreeSet<&str>) -> String {
    // It holds the features of Vulkan 1.0 as one member.
    let head = s_type(registry, registry.get("VkPhysicalDeviceFeatures2"));
    let mut versions = row(None, head, &words(registry.get("VkPhysicalDeviceFeatures")));
    for minor in 1..=3 {
        let structure = registry.get(&format!("VkPhysicalDeviceVulkan1{minor}Features"));
        versions += &row(None, s_type(registry, structure), &words(structure));
    }
    let mut features = String::new();
    for &extension in wanted.iter().filter(|&&it| it != UNSTABLE) {
        for structure in feature_structures(registry, extension) {
            assert!(members(structure).all(|it| it.0 == "VkBool32"), "{}", name(structure));
            features += &row(Some(extension), s_type(registry, structure), &words(structure));
        }
    }
    let properties = String::from_iter(PROPERTIES.iter().map(|&(structure, extension)| {
        let structure = registry.get(structure);
        row(extension, s_type(registry, structure), &words(structure))
    }));
    let table =
        |name, rows| format!("#[rustfmt::skip]\npub static {name}: &[Row] = &[\n{rows}];\n");
    [table("VERSIONS", versions), table("FEATURES", features), table("PROPERTIES", properties)]
        .join("\n")
}

fn feature_structures<'a>(registry: &Registry<'a>, extension: &str) -> Vec<Element<'a>> {
    if extension == "VK_KHR_shader_draw_parameters" {
        // Only Vulkan 1.1 gave it a feature.
        return vec![registry.get("VkPhysicalDeviceShaderDrawParametersFeatures")];
    }
    let types = elements(registry.get(extension), "require").flat_map(|it| elements(it, "type"));
    let mut structures = Vec::from_iter(types.filter_map(|it| registry.find(name(it))));
    structures.retain(|it| {
        it.attribute("structextends").is_some_and(|all| all.contains("VkPhysicalDeviceFeatures2"))
    });
    structures.dedup();
    structures
}

fn s_type(registry: &Registry, structure: Element) -> u32 {
    registry.value(elements(structure, "member").next().unwrap().attribute("values").unwrap())
}

/// The type and name of each member after the header.
fn members(structure: Element<'_>) -> impl Iterator<Item = (&str, &str)> {
    let all = elements(structure, "member").map(|member| {
        let text = |tag| elements(member, tag).next().unwrap();
        assert!(!text("name").tail().is_some_and(|it| it.contains('[')), "an array");
        (text("type").text().unwrap(), text("name").text().unwrap())
    });
    all.filter(|it| !matches!(it.1, "sType" | "pNext"))
}

/// A name for each 32 bits after the header.
fn words(structure: Element<'_>) -> Vec<&str> {
    let mut words = Vec::new();
    for (type_name, name) in members(structure) {
        match type_name {
            // With no padding before it, its place is the same on every platform.
            "VkDeviceSize" if words.len() % 2 == 0 => words.extend(["_", "_"]),
            "VkBool32" | "uint32_t" | "VkShaderStageFlags" | "VkSubgroupFeatureFlags" => {
                words.push(name);
            }
            "VkShaderFloatControlsIndependence" => words.push(name),
            _ => panic!("the place of {name} is not known"),
        }
    }
    words
}

fn row(extension: Option<&str>, s_type: u32, words: &[&str]) -> String {
    let extension = extension.map_or("None".into(), |it| format!("Some(&{})", constant(it)));
    let (start, words) = (format!("    Row({extension}, {s_type},"), wrap(words, " \\\n         "));
    let gap = if start.len() + words.len() < 96 { " " } else { "\n        " };
    format!("{start}{gap}\"{words}\"),\n")
}
