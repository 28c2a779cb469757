// Rust sees this as `shaders::limits::MAX_LIGHTS`.
#define MAX_LIGHTS 3
