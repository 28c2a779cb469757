#version 450

layout(set = 2, binding = 0) buffer Results { float results[]; };

void main() {
    // The results start at zero, which the optimiser does not know.
    float x = results[15] + 2;
    mat4 m = mat4(x, 1, 0, 3, -1, 4, 2, 0, 5, 0, 1, -2, 1, 1, 7, 3);
    vec4 v = vec4(1, 2, 3, 4);
    vec4 four = inverse(m) * (m * v);
    vec3 three = inverse(mat3(m)) * (mat3(m) * v.xyz);
    vec2 two = inverse(mat2(m)) * (mat2(m) * v.xy);
    for (int i = 0; i < 4; i++) results[i] = four[i];
    for (int i = 0; i < 3; i++) results[4 + i] = three[i];
    for (int i = 0; i < 2; i++) results[7 + i] = two[i];
    results[9] = outerProduct(vec3(1, x, 3), vec2(x, 5))[1][2];
}
