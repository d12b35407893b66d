// What every program knows about the picture being made. Lengths are in millimetres, light is linear.

layout(std140, row_major) uniform Shot {
    mat4 head_to_clip;
    mat4 head_to_camera;
    vec3 light_direction;  // In camera space, towards the main light.
    float light_share;     // The part of all the light that comes from there.
    vec3 light_colour;     // How white paper would look in place of the face.
    float fade_start;      // The depths in head space over which the sides vanish.
    vec3 skin_colour;
    float fade_end;
};

// Pictures are kept in OpenCV's order.
vec4 stored(vec3 colour, float alpha) {
    return vec4(colour.bgr, alpha);
}

// Bright highlights need room above white to survive being averaged.
const float HEADROOM = 4.0;
