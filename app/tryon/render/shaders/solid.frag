// Metal and acetate, opaque or clear, premultiplied.

in vec3 camera_position;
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
layout(location = 1) out vec4 passed;

void main() {
    vec3 colour = colour_and_opacity.rgb * paint_and_depth.rgb;
    float opacity = colour_and_opacity.a;
    float metallic = metallic_and_roughness.x, roughness = metallic_and_roughness.y;
    float present = smoothstep(fade_end, fade_start, paint_and_depth.w);
#ifdef TEXTURED
    vec4 texel = texture(pattern, texture_position);
    colour = mix(mottle, colour, texel.rgb * texel.rgb * (0.8 + 0.2 * texel.rgb));
    present *= texel.a;
#endif

    vec3 view = -normalize(camera_position);
    vec3 normal = normalize(camera_normal);
    float facing = dot(normal, view);
    normal *= facing < 0.0 ? -1.0 : 1.0;  // Files often have faces inside out.
    facing = abs(facing);

    vec3 head_on = mix(vec3(0.04), colour, metallic);
    vec3 reflectance = mix(head_on, max(head_on, 0.75 - roughness), grazing(facing));
    vec3 reflected = reflectance * room(reflect(-view, normal), roughness);

    float sky = 0.85 + 0.3 * normal.y;
    float direct = 1.25 * max(dot(normal, light_direction), 0.0);
    vec3 lit = light_colour * mix(sky, direct, light_share);

    // Clear plastic shows mostly at its edges, where light is bent in from elsewhere.
    float edge = (1.0 - facing) * (1.0 - facing);
    float cover = mix(opacity, 1.0, 0.7 * edge);
    vec3 inside = mix(skin_colour * 0.8, 0.6 * room(-reflect(view, normal.yxz * vec3(-1, 1, 1)), 0.3), 0.5);
    vec3 body = colour * mix(lit, inside, min(1.0, 2.5 * (1.0 - opacity))) * (1.0 - metallic);

    // The head keeps light from whatever lies close along it.
    float open = mix(0.55, 1.0, ramp(-40.0, 80.0, paint_and_depth.w - min(fade_start + 80.0, 0.0)));
    vec3 light = open * (body * cover + reflected);
    added = stored(min(light, 0.6 * HEADROOM) / HEADROOM, cover) * present;
    passed = vec4(0.0, 0.0, 0.0, cover * present);
}
