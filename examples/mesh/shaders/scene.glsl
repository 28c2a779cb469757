layout(set = 0, binding = 0) uniform Scene {
    mat4 view_projection;
    vec3 eye;
    vec3 to_sun;
    float gloss;
} scene;
