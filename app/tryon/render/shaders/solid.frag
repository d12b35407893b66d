// Metal and acetate, opaque or clear.

in vec3 to_camera;
in vec3 to_head;
in vec3 camera_normal;
in vec4 paint_and_depth;

uniform vec4 colour_and_opacity;
uniform vec2 metallic_and_roughness;
#ifdef TEXTURED
in vec2 texture_position;
uniform sampler2D pattern;
uniform vec3 mottle;
#endif

layout(location = 0) out vec4 added;
layout(location = 1) out vec4 blocked;

void main() {
    vec3 colour = colour_and_opacity.rgb * paint_and_depth.rgb;
    float metallic = metallic_and_roughness.x, roughness = metallic_and_roughness.y;
    float present = smoothstep(fade_end, fade_start, paint_and_depth.w);
#ifdef TEXTURED
    vec4 texel = texture(pattern, texture_position);
    colour = mix(mottle, colour, texel.rgb * texel.rgb * (0.8 + 0.2 * texel.rgb));
    present *= texel.a;
#endif

    vec3 normal = normalize(camera_normal);
    float facing = dot(normal, to_camera);
    normal *= facing < 0.0 ? -1.0 : 1.0;  // Files often have faces inside out.
    facing = min(abs(facing), 1.0);

    // Across a thin wire each sample takes in much of the room; a sharp highlight there would break up.
    float blur = 0.04 + 3.0 * roughness * roughness + 1.7 * length(fwidth(camera_normal));
    // Real lamps outshine this room's, which only the faint reflection of plastic has the range to show.
    vec3 ray = 2.0 * facing * normal - to_camera;
    vec3 around = light_colour * room(ray, blur, 0.8 + 1.7 * (1.0 - metallic) * (1.0 - roughness));
    around = mix(around, 0.35 * skin_colour, ramp(dot(ray, to_head) - 0.55, 2.0));
    vec3 head_on = mix(vec3(0.04), colour, metallic);
    vec3 reflected = around * mix(head_on, max(head_on, 0.5 - roughness), grazing(facing));

    float sky = 0.8 + 0.35 * normal.y;
    float direct = 1.25 * max(dot(normal, light_direction), 0.0);
    vec3 scattered = colour * light_colour * mix(sky, direct, light_share) * (1.0 - metallic);
    vec3 passed = vec3(0.0);

#ifdef CLEAR
    // Flat faces show what is behind, dyed. Rounded edges bend in light from elsewhere, in bright and
    // dark lines; they gather it from above and give it out below.
    float opacity = colour_and_opacity.a, haze = opacity * opacity * opacity;
    vec3 dye = mix(vec3(1.0), colour, min(1.7 * opacity, 1.0));
    float edge = 0.85 * (1.0 - smoothstep(0.7, 0.97, facing));
    float gathered = bar(facing - 0.62, 0.16, 1.0 / (0.1 + 0.4 * blur)) * (0.55 - 0.45 * normal.y);
    vec3 bent = dye * (0.3 * skin_colour + gathered * light_colour);
    scattered = mix(edge * bent + 0.1 * opacity * scattered, scattered, haze);
    passed = dye * (1.0 - edge) * (1.0 - haze) * 0.92;
#endif

    // The head and hair keep light from the sides, more so towards the ears.
    float open = mix(0.55, 1.0, clamp((paint_and_depth.w - fade_start) / 60.0, 0.0, 1.0));
    float cover = 1.0 - max(passed.r, max(passed.g, passed.b));
    added = stored(photographed(open * (scattered + reflected)), cover) * present;
    blocked = stored(1.0 - passed, cover) * present;
}
