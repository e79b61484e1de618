uniform sampler2D picture;
in vec2 texel;
out vec4 fragment;

void main() {
    fragment = texture(picture, texel);
}
