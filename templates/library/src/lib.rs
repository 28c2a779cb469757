//! A compute shader that multiplies a buffer of numbers, for any graphics API.

/// The SPIR-V and the types of all that is in `shaders/`.
pub mod shaders {
    shader_runtime::include_generated!();
}

use shaders::scale_comp::{Push, SHADER};

/// The push constants and the workgroup counts that multiply `count` numbers by `factor`.
pub fn scale(count: u32, factor: f32) -> (Push, [u32; 3]) {
    (Push::new(count, factor), SHADER.dispatch_count([count, 1, 1]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_number_is_covered() {
        let (push, workgroups) = super::scale(100, 2.0);
        assert_eq!((push.count, workgroups), (100, [2, 1, 1]));
    }
}
