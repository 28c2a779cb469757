//! Puts compiled code into the runtime's types, whose slots and names live for ever.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::{LazyLock, Mutex, PoisonError};

use shader_runtime::__private::{Placement, Translated, placement};

use super::news::{Slot, Translation};
use crate::code::Code;

pub(super) fn code(words: Vec<u32>, translations: Vec<Translation>) -> Code {
    Code { words, translations: translations.into_iter().map(translated).collect() }
}

fn translated(translation: Translation) -> (Translated<'static>, String) {
    static TABLES: Interner<[Placement]> = LazyLock::new(Mutex::default);
    let Translation { language, entry_point, slots, source } = translation;
    let slot = |it: &Slot| placement(it.supplied, it.kind, it.group, it.number, name(&it.name));
    let slots = intern(&TABLES, slots.iter().map(slot).collect());
    (Translated { language, entry_point: name(&entry_point), slots, source: "" }, source)
}

fn name(text: &str) -> &'static str {
    static NAMES: Interner<str> = LazyLock::new(Mutex::default);
    intern(&NAMES, text.into())
}

type Interner<T> = LazyLock<Mutex<HashSet<&'static T>>>;

/// Few edits change slots or their names, and each distinct one is kept once.
fn intern<T: ?Sized + Eq + Hash>(known: &Interner<T>, value: Box<T>) -> &'static T {
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    known.get(&*value).copied().unwrap_or_else(|| {
        let value = &*Box::leak(value);
        known.insert(value);
        value
    })
}
