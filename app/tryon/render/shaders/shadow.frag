// The share of light that is kept from the skin, from blurred outlines of the glasses.

in vec3 head_position;

uniform sampler2D crisp_outline;
uniform sampler2D soft_outline;
uniform mat4 head_to_glasses;
uniform vec4 outline_box;    // Scale and offset from glasses space to the outlines.
uniform vec2 front_curve;    // The front lies near z = curve.x + curve.y * x * x.
uniform vec3 towards_light;  // In glasses space.
uniform vec4 side_line;      // Height and depth of the hinges, the slope to the ears, and half a side's height.

out vec4 shade;

void main() {
    vec3 skin = (head_to_glasses * vec4(head_position, 1.0)).xyz;
    float gap = max(front_curve.x + front_curve.y * skin.x * skin.x - skin.z, 0.0);

    // The main light casts an outline that softens with distance; the rest of the room, a faint halo.
    vec2 cast_from = (skin.xy + gap * towards_light.xy / towards_light.z) * outline_box.xy + outline_box.zw;
    vec3 direct = mix(
        textureLod(crisp_outline, cast_from, 0.0).rgb,
        textureLod(soft_outline, cast_from, 0.0).rgb,
        smoothstep(5.0, 36.0, gap)
    );
    vec2 above = (skin.xy + vec2(0.0, 0.15 * gap)) * outline_box.xy + outline_box.zw;
    vec3 ambient = textureLod(soft_outline, above, 0.0).rgb;
    vec3 blocked = min(1.25 * light_share, 0.7) * direct + 0.75 * (1.0 - light_share) * ambient;
    blocked *= 0.82 * (1.0 - smoothstep(14.0, 38.0, gap));

    float behind = side_line.y - head_position.z;
    float below = side_line.x + side_line.z * behind - 2.0 - head_position.y;
    float side = (1.0 - smoothstep(0.0, side_line.w + 4.0, abs(below))) * min(0.16 * side_line.w, 0.4)
        * smoothstep(10.0, 45.0, behind) * smoothstep(fade_end + 8.0, fade_start + 8.0, head_position.z);

    // Light that scatters under the skin keeps shadows warm.
    shade = vec4(mix(blocked, vec3(1.0), side) * vec3(1.0, 0.98, 0.9), 1.0);
}
