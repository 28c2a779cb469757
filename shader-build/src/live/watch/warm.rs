//! Has the workers make their symbol tables before a save needs them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use crate::compile::SymbolTable;
use crate::driver::Session;
use crate::model::{Language, Stage};
use crate::plan::{Job, Plan, UnitKind};
use crate::source::{Content, Includes, Loader, SearchPath};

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
    pub fn note(&mut self, session: &Session, plan: &Plan) {
        for (root, unit) in plan.groups.iter().flat_map(|it| it.units.iter().map(|u| (&it.root, u)))
        {
            let is_source = |job: &&Job| job.options.language != Language::Spirv;
            let Some(job) =
                unit.jobs.first().filter(is_source).filter(|_| unit.kind == UnitKind::Shader)
            else {
                continue;
            };
            let path = root.join(&unit.name);
            let inline = unit.inline.clone().map(|text| Arc::new(Content::from_text(text)));
            let Some(shader) = inline.or_else(|| plan.loader.text(&path).ok()?) else { continue };
            let Some(table) = session.compilers.symbol_table(job, &shader) else { continue };
            self.samples.entry(table.clone()).or_insert_with(|| sample(job, &shader));
            // Macro calls may compile one file for several targets.
            let rules = format!("{:?} {}", job.options.target, job.options.relaxed);
            self.needs.insert((path, rules), table);
        }
        self.samples.retain(|table, _| self.needs.values().any(|need| need == table));
        self.untried = self.samples.keys().cloned().collect();
    }

    /// Makes one table that no worker has, and says whether there was one.
    pub fn step(&mut self, session: &Session) -> bool {
        self.untried.retain(|table| !session.compilers.bundled.pool.is_warm(table));
        let Some(table) = self.untried.pop() else { return false };
        let (job, text) = &self.samples[&table];
        // A shared compiler is built only for a shader that needs it.
        if !session.compilers.is_at_hand(job) {
            return true;
        }
        let (loader, folders) = (Loader::default(), SearchPath::default());
        let mut includes = Includes::of_text(&loader, &folders, text.clone());
        // A real compile will report whatever is wrong.
        _ = session.compilers.compile(job, &mut includes);
        true
    }
}

/// glslang makes the symbols of all stages at once, so any stage will do.
fn sample(like: &Job, shader: &Content) -> (Job, String) {
    let mut job = like.clone();
    (job.entry, job.stage, job.variant) = (None, Some(Stage::Vertex), Vec::new());
    job.options.defines.clear();
    let version = shader.version().filter(|_| job.options.language == Language::Glsl);
    let version = version.map(|version| format!("#version {version}")).unwrap_or_default();
    (job, format!("{version}\nvoid main() {{}}\n"))
}
