// The room that glasses reflect: walls, a window where the main light is, and a lamp overhead.
// Directions are in camera space. Its mean brightness is about one, like that of the light on the face.

// A step at zero, spread over a width of 1 / sharpness.
float ramp(float value, float sharpness) {
    return clamp(0.5 + value * sharpness, 0.0, 1.0);
}

// A bar of light seen through a blur, which dims it as it spreads.
float bar(float offset, float half_width, float sharpness) {
    return min(ramp(half_width - abs(offset), sharpness), 2.0 * half_width * sharpness);
}

// Where a ray meets the plane of the window, whose middle is at zero.
vec2 on_window(vec3 ray) {
    return vec2(dot(ray, window_across), dot(ray, window_up)) / max(dot(ray, light_direction), 0.05);
}

float walls(vec2 ray, float sharpness) {
    float soft = min(sharpness, 2.0);
    float height = 0.08 + 0.4 * ramp(ray.y + 0.15, soft) + 0.5 * ramp(ray.y - 0.5, soft);
    // A dark doorway and a pale wall give polished metal its streaks.
    float doorway = bar(ray.x + 0.25 * ray.y + 0.62, 0.18, min(sharpness, 6.0));
    float pale_wall = bar(ray.x - 0.2 * ray.y - 0.8, 0.1, min(sharpness, 6.0));
    return height * (1.0 - 0.8 * doorway + 2.0 * pale_wall);
}

float room(vec3 ray, float blur, float lamp_strength) {
    float sharpness = 1.0 / blur;
    vec2 window = on_window(ray);
    float daylight = bar(window.x, 0.32, sharpness) * bar(window.y, 0.26, sharpness);
    daylight *= ramp(dot(ray, light_direction) - 0.3, 2.0);
    float lamp = bar(ray.z - 0.15, 0.14, sharpness) * ramp(ray.y - 0.75, sharpness);
    return walls(ray.xy, sharpness) + lamp_strength * (20.0 * light_share * daylight + 5.0 * lamp);
}

// Schlick's share of the way from head-on reflection to total reflection.
float grazing(float facing) {
    float away = 1.0 - facing;
    float squared = away * away;
    return squared * squared * away;
}
