// Full-screen passes often include this for its colour functions. There are no lights.
#include "Core.hlsl"
#include "Color.hlsl"
