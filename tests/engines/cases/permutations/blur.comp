#version 460
layout(binding = 0) buffer Results { int results[]; };
#ifndef BIAS
#define BIAS 0
#endif
void main() {
    // The axis is no macro, so its name is free.
    int preset = BIAS + DIR.x + 10 * DIR.y;
#ifdef WIDE
    preset *= 2;
#endif
    results[0] = preset;
}
