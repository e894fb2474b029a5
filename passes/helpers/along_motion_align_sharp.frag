#define SHARP
#include "along_motion_align.frag"
