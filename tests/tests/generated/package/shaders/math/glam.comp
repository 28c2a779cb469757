#version 450
#include "blocks.glsl"
