use shader_build::{Builder, Optimize};

fn main() {
    Builder::new().debug_info(true).build();
    Builder::new().optimize(Optimize::Performance).output("optimized.rs").build();
}
