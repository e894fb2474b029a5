Shader "Samples/OldFilm"
{
    Properties
    {
        _MainTex ("Frame", 2D) = "white" {}
        _Intensity ("How old it looks", Range(0, 1)) = 0.9
        [Toggle(FLICKER)] _Flicker ("An unsteady lamp", Float) = 1
    }
    SubShader
    {
        Cull Off ZWrite Off ZTest Always
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma shader_feature FLICKER
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            half _Intensity;

            fixed4 frag(v2f_img i) : SV_Target
            {
                fixed4 frame = tex2D(_MainTex, i.uv);
                fixed3 aged = Luminance(frame.rgb) * fixed3(1.15, 0.98, 0.72) + 0.05;
                aged *= 1 - 1.2 * dot(i.uv - 0.5, i.uv - 0.5);
                #ifdef FLICKER
                aged *= 1 + 0.04 * sin(53 * _Time.y) * sin(17 * _Time.y);
                #endif
                return fixed4(lerp(frame.rgb, aged, _Intensity), frame.a);
            }
            ENDCG
        }
    }
}
