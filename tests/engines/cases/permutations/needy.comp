#version 460
layout(binding = 0) buffer Results { int results[]; };
void main() { results[0] = 10 * STEP; }
