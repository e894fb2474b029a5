// The render pipelines'.
#include "Common.hlsl"
#include "shared_colour.hlsl"

PF_COLOUR_CURVE(Gamma22ToLinear, PositivePow(c, 2.2))
PF_COLOUR_CURVE(LinearToGamma22, PositivePow(c, 1 / 2.2))
PF_COLOUR_CURVE(Gamma20ToLinear, c * c)
PF_COLOUR_CURVE(LinearToGamma20, sqrt(c))
#define FastSRGBToLinear SRGBToLinear
#define FastLinearToSRGB LinearToSRGB
