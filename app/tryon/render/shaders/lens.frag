// A lens filters what lies behind it and reflects the room.

in vec4 in_room_and_window;
in vec2 height_and_glancing;

uniform sampler2D furniture;
uniform vec3 top;  // The share of light that passes there.
uniform vec3 bottom;
uniform vec3 reflectance;

layout(location = 0) out vec4 added;
layout(location = 1) out vec4 blocked;

// However good its coating, a lens shows a window, in the green that the coating leaves.
const vec3 FAINTEST_GLINT = vec3(0.022, 0.038, 0.038);

void main() {
    float glancing = height_and_glancing.y;
    vec3 passed = mix(bottom, top, smoothstep(0.0, 0.85, height_and_glancing.x)) * (1.0 - glancing);

    // Two panes, brighter towards the sky.
    vec2 window = in_room_and_window.zw;
    float daylight = bar(abs(window.x) - 0.15, 0.135, 14.0) * bar(window.y, 0.26, 7.0) * (0.8 + 1.6 * window.y);
    float furnished = 2.0 * texture(furniture, in_room_and_window.xy).r;
    vec3 glint = max(reflectance, FAINTEST_GLINT) * (11.0 * light_share * daylight);
    vec3 light = ((reflectance + glancing) * furnished + glint) * light_colour;

    float cover = 1.0 - max(passed.r, max(passed.g, passed.b));
    added = stored(photographed(light), cover);
    blocked = stored(1.0 - passed, cover);
}
