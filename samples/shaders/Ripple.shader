// For OBS's shaderfilter plug-in. Rings spread from the middle, as on water.
uniform float strength<
    string label = "Strength";
    string widget_type = "slider";
    float minimum = 0.0;
    float maximum = 0.05;
> = 0.008;

uniform float rings<
    string label = "Rings in the picture's height";
    string widget_type = "slider";
    float minimum = 1.0;
    float maximum = 30.0;
> = 9.0;

float4 mainImage(VertData v_in) : TARGET
{
    float2 shape = float2(uv_size.x / uv_size.y, 1.0);
    float2 from_middle = (v_in.uv - 0.5) * shape;
    float reach = max(length(from_middle), 0.001);
    float wave = sin(6.2832 * (reach * rings - elapsed_time));
    float2 place = v_in.uv + strength * wave * from_middle / reach / shape;
    return image.Sample(textureSampler, clamp(place, uv_pixel_interval, 1.0 - uv_pixel_interval));
}
