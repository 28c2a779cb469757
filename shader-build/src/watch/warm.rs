//! Has the workers make their symbol tables before a save needs them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use crate::compiler::{Compilers, SymbolTable};
use crate::pipeline::Session;
use crate::plan::{Job, Plan};
use crate::source::{Content, Includes, Loader, Search, SearchPath, Source, scan};
use crate::{Language, Stage};

/// Knows which symbol tables are in use.
#[derive(Default)]
pub struct Warmer {
    /// By shader, so that the table of a half-typed `#version` is forgotten with the next save.
    needs: HashMap<(PathBuf, String), SymbolTable>,
    /// For each table, a job and a tiny shader that make it.
    samples: BTreeMap<SymbolTable, (Job, String)>,
    /// Each is tried once after an update, so a worker that cannot start costs no more than that.
    untried: Vec<SymbolTable>,
}

impl Warmer {
    /// Notes the tables of a plan that has just been built, and may have killed a worker.
    pub fn note(&mut self, plan: &Plan) {
        for (root, unit) in plan.groups.iter().flat_map(|it| it.units.iter().map(|u| (&it.root, u)))
        {
            let is_source = |job: &&Job| job.options.language != Language::Spirv;
            let Some(job) = unit.jobs.first().filter(is_source).filter(|_| !unit.is_constants)
            else {
                continue;
            };
            let path = root.join(&unit.name);
            let content = unit.inline.is_none().then(|| plan.loader.text(&path).ok()?).flatten();
            let Some(text) = unit.inline.as_ref().or(content.as_ref().map(|it| &it.text)) else {
                continue;
            };
            let Some(table) = Compilers::symbol_table(job, text) else { continue };
            self.samples.entry(table.clone()).or_insert_with(|| sample(job, text));
            // Macro calls may compile one file for several targets.
            let rules = format!("{:?} {}", job.options.target, job.options.relaxed);
            self.needs.insert((path, rules), table);
        }
        self.samples.retain(|table, _| self.needs.values().any(|need| need == table));
        self.untried = self.samples.keys().cloned().collect();
    }

    /// Makes one table that no worker has, and says whether there was one.
    pub fn step(&mut self, session: &Session) -> bool {
        self.untried.retain(|table| !session.compilers.is_warm(table));
        let Some(table) = self.untried.pop() else { return false };
        let (job, text) = &self.samples[&table];
        let (loader, folders) = (Loader::default(), SearchPath::default());
        let content = Arc::new(Content::from_text(text.clone()));
        let shader = Source { name: "warm-up".into(), path: PathBuf::new(), content };
        let mut includes = Includes::new(&loader, Search::new("".as_ref(), &folders, None), shader);
        // A real compile will report whatever is wrong.
        _ = session.compilers.compile(job, &mut includes);
        true
    }
}

/// glslang makes the symbols of all stages at once, so any stage will do.
fn sample(like: &Job, text: &str) -> (Job, String) {
    let mut job = like.clone();
    (job.entry, job.stage, job.variant) = (None, Some(Stage::Vertex), Vec::new());
    job.options.defines.clear();
    let version = scan::version(text).filter(|_| job.options.language == Language::Glsl);
    let version = version.map(|version| format!("#version {version}")).unwrap_or_default();
    (job, format!("{version}\nvoid main() {{}}\n"))
}
