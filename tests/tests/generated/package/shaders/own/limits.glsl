#define MAX_LIGHTS (4 * 4)
#define MASK 0xffffffffu
const float tinyStep = -1.0 / 8.0;
const vec3 UP = vec3(0.0, 1.0, 0.0);
const bool FOG = MAX_LIGHTS > 8;
