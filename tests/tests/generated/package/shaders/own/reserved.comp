#version 450
layout(local_size_x = 1) in;
struct Vertex { float x; };
struct Set0 { float x; };
struct R { float x; };
struct FIELDS { float x; };
layout(constant_id = 0) const float DEFAULT = 1.0 / 0.0;
layout(set = 0, binding = 0) buffer Push { Vertex rt; Set0 visitor; R new; FIELDS other; } visitor;
layout(set = 0, binding = 1) buffer Specialization { float x; } rt;
layout(push_constant) uniform Real { float x; } real;
void main() { rt.x = real.x * DEFAULT; }
