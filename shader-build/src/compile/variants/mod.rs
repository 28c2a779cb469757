//! The macros that a variant is compiled with.
//!
//! Two habits would silently give every variant the same code. `#ifdef SKINNED` holds when `SKINNED` is
//! 0, so a `false` is left undefined where that is tested. `#if QUALITY == HIGH` always holds when
//! nothing defines the words, so they get numbers where they are compared. Where the directives alone do
//! not settle either, the preprocessor is asked what it reaches.

mod order;
mod sites;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::marked::{MarkedSources, Reached};
use crate::model::{Diagnostic, VariantValue};
use crate::plan::Job;
use crate::source::Includes;
use crate::support::text::find_word;
use order::in_one_order;
use sites::MacroSite;

pub(super) type Defines = BTreeMap<String, String>;

/// Gives the preprocessor's text for some sources under some defines.
pub(super) type PreprocessWith<'a> =
    &'a dyn Fn(Defines, &mut Includes) -> Result<String, Vec<Diagnostic>>;

/// The defines of the settings and of the variant.
pub(super) fn defines(
    job: &Job,
    includes: &mut Includes,
    preprocess: PreprocessWith,
) -> Result<Defines, Vec<Diagnostic>> {
    let is_false = |(_, value): &&(String, VariantValue)| *value == VariantValue::Bool(false);
    // The defines of a preset are among the settings'.
    if job.variant.iter().all(|(_, value)| matches!(value, VariantValue::Preset(_))) {
        return Ok(job.options.defines.clone());
    }
    includes.resolve_all()?;
    let sites = sites::of(includes);
    let axes = job.variant_words.chunk_by(|a, b| a.0 == b.0).map(|values| {
        let (name, words) = (&*values[0].0, Vec::from_iter(values.iter().map(|(_, word)| word)));
        let names = words.iter().map(|word| word.as_str()).chain([name]);
        WordAxis { name, related: sites::related(names, &sites, &job.options.defines), words }
    });
    let variant = VariantMacros { job, includes, sites: &sites, axes: axes.collect(), preprocess };

    let false_axes = job.variant.iter().filter(is_false).map(|(axis, _)| axis.as_str());
    let undefined = false_axes.filter(|axis| variant.is_tested_beyond_its_default(axis)).collect();
    let is_numbered = |axis: &&WordAxis| {
        !variant.is_in_doubt(axis) && sites.iter().any(|site| axis.is_compared_at(site))
    };
    let numbered = variant.axes.iter().filter(is_numbered).map(|axis| axis.name).collect();
    let mut decision = Decision { undefined, numbered };
    if decision.undefined.iter().any(|axis| variant.is_more_than_tested(axis))
        || variant.axes.iter().any(|axis| variant.is_in_doubt(axis))
    {
        decision = variant.ask_preprocessor(decision)?;
    }
    Ok(variant.defines(&decision)?)
}

#[derive(Clone)]
struct Decision<'a> {
    /// The axes whose `false` is no macro, and not 0.
    undefined: BTreeSet<&'a str>,
    /// The axes whose words get numbers.
    numbered: BTreeSet<&'a str>,
}

/// An axis whose values are identifiers.
struct WordAxis<'a> {
    name: &'a str,
    words: Vec<&'a String>,
    /// The axis, its words, and the macros that may expand to them.
    related: HashSet<&'a str>,
}

impl WordAxis<'_> {
    fn has_word(&self, token: &str) -> bool {
        self.words.iter().any(|word| *word == token)
    }

    /// Whether `site` compares the axis by its own name or a word's.
    fn is_compared_at(&self, site: &MacroSite) -> bool {
        let expression = site.expression();
        let (names_axis, names_word) =
            (expression.contains(&self.name), expression.iter().any(|it| self.has_word(it)));
        match site.is_define() {
            true => {
                names_axis
                    && names_word
                    && expression.iter().any(|it| matches!(*it, "=" | "<" | ">"))
            }
            false => names_axis || names_word,
        }
    }

    fn is_defined_at(&self, site: &MacroSite) -> bool {
        site.is_define() && self.has_word(site.directive.argument(0))
    }
}

/// A site that the preprocessor reached, by its index. A conditional comes with its expanded expression.
type Event = (usize, Vec<String>);

struct VariantMacros<'a> {
    job: &'a Job,
    includes: &'a Includes<'a>,
    sites: &'a [MacroSite<'a>],
    axes: Vec<WordAxis<'a>>,
    preprocess: PreprocessWith<'a>,
}

