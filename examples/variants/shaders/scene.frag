#version 460
#include "limits.glsl"

struct Light {
    vec3 direction;
    vec3 color;
};

layout(binding = 0) uniform Scene {
    Light lights[MAX_LIGHTS];
    float aspect;
} scene;

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 color;

const vec3 EYE = vec3(0.0, 1.2, 5.0);
const vec3 SKY = vec3(0.42, 0.5, 0.64);
const float FLOOR = -1.25;

// The distance from `p` to the shape.
float shape(vec3 p) {
    p.xz *= mat2(0.8, 0.6, -0.6, 0.8);
#if SHAPE == SPHERE
    return length(p) - 1.1;
#elif SHAPE == CUBE
    return length(max(abs(p) - 0.65, 0.0)) - 0.2;
#elif SHAPE == TORUS
    return length(vec2(length(p.xy) - 0.85, p.z)) - 0.36;
#elif SHAPE == GEM
    return (dot(abs(p), vec3(1.0)) - 1.25) * 0.577;
#endif
}

// The share of the light from `direction` that reaches `p`.
float lit(vec3 p, vec3 direction) {
    float share = 1.0;
#if SHADOWS
    for (float t = 0.1; t < 4.0; t += 0.08) share = min(share, 6.0 * shape(p + t * direction) / t);
#endif
    return smoothstep(0.0, 1.0, share);
}

vec3 finish(vec3 normal, vec3 ray, vec3 to_light) {
    float diffuse = max(dot(normal, to_light), 0.0);
    float mirror = max(dot(reflect(ray, normal), to_light), 0.0);
#if FINISH == CLAY
    return vec3(0.75, 0.3, 0.18) * diffuse;
#elif FINISH == GLAZE
    return vec3(0.02, 0.35, 0.45) * diffuse + pow(mirror, 90.0);
#elif FINISH == GOLD
    return vec3(1.0, 0.62, 0.14) * (0.45 * diffuse + 1.5 * pow(mirror, 10.0));
#elif FINISH == TOON
    return vec3(0.8, 0.12, 0.4) * ceil(3.0 * diffuse) / 3.0 + step(0.98, mirror);
#endif
}

void main() {
    vec3 ray = normalize(vec3(screen.x * scene.aspect, -screen.y - 0.75, -2.7));
    float to_floor = ray.y < 0.0 ? min((FLOOR - EYE.y) / ray.y, 1000.0) : 1000.0;
    float t = 0.0;
    for (int i = 0; i < 96 && t < 8.0; i++) t += shape(EYE + t * ray);
    bool on_shape = t < min(to_floor, 8.0);
    t = on_shape ? t : to_floor;

    vec3 p = EYE + t * ray;
    const vec2 e = vec2(0.002, 0.0);
    vec3 normal = normalize(vec3(shape(p + e.xyy), shape(p + e.yxy), shape(p + e.yyx)) - shape(p));
    vec3 sum = 0.08 * SKY;
    for (int i = 0; i < MAX_LIGHTS; i++) {
        vec3 to_light = normalize(scene.lights[i].direction);
        vec3 surface = on_shape ? finish(normal, ray, to_light) : vec3(0.3 * to_light.y);
        sum += surface * scene.lights[i].color * lit(p, to_light);
    }
#if FOG
    sum = mix(SKY, sum, exp(-0.09 * max(t - 4.0, 0.0)));
#endif
    color = vec4(pow(t < 1000.0 ? sum : SKY, vec3(1.0 / 2.2)), 1.0);
}
