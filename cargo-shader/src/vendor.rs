//! `cargo shader vendor`.

use std::num::NonZero;
use std::sync::Arc;

use shader_build::Diagnostic;
use shader_build::internal::{Change, Vendoring};

use crate::arguments::Packages;
use crate::console::{Console, count};
use crate::{Failure, work};

pub fn run(
    packages: &Packages,
    jobs: Option<NonZero<usize>>,
    check: bool,
    force: bool,
    console: &Arc<Console>,
) -> Result<(), Failure> {
    let mut works = work::in_packages(packages, None)?;
    // A workspace mixes libraries that vendor with programs that do not.
    let is_vendored = |work: &work::Work| {
        work.files
            .iter()
            .chain(&work.macro_calls)
            .any(|(package, _)| package.root.join(package.settings.vendor_dir()).is_dir())
    };
    if packages.package.is_empty() && works.iter().any(is_vendored) {
        works.retain(is_vendored);
    }
    let session = work::session(jobs, console);
    let mut errors = Vec::new();
    for work in works {
        let wanted = [work.files, work.macro_calls].concat();
        let vendoring = match Vendoring::prepare(&session, &wanted, force, &|done, total, name| {
            console.progress(done, total, name)
        }) {
            Ok(vendoring) => vendoring,
            Err(found) => {
                errors.extend(found);
                continue;
            }
        };
        console.report(&vendoring.warnings);
        if vendoring.changes.is_empty() {
            console.status(format!("{}: the vendored shaders are up to date", work.name));
        } else if check {
            let needed = vendoring.changes.iter().filter(|change| !change.is_optional);
            errors.extend(needed.clone().flat_map(|change| out_of_date(change, &work.name)));
            if needed.count() == 0 {
                console.status(format!(
                    "{}: the vendored shaders are up to date; compiling verified {}, which \
                     `cargo shader vendor` would seal for this release",
                    work.name,
                    count(vendoring.changes.len(), "file")
                ));
            }
        } else if let Err(error) = vendoring.apply() {
            errors.push(error);
        } else {
            for corrected in vendoring.changes.iter().flat_map(|change| &change.corrected) {
                console.status(format!("{}: {corrected}", work.name));
            }
            console.status(format!(
                "{}: changed {} in {}",
                work.name,
                count(vendoring.changes.len(), "file"),
                vendoring.folder.display()
            ));
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
}

/// An error for each cause of a change.
fn out_of_date(change: &Change, package: &str) -> Vec<Diagnostic> {
    let state = if change.content.is_some() { "is out of date" } else { "is no longer needed" };
    let error = |cause: &str| {
        Diagnostic::error(format!("{} {state}{cause}", change.path.display()))
            .with_help(format!("run `cargo shader vendor -p {package}`"))
    };
    let causes = change.cause.iter().chain(&change.corrected);
    let errors: Vec<_> = causes.map(|cause| error(&format!(": {cause}"))).collect();
    if errors.is_empty() { vec![error("")] } else { errors }
}
