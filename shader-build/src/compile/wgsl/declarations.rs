//! Finds where WGSL declares a name, for errors that know only the name.

use shader_worker::wgsl_text::{items, reached, tokens};

use crate::source::{Includes, Mention};

/// A global declaration, or else the parameter or member that is nearest to the function `entry`.
pub(crate) fn of(subject: &str, entry: &str, includes: &Includes) -> Option<Mention> {
    let name = subject.split('[').next()?.rsplit('.').next()?;
    let tokens = Vec::from_iter(includes.sources.iter().map(|it| tokens(&it.content.text)));
    let (sources, items): (Vec<_>, Vec<_>) = (tokens.iter().enumerate())
        .flat_map(|(source, tokens)| items(tokens).into_iter().map(move |item| (source, item)))
        .unzip();
    let global = |index: usize| {
        let item = Some(&items[index]).filter(|it| it.name() == name && it.keyword != "fn")?;
        Some(Mention { source: sources[index], offset: item.tokens[item.name_at?].start })
    };
    let inner = |index: usize| {
        let mut pairs = items[index].tokens.array_windows();
        let [found, _] = pairs.find(|[word, after]| (word.text, after.text) == (name, ":"))?;
        Some(Mention { source: sources[index], offset: found.start })
    };
    let global = (0..items.len()).find_map(global);
    global.or_else(|| reached(&items, &|it| it.name() == entry).into_iter().find_map(inner))
}
