layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 paint;
layout(location = 3) in vec2 uv;

uniform mat4 placement;
uniform vec3 flex;  // As in seating.Placement.

out vec3 to_camera;
out vec3 to_head;
out vec3 camera_normal;
out vec4 paint_and_depth;
#ifdef TEXTURED
uniform float mottled;
out vec2 texture_position;
#endif

const vec3 MIDDLE_OF_HEAD = vec3(0.0, -15.0, -70.0);

void main() {
    vec4 on_head = placement * vec4(position, 1.0);
    float along = clamp((flex.x - on_head.z) / (flex.x - flex.y), 0.0, 1.0);
    on_head.x += flex.z * along * along;
    gl_Position = head_to_clip * on_head;
    to_camera = -normalize((head_to_camera * on_head).xyz);
    to_head = mat3(head_to_camera) * normalize(MIDDLE_OF_HEAD - on_head.xyz);
    camera_normal = mat3(head_to_camera) * (mat3(placement) * normal);
    paint_and_depth = vec4(paint, on_head.z);
#ifdef TEXTURED
    // Blotches run through the material, so their sheet is projected at a slant to every face of it.
    vec2 in_sheet = (position.xy + position.z * vec2(0.8 * sign(position.x), 0.3)) / 128.0;
    texture_position = mix(vec2(uv.x, 1.0 - uv.y), in_sheet, mottled);
#endif
}
