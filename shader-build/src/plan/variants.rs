//! Expands a shader's axes into its variants.

use std::collections::BTreeMap;

use crate::model::{Diagnostic, PRESET_AXIS, Variant, VariantValue};
use crate::settings::Layer;
use crate::support::limits;

/// Every combination that is not ruled out, the last axis changing fastest.
pub(super) fn expand(layer: &Layer) -> Result<Vec<Variant>, Diagnostic> {
    let axes = &axes(layer)?;
    let mut exclusions = layer.plan.exclude_variants.clone().unwrap_or_default();
    for (axis, value) in exclusions.iter_mut().flatten().filter(|_| !presets(layer).is_empty()) {
        if axis == PRESET_AXIS {
            *value = VariantValue::Preset(value.to_string());
        }
    }
    let limit = layer.plan.max_variants.map_or(limits::VARIANTS, u64::from);
    let count =
        axes.iter().fold(1_u64, |count, (_, values)| count.saturating_mul(values.len() as u64));
    if count > limit {
        let count = if count == u64::MAX { "too many".to_owned() } else { count.to_string() };
        let error = Diagnostic::error(format!(
            "the variants make {count} combinations, and the limit is {limit}"
        ));
        return Err(
            error.with_help("raise `max-variants`, or turn an axis into a specialization constant")
        );
    }
    for (axis, value) in exclusions.iter().flatten().filter(|_| !axes.is_empty()) {
        if !axes.iter().any(|(name, values)| name == axis && values.contains(value)) {
            let message = format!(
                "`exclude-variants` names {axis} = {value}, which is not among the variants"
            );
            return Err(Diagnostic::error(message));
        }
    }

    let mut variants = vec![Variant::new()];
    for (axis, values) in axes {
        let extend = |variant: &Variant, value: &VariantValue| {
            [&variant[..], &[(axis.clone(), value.clone())]].concat()
        };
        variants = variants
            .iter()
            .flat_map(|variant| values.iter().map(|value| extend(variant, value)))
            .collect();
    }
    let is_excluded = |variant: &Variant| {
        exclusions.iter().any(|rule| rule.iter().all(|value| variant.contains(value)))
    };
    variants.retain(|variant| !is_excluded(variant));
    if variants.is_empty() {
        return Err(Diagnostic::error("`exclude-variants` rules out every combination"));
    }
    Ok(variants)
}

pub(super) fn presets(layer: &Layer) -> &[(String, BTreeMap<String, String>)] {
    layer.plan.presets.as_deref().unwrap_or_default()
}

/// The presets, if there are any, and then the axes of `variants`.
fn axes(layer: &Layer) -> Result<Vec<(String, Vec<VariantValue>)>, Diagnostic> {
    let (mut axes, presets) = (layer.plan.variants.clone().unwrap_or_default(), presets(layer));
    if presets.is_empty() {
        return Ok(axes);
    }
    let is_taken =
        |axis: &str| axis == PRESET_AXIS || presets.iter().any(|it| it.1.contains_key(axis));
    if let Some((axis, _)) = axes.iter().find(|(axis, _)| is_taken(axis)) {
        let error = Diagnostic::error(format!("both `variants` and `presets` set `{axis}`"));
        return Err(error.with_help("leave it to one of them"));
    }
    let names = presets.iter().map(|(name, _)| VariantValue::Preset(name.clone()));
    axes.insert(0, (PRESET_AXIS.into(), names.collect()));
    Ok(axes)
}

/// The macros that differ between variants.
pub(super) fn macros(layer: &Layer) -> impl Iterator<Item = &str> {
    let axes = layer.plan.variants.iter().flatten().map(|(axis, _)| axis);
    axes.chain(presets(layer).iter().flat_map(|(_, defines)| defines.keys())).map(String::as_str)
}

/// Each word of each axis, after the axis's name.
pub(super) fn words(layer: &Layer) -> Vec<(String, String)> {
    let mut words = Vec::new();
    for (axis, values) in layer.plan.variants.iter().flatten() {
        let is_word = |value: &&VariantValue| matches!(value, VariantValue::Word(_));
        words.extend(values.iter().filter(is_word).map(|word| (axis.clone(), word.to_string())));
    }
    words
}

/// `SKINNED = true, QUALITY = LOW`.
pub(crate) fn describe(variant: &Variant) -> String {
    variant.iter().map(|(axis, value)| format!("{axis} = {value}")).collect::<Vec<_>>().join(", ")
}
