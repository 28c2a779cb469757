#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { float value; };
void main() {
    value = value * 2.0;
}