impl<'a> VariantMacros<'a> {
    /// Whether anything asks if `axis` is defined, but for an `#ifndef` right before its only `#define`.
    fn is_tested_beyond_its_default(&self, axis: &str) -> bool {
        let mut relevant = self
            .sites
            .iter()
            .enumerate()
            .filter(|(_, it)| it.asks_if_defined(axis) || it.defines(axis));
        match [relevant.next(), relevant.next(), relevant.next()] {
            [Some((first, test)), Some((second, define)), None]
                if second == first + 1
                    && test.opens_plain_default(axis)
                    && define.defines(axis) =>
            {
                false
            }
            _ => self.sites.iter().any(|site| site.asks_if_defined(axis)),
        }
    }

    /// Whether `axis` stands anywhere but in conditionals, to which an undefined macro is 0.
    fn is_more_than_tested(&self, axis: &str) -> bool {
        let tests = self.sites.iter().filter(|site| !site.is_define());
        let tested =
            tests.flat_map(|it| &it.directive.arguments).filter(|it| it.text == axis).count();
        let texts = self
            .includes
            .sources
            .iter()
            .map(|source| &source.content.text)
            .chain(self.job.options.defines.values());
        texts.flat_map(|text| find_word(text, axis)).count() != tested
    }

    /// Whether it takes the preprocessor to tell if `axis` is compared, or who defines its words.
    fn is_in_doubt(&self, axis: &WordAxis) -> bool {
        let defines = || self.sites.iter().filter(|site| site.is_define());
        let is_tested = |site: &MacroSite| {
            !site.is_define() && site.expression().iter().any(|it| axis.related.contains(it))
        };
        let is_indirect = axis.related.len() > axis.words.len() + 1
            || defines().any(|site| site.directive.mentions("#"));
        let has_own_words = defines().any(|site| axis.is_defined_at(site));
        self.sites.iter().any(|site| is_tested(site) || axis.is_compared_at(site))
            && (is_indirect || has_own_words)
    }

    fn defines(&self, decision: &Decision) -> Result<Defines, Diagnostic> {
        let mut defines = self.job.options.defines.clone();
        for (axis, value) in &self.job.variant {
            match value {
                VariantValue::Preset(_) => continue,
                _ if decision.undefined.contains(&**axis) => defines.remove(axis),
                VariantValue::Bool(flag) => {
                    defines.insert(axis.clone(), u8::from(*flag).to_string())
                }
                value => defines.insert(axis.clone(), value.to_string()),
            };
        }
        let (mut unnumbered, mut order_matters) = (Vec::new(), false);
        for axis in self.axes.iter().filter(|axis| decision.numbered.contains(axis.name)) {
            unnumbered.push(self.open_words(axis, &[])?);
            order_matters |= self.sites.iter().any(|site| {
                let expression = site.expression();
                expression.iter().any(|it| matches!(*it, "<" | ">"))
                    && expression.iter().any(|it| axis.related.contains(it))
            });
        }
        // From 1, so that a misspelt word, which counts as 0, equals none of them.
        let numbers = in_one_order(unnumbered, order_matters)?.into_iter().zip(1_u32..);
        defines.extend(numbers.map(|(word, number)| (word.clone(), number.to_string())));
        Ok(defines)
    }

