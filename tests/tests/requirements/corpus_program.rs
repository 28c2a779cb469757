//! The `main.rs` of the corpus's package: one device for each distinct list of requirements.

mod device;
mod shaders {
    include!("../gen/shaders.rs");
}

use std::collections::HashMap;

use shader_runtime::Requirement::{UnknownCapability, UnknownExtension};
use shader_runtime::ash_038::Error;

fn main() -> headless::Result {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for &shader in shaders::ALL {
        groups.entry(shader.requirements()).or_default().push(shader);
    }
    let gpu = headless::Gpu::with_validation(&[])?;
    let (mut created, mut devices) = (0, 0);
    for (needs, shaders) in &groups {
        let is_unknown = |need| matches!(need, &UnknownCapability(_) | &UnknownExtension(_));
        assert!(!needs.iter().any(is_unknown), "{shaders:?}: {needs:?}");
        match device::features(&gpu, needs) {
            Ok(features) => {
                device::create_modules(&gpu, features, shaders);
                (created, devices) = (created + shaders.len(), devices + 1);
            }
            Err(error @ Error::Unsupported(_)) => {
                shaders.iter().for_each(|shader| println!("{}: {error}", shader.name()));
            }
            Err(error) => return Err(error.into()),
        }
    }
    println!("{created} of {} were created, on {devices} devices", shaders::ALL.len());
    gpu.finish()
}
