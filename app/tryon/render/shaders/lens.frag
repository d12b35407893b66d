// A lens filters what lies behind it and reflects the room.

in vec4 in_room_and_window;
in vec2 height_and_glancing;

uniform sampler2D furniture;
uniform vec3 top;  // The share of light that passes there.
uniform vec3 bottom;
uniform vec3 reflectance;

layout(location = 0) out vec4 added;
layout(location = 1) out vec4 blocked;

void main() {
    float glancing = height_and_glancing.y;
    vec3 passed = mix(bottom, top, smoothstep(0.0, 0.85, height_and_glancing.x)) * (1.0 - glancing);

    // Two panes, brighter towards the sky.
    vec2 window = in_room_and_window.zw;
    float daylight = bar(abs(window.x) - 0.15, 0.135, 14.0) * bar(window.y, 0.26, 7.0) * (0.8 + 1.6 * window.y);
    float seen = 2.0 * texture(furniture, in_room_and_window.xy).r + 11.0 * light_share * daylight;
    vec3 light = (reflectance + glancing) * seen * light_colour;

    float cover = 1.0 - max(passed.r, max(passed.g, passed.b));
    added = stored(photographed(light), cover);
    blocked = stored(1.0 - passed, cover);
}
