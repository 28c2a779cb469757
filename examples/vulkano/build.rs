fn main() {
    shader_build::build();
}
