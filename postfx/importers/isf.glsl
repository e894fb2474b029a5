uniform int PASSINDEX, FRAMEINDEX;
uniform vec2 RENDERSIZE;
uniform float TIME, TIMEDELTA;
uniform vec4 DATE;
#define vv_FragNormCoord isf_FragNormCoord
#define vv_vertShaderInit isf_vertShaderInit
#define isf_FragCoord floor(isf_FragNormCoord * RENDERSIZE)
#define IMG_SIZE(image) vec2(textureSize(image, 0))
#define IMG_NORM_PIXEL(image, point) textureLod(image, vec2(point), 0.0)
#define IMG_PIXEL(image, point) textureLod(image, vec2(point) / IMG_SIZE(image), 0.0)
#define IMG_THIS_NORM_PIXEL(image) textureLod(image, isf_FragNormCoord, 0.0)
#define IMG_THIS_PIXEL(image) textureLod(image, isf_FragNormCoord, 0.0)
