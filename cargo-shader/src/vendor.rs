//! `cargo shader vendor`.

use std::num::NonZero;

use shader_build::Diagnostic;
use shader_build::internal::Vendoring;

use crate::arguments::Packages;
use crate::console::{Console, count};
use crate::{Failure, work};

pub fn run(
    packages: &Packages,
    jobs: Option<NonZero<usize>>,
    check: bool,
    force: bool,
    console: &Console,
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
    let session = work::session(jobs);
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
            errors.extend(vendoring.changes.iter().map(|change| {
                let cause =
                    change.cause.as_ref().map_or(String::new(), |cause| format!(": {cause}"));
                let state =
                    if change.content.is_some() { "is out of date" } else { "is no longer needed" };
                Diagnostic::error(format!("{} {state}{cause}", change.path.display()))
                    .with_help(format!("run `cargo shader vendor -p {}`", work.name))
            }));
        } else if let Err(error) = vendoring.apply() {
            errors.push(error);
        } else {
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
