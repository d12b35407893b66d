layout(location = 0) in vec3 position;

#ifdef SHADOW
out vec3 head_position;
#else
uniform mat4 placement;  // From the space of this head, which may be a neighbour's, to that of the wearer's.
#endif

void main() {
#ifdef SHADOW
    head_position = position;
    gl_Position = head_to_clip * vec4(position, 1.0);
#else
    gl_Position = head_to_clip * (placement * vec4(position, 1.0));
#endif
}
