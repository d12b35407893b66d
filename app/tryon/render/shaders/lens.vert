// All that changes slowly across a lens is worked out here, since a lens has many pixels and few corners.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

uniform mat4 placement;
uniform vec4 lens_box;  // The middle of the left lens, and half its size.

out vec4 in_room_and_window;
out vec2 height_and_glancing;

void main() {
    vec4 on_head = placement * vec4(position, 1.0);
    gl_Position = head_to_clip * on_head;
    mat3 to_camera_space = mat3(head_to_camera) * mat3(placement);
    vec3 to_camera = -normalize((head_to_camera * on_head).xyz);

    // Files give lenses flat, ragged or inverted normals, so a real lens's curve is mixed in.
    vec2 across = (position.xy - vec2(sign(position.x), 1.0) * lens_box.xy) / lens_box.zw;
    vec3 outwards = normal * sign(normal.z) * abs(normal.z);
    vec3 curved = normalize(to_camera_space * (outwards + vec3(across * vec2(0.24, 0.2) + vec2(0.0, 0.19), 0.6)));
    float facing = dot(curved, to_camera);
    vec3 ray = 2.0 * facing * curved - to_camera;

    in_room_and_window = vec4(0.5 + vec2(0.5, -0.5) * ray.xy, on_window(ray));
    height_and_glancing = vec2(0.5 + 0.5 * across.y, 0.5 * grazing(min(abs(facing), 1.0)));
}
