layout(location = 0) in vec3 position;

#ifdef SHADOW
out vec3 head_position;
#endif

void main() {
    gl_Position = head_to_clip * vec4(position, 1.0);
#ifdef SHADOW
    head_position = position;
#endif
}
