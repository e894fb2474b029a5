/*{
    "DESCRIPTION": "ISF: a soft copy of the frame, screened over it.",
    "ISFVSN": "2",
    "INPUTS": [
        { "NAME": "inputImage", "TYPE": "image" },
        { "NAME": "amount", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0, "MAX": 1 }
    ],
    "PASSES": [
        { "TARGET": "soft", "WIDTH": "$WIDTH / 6", "HEIGHT": "$HEIGHT / 6" },
        {}
    ]
}*/

void main() {
    if (PASSINDEX == 0) {
        vec4 sum = vec4(0.0);
        for (int i = 0; i < 64; i++) {
            float angle = 2.39996 * float(i);  // the golden angle spreads the reads evenly over a disk
            vec2 offset = 0.06 * float(i) * vec2(cos(angle), sin(angle)) / RENDERSIZE;
            sum += IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + offset);
        }
        gl_FragColor = sum / 64.0;
    } else {
        vec4 frame = IMG_THIS_PIXEL(inputImage);
        vec3 glow = amount * IMG_THIS_NORM_PIXEL(soft).rgb;
        gl_FragColor = vec4(frame.rgb + glow - frame.rgb * glow, frame.a);
    }
}
