#define MAX_LIGHTS (4 * 4)
const vec3 SKY = vec3(0.25, 0.5, 1.0);
