#version 460
layout(binding = 0) buffer Results { int results[]; };
#ifndef OFFSET
#define OFFSET 0
#endif
void main() { results[0] = 1 + OFFSET; }
