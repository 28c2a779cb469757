#version 450
// Ripples from three drops. Change something and save while the program runs.

const vec3 DEEP = vec3(0.0, 0.02, 0.08);
const vec3 CREST = vec3(0.1, 0.65, 0.8);
const int DROPS = 3;

// The Rust has this layout, so a change here needs a rebuild.
layout(set = 0, binding = 0) uniform Frame {
    vec2 size;
    float seconds;
} frame;

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 color;

void main() {
    vec2 point = screen * vec2(frame.size.x / frame.size.y, 1.0);
    float height = 0.0;
    for (int drop = 0; drop < DROPS; drop++) {
        float angle = 6.2832 * float(drop) / float(DROPS) + 0.2 * frame.seconds;
        float away = distance(point, 0.55 * vec2(cos(angle), sin(angle)));
        height += sin(28.0 * away - 3.0 * frame.seconds) / (1.0 + 2.0 * away);
    }
    color = vec4(mix(DEEP, CREST, smoothstep(-0.4, 1.3, height)), 1.0);
}
