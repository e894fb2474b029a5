// The mean of the last frames' measures, as far back as a cut. Its window has soft ends, so that a change eases in and out.
uniform sampler2D history;

vec4 effect(vec4 color, vec2 uv) {
    int frames = textureSize(history, 0).x;
    vec4 sum = vec4(0.0), later = texelFetch(history, ivec2(0), 0);
    for (int age = 0; age < frames; age++) {
        vec4 measure = texelFetch(history, ivec2(age, 0), 0);
        if (measure.a == 0.0 || abs(measure.x - later.x) > 1.0) {
            break;
        }
        sum += sin(3.14159265 * (float(age) + 0.5) / float(frames)) * measure;
        later = measure;
    }
    return sum / sum.a;
}
