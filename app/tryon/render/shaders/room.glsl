// The room that glasses reflect: walls, a window where the main light is, and a lamp overhead.
// It is computed because on software OpenGL that is quicker than reading a texture.

float ramp(float edge, float blur, float value) {
    return clamp(0.5 + (value - edge) / blur, 0.0, 1.0);
}

// A bar of light seen through a blur, which dims it as it spreads.
float bar(float offset, float half_width, float blur) {
    return ramp(0.0, blur, half_width + offset) - ramp(0.0, blur, offset - half_width);
}

// Where a ray meets the window's plane; z is positive if it heads that way.
vec3 on_window(vec3 ray) {
    vec3 across = normalize(vec3(light_direction.z, 0.0, -light_direction.x));
    float ahead = dot(ray, light_direction);
    vec2 flat_ray = vec2(dot(ray, across), dot(ray, cross(light_direction, across)));
    return vec3(flat_ray / max(ahead, 0.05), ahead);
}

vec3 room(vec3 ray, float roughness) {
    float blur = 0.06 + 4.0 * roughness * roughness;
    float walls = mix(0.10, 0.55, ramp(-0.25, 0.5 + blur, ray.y)) + 0.7 * ramp(0.55, 0.5 + blur, ray.y);
    // A dark doorway and a pale wall give polished metal its streaks.
    walls *= 1.0 - 0.75 * bar(ray.x + 0.3 * ray.y + 0.45, 0.16, blur + 0.1)
                 + 1.2 * bar(ray.x - 0.2 * ray.y - 0.78, 0.1, blur + 0.1);

    vec3 window = on_window(ray);
    float daylight = bar(window.x, 0.3, blur) * bar(window.y, 0.24, blur) * step(0.0, window.z);
    float lamp = bar(ray.z - 0.2, 0.12, blur) * ramp(0.8, blur, ray.y);
    vec3 light = light_colour * (walls + 16.0 * light_share * daylight + 4.0 * lamp);

    float into_face = -dot(ray, head_to_camera[2].xyz);
    return mix(light, 0.8 * skin_colour, ramp(0.45, 0.5 + blur, into_face));
}

// Schlick's share of the way from head-on reflection to total reflection.
float grazing(float facing) {
    float away = 1.0 - facing;
    float squared = away * away;
    return squared * squared * away;
}
