#version 450

layout(constant_id = 4) const float GAIN = 1.0;
layout(push_constant) uniform Values { layout(offset = 16) float bias; };
layout(binding = 0) uniform Step { float step_size; vec4 spare[15]; };
layout(binding = 1) uniform sampler2D ramp;
layout(binding = 2) readonly buffer Rows { uint row; vec3 rows[]; } parts[2];
layout(set = 2, binding = 0) buffer Results { float results[]; };

void main() {
    results[0] = GAIN * bias;
    results[1] = step_size;
    results[2] = textureSize(ramp, 0).x;
    results[3] = parts[0].rows[parts[0].row].z;
    results[4] = parts[1].rows.length();
}