    /// The words of a compared axis that neither the settings nor `events` define: all of them, or none.
    fn open_words(
        &self,
        axis: &WordAxis<'a>,
        events: &[Event],
    ) -> Result<Vec<&'a String>, Diagnostic> {
        let is_own = |word: &&String| {
            self.job.options.defines.contains_key(*word)
                || events.iter().any(|it| self.sites[it.0].defines(word))
        };
        let (own, open): (Vec<_>, Vec<_>) = axis.words.iter().copied().partition(is_own);
        let (Some(own), Some(open)) = (own.first(), open.first()) else { return Ok(open) };
        // Our numbers could equal theirs.
        let message =
            format!("of the values of `{}`, `{own}` is a macro and `{open}` is not", axis.name);
        Err(Diagnostic::error(message).about(*own).with_help("define all of them, or none"))
    }

    /// Goes through the sources as the preprocessor does, and changes `decision` wherever it proves wrong.
    /// Each change can lead the preprocessor elsewhere, so it then starts again.
    fn ask_preprocessor(
        &self,
        mut decision: Decision<'a>,
    ) -> Result<Decision<'a>, Vec<Diagnostic>> {
        let mut events = match self.events(&decision) {
            Ok(events) => events,
            // Words without numbers are all equal, which can lead into a branch that is broken.
            Err(errors) => {
                let lacks_words = |axis: &&WordAxis| {
                    self.is_in_doubt(axis) && !self.sites.iter().any(|it| axis.is_defined_at(it))
                };
                let count = decision.numbered.len();
                decision
                    .numbered
                    .extend(self.axes.iter().filter(lacks_words).map(|axis| axis.name));
                if decision.numbered.len() == count {
                    return Err(errors);
                } else {
                    self.events(&decision)?
                }
            }
        };
        let (mut settled, mut at) = (BTreeSet::new(), 0);
        while let Some((site, expanded)) = events.get(at) {
            let defined =
                decision.undefined.iter().copied().find(|axis| self.sites[*site].defines(axis));
            let compared = self.axes.iter().find(|axis| {
                !decision.numbered.contains(axis.name)
                    && expanded.iter().any(|it| axis.has_word(it))
            });
            at += 1;
            if let Some(axis) = defined.filter(|axis| settled.insert(*axis)) {
                let mut as_zero = decision.clone();
                as_zero.undefined.remove(axis);
                // A `#define` that is reached whether or not the axis has a value is no default.
                let is_default =
                    |events: &Vec<Event>| events.iter().all(|it| !self.sites[it.0].defines(axis));
                let retried =
                    self.needs_zero(axis, &events[..at]).then(|| self.events(&as_zero).ok());
                if let Some(retried) = retried.flatten().filter(is_default) {
                    (decision, events, at) = (as_zero, retried, 0);
                }
            } else if let Some(axis) = compared {
                if self.open_words(axis, &events)?.is_empty() {
                    return Err(self.compared_too_early(axis, *site).into());
                }
                decision.numbered.insert(axis.name);
                (events, at) = (self.events(&decision)?, 0);
            }
        }

        let reached: HashSet<usize> = events.iter().map(|it| it.0).collect();
        decision.undefined.retain(|axis| {
            settled.contains(axis) || reached.iter().any(|it| self.sites[*it].asks_if_defined(axis))
        });
        // Code may count on the numbers in a variant that skips the comparison.
        for axis in &self.axes {
            let counts = |(index, site): (usize, &MacroSite)| {
                axis.is_compared_at(site) && (site.is_define() || !reached.contains(&index))
            };
            let has_own_word = reached.iter().any(|it| axis.is_defined_at(&self.sites[*it]));
            let is_compared = self.sites.iter().any(|site| axis.is_compared_at(site));
            if has_own_word && is_compared {
                self.open_words(axis, &events)?;
            } else if self.sites.iter().enumerate().any(counts) {
                decision.numbered.insert(axis.name);
            }
        }
        Ok(decision)
    }

    /// Whether `axis` should be 0, given the `events` up to its default. A default of 0 can be left to
    /// apply, which keeps right any other test of whether the axis is defined.
    fn needs_zero(&self, axis: &str, events: &[Event]) -> bool {
        let mut sites = events.iter().rev().map(|it| &self.sites[it.0]);
        let is_zero = sites
            .next()
            .is_some_and(|default| matches!(default.expression()[..], ["0"] | ["(", "0", ")"]));
        let tests: Vec<_> = sites.filter(|site| site.asks_if_defined(axis)).collect();
        !is_zero || matches!(tests[..], [only] if only.opens_plain_default(axis))
    }

    fn compared_too_early(&self, axis: &WordAxis, site: usize) -> Diagnostic {
        let MacroSite { place, directive, .. } = &self.sites[site];
        Diagnostic::error(format!(
            "`{}` is compared here, where its values are no numbers",
            axis.name
        ))
        .in_file(&self.includes.sources[place.source].name)
        .at(directive.line, None)
        .with_help("define them as numbers before this line, or not at all")
    }

    fn events(&self, decision: &Decision) -> Result<Vec<Event>, Vec<Diagnostic>> {
        const END: &str = ";";
        let is_relevant = |name: &str| {
            self.job.variant.iter().any(|(axis, _)| axis == name)
                || self.axes.iter().any(|axis| axis.related.contains(name))
        };
        let (mut marked, mut marks) = (MarkedSources::new(self.includes), Vec::new());
        for (index, site) in self.sites.iter().enumerate() {
            if site.directive.arguments.iter().any(|token| is_relevant(&token.text)) {
                let expression = if site.is_define() { Vec::new() } else { site.expression() };
                marked.mark(site.place, &format!("{} {END}", expression.join(" ")));
                marks.push(index);
            }
        }
        // A decision that is still wrong may lead to an `#error`. The compile reports one that is meant.
        for (index, source) in self.includes.sources.iter().enumerate() {
            source
                .content
                .directives_named("error")
                .for_each(|it| marked.replace(index, it.span.clone(), String::new()));
        }
        let defines = self.defines(decision)?;
        let reached =
            marked.run_or_explain(&|includes| (self.preprocess)(defines.clone(), includes))?;
        let event = |Reached { mark, tokens }| {
            Some((marks[mark?], tokens.into_iter().take_while(|it| it != END).collect()))
        };
        Ok(reached.into_iter().filter_map(event).collect())
    }
}
