// A lens is drawn twice: with FILTER it multiplies what lies behind, and without it adds its reflections.

in vec3 camera_position;
in vec3 camera_normal;
in vec2 lens_position;

uniform vec3 mirror;
#ifdef FILTER
uniform vec4 top;     // What passes there, and its height.
uniform vec4 bottom;
#endif

layout(location = 0) out vec4 added;
layout(location = 1) out vec4 passed;

// Both surfaces together, through a coating that leaves a green trace.
const vec3 COATED = vec3(0.012, 0.017, 0.016);

void main() {
    vec3 view = -normalize(camera_position);
    vec3 normal = normalize(camera_normal);
    float glancing = 0.6 * grazing(abs(dot(normal, view)));
#ifdef FILTER
    vec3 tint = mix(bottom.rgb, top.rgb, smoothstep(bottom.a, top.a, lens_position.y)) * (1.0 - glancing);
    // The alphas are knocked out to mark where each lens shows.
    added = stored(tint, step(0.0, lens_position.x));
    passed = stored(tint, step(lens_position.x, 0.0));
#else
    vec3 light = mix(COATED + mirror, vec3(1.0), glancing) * room(reflect(-view, normal), 0.1);
    added = stored(min(light, light_colour + 0.2 * light) / HEADROOM, 0.0);
    passed = vec4(0.0);
#endif
}
