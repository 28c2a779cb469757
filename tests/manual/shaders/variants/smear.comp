#version 460
layout(binding = 0) buffer Step { vec2 direction; };
void main() { direction = DIR; }
