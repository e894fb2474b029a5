// With these, a shader that uses a light compiles, and can then be refused for that reason.
#include "UnityCG.cginc"
#include "UnityLightingCommon.cginc"
