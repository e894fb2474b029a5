// The samplers that any shader of a render pipeline may use.
SamplerState sampler_PointClamp;
SamplerState sampler_LinearClamp;
SamplerState sampler_TrilinearClamp;
SamplerState sampler_PointRepeat;
SamplerState sampler_LinearRepeat;
SamplerState sampler_TrilinearRepeat;
