#extension GL_EXT_nonuniform_qualifier : require

layout(set = 0, binding = 0) uniform Frame { uint base; } frame_dyn;
layout(set = 0, binding = 1) buffer Results { uint results[]; };
layout(set = 1, binding = 0) readonly buffer Term { uint value; } terms[];
